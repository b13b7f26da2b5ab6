package dsl

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rddc/rddc/ir"
)

// noteLending marks a capture if one of its uses lets it out of sight, so that a write to it
// would not be refused. See fused.Watch. A call that makes a function may do as it likes with
// its copies, since it runs once.
func (l *lifter) noteLending(local *ir.Local, use *ast.Ident) {
	if local.Value != nil || local.PerTask || l.callsToEvaluate(l.site) {
		return
	}
	part, inVariable := l.selected(use)
	addressed, t := l.isAddressed(part), l.info.TypeOf(part)
	if withOK, is := t.(*types.Tuple); is {
		t = withOK.At(0).Type()
	}
	if addressed || holdsReferences(t) && !l.onlyLooksAt(part) {
		local.LendsAddress = local.LendsAddress || addressed && inVariable
		local.LendsMemory = holdsReferences(l.info.TypeOf(use))
		if local.Lent == "" {
			local.Lent = fmt.Sprintf("%s: %s", l.origin(use), use.Name)
		}
	}
}

// selected returns the whole of an expression such as v.a[i], and whether that lies in v itself.
func (l *lifter) selected(v ast.Expr) (part ast.Expr, inVariable bool) {
	for part, inVariable = v, true; ; {
		switch outer := l.parents[part].(type) {
		case *ast.ParenExpr:
			part = outer
		case *ast.StarExpr:
			part, inVariable = outer, false
		case *ast.IndexExpr:
			if outer.X != part {
				return part, inVariable
			}
			part, inVariable = outer, inVariable && isArray(l.info.TypeOf(part))
		case *ast.SelectorExpr:
			selection := l.info.Selections[outer]
			if selection.Kind() != types.FieldVal {
				return part, inVariable
			}
			part, inVariable = outer, inVariable && !selection.Indirect()
		default:
			return part, inVariable
		}
	}
}

func (l *lifter) isAddressed(e ast.Expr) bool {
	switch outer := l.parents[e].(type) {
	case *ast.UnaryExpr:
		return outer.Op == token.AND
	case *ast.SliceExpr:
		return outer.X == e && isArray(l.info.TypeOf(e))
	case *ast.SelectorExpr:
		receiver, t := l.info.Selections[outer].Obj().(*types.Func).Signature().Recv().Type(), l.info.TypeOf(e)
		return pointee(receiver) != receiver && pointee(t) == t
	}
	return false
}

// onlyLooksAt reports whether the context of e takes from it nothing that can be written to.
func (l *lifter) onlyLooksAt(e ast.Expr) bool {
	switch outer := l.parents[e].(type) {
	case *ast.BinaryExpr:
		return true
	case *ast.RangeStmt:
		for _, v := range []ast.Expr{outer.Key, outer.Value} {
			if v != nil && l.info.TypeOf(v) != nil && holdsReferences(l.info.TypeOf(v)) {
				return false
			}
		}
		return true
	case *ast.CallExpr:
		builtin, ok := l.objectOf(outer.Fun).(*types.Builtin)
		return ok && (builtin.Name() == "len" || builtin.Name() == "cap")
	}
	return false
}
