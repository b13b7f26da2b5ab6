package dsl

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/rddc/rddc/ir"
)

// A lifted is a function that has been taken out of its driver.
type lifted struct {
	*ir.Closure
	captures []*ir.Local // what the driver must pass, in order; their Index is not yet set
}

// perTask reports whether the function has a capture that must be bound to a task.
func (l lifted) perTask() bool {
	return slices.ContainsFunc(l.captures, func(local *ir.Local) bool { return local.PerTask })
}

// arguments returns the driver's code that copies the captures, each after a comma.
func (l lifted) arguments() (code ir.Code) {
	for _, local := range l.captures {
		code = ir.Concat(code, ", ", ir.Qualified(rddPath, "Capture"), "("+local.Name+")")
	}
	return code
}

// A lifter moves one function argument out of its driver.
type lifter struct {
	*driver
	lifted
	site   ast.Expr
	locals map[types.Object]*ir.Local
}

// lift returns a function argument as code that needs nothing of the driver but
// copies of the variables that it uses.
func (d *driver) lift(function ast.Expr) lifted {
	l := &lifter{driver: d, lifted: lifted{Closure: &ir.Closure{}}, site: function, locals: map[types.Object]*ir.Local{}}
	l.Code = l.copy(function)
	switch e := ast.Unparen(function).(type) {
	case *ast.FuncLit, *ast.Ident:
		l.Direct = true
	case *ast.SelectorExpr:
		l.Direct = d.root(e) != nil
	}
	return l.lifted
}

func (l *lifter) copy(e ast.Expr) ir.Code {
	l.eachWrite(e, func(target types.Object, at ast.Node) {
		if _, isVariable := target.(*types.Var); isVariable && !contains(e, target.Pos()) {
			l.fail(at, fmt.Sprintf("a function that runs on rows writes to %s, which it has captured", target.Name()),
				"tasks run at once and may run twice: use a Counter, or Aggregate")
		}
	})
	return l.splice(e, func(node ast.Node) ir.Code {
		id, _ := node.(*ast.Ident)
		switch object := l.info.Uses[id].(type) {
		case nil:
		case *types.TypeName:
			if !contains(e, object.Pos()) {
				l.requireVisible(object, id)
			}
		case *types.Const:
			if l.isLocal(object) && !contains(e, object.Pos()) {
				return l.constant(object, id)
			}
		case *types.Var:
			// A variable of the package is copied too if it changes, as centres do in k-means.
			if !object.IsField() && !contains(e, object.Pos()) && (l.isLocal(object) || object.Pkg() == l.pkg && l.written[object]) {
				return ir.Code{{Local: l.local(object, id)}}
			}
		}
		return nil
	})
}

func (c *compiler) isLocal(object types.Object) bool {
	return object.Pkg() == c.pkg && object.Parent() != c.pkg.Scope()
}

// constant writes out the value of one of the driver's constants.
func (l *lifter) constant(c *types.Const, at ast.Node) ir.Code {
	text := c.Val().ExactString()
	basic, _ := c.Type().Underlying().(*types.Basic)
	switch {
	case basic.Info()&types.IsComplex != 0:
		l.fail(at, c.Name()+" is a complex constant of a function", "declare it at the top level of the package")
	case basic.Info()&types.IsFloat != 0:
		text = constant.Num(c.Val()).ExactString() + ".0/" + constant.Denom(c.Val()).ExactString()
	case basic.Kind() == types.UntypedRune:
		text = `'\x00'+` + text
	}
	if basic.Info()&types.IsUntyped != 0 {
		return ir.Text("(%s)", text)
	}
	return ir.Concat(l.typeCode(c.Type(), at), "("+text+")")
}

func (l *lifter) local(v *types.Var, at ast.Node) *ir.Local {
	if l.locals[v] != nil {
		return l.locals[v]
	}
	local := &ir.Local{Name: v.Name()}
	l.locals[v] = local
	if isFunc(v.Type()) && l.values[v] != nil && !l.written[v] {
		l.redefined[v] = true
		local.Value = l.copy(l.values[v])
	} else {
		l.requireCapturable(v, at)
		local.Type = l.typeCode(v.Type(), at)
		local.PerTask = isFunc(v.Type()) || isCounter(v.Type())
		l.captures = append(l.captures, local)
	}
	l.Locals = append(l.Locals, local)
	return local
}

func isCounter(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	return ok && isNamed(pointer.Elem(), rddPath, "Counter")
}

func (l *lifter) requireCapturable(v *types.Var, at ast.Node) {
	refuse := func(why, hint string) {
		l.fail(at, fmt.Sprintf("a function that runs on rows captures %s, %s", v.Name(), why), hint)
	}
	uncopyable := find(v.Type(), cannotBeCopied, isShared)
	switch _, visible := l.pkg.Scope().Innermost(l.site.Pos()).LookupParent(v.Name(), l.site.Pos()); {
	case visible != v:
		refuse("which another "+v.Name()+" hides at "+l.origin(l.site).String(), "rename one of them")
	case belongsToDriver(v.Type()):
		refuse("which belongs to the driver", "a task cannot use a dataset: Collect it first, or Join")
	case isFunc(v.Type()):
		if !l.isFrozenParam(v) {
			refuse("a function whose own captures are not known here", "define it once with :=, or pass it as a parameter beside a dataset")
		}
	case uncopyable != nil:
		refuse("which cannot be copied to a task because of the type "+l.describe(uncopyable),
			"capture plain data, and make the rest inside MapPartitions")
	case !isCounter(v.Type()) && find(v.Type(), isCounter, never) != nil && !isShared(pointee(v.Type())):
		refuse("which holds a Counter", "capture the counter itself, so that each task gets its own view of it")
	}
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// isFrozenParam reports whether v is a parameter whose arguments callers freeze.
func (l *lifter) isFrozenParam(v *types.Var) bool {
	decl, ok := l.node.(*ast.FuncDecl)
	return ok && contains(decl.Type.Params, v.Pos()) && !l.written[v] && takesDatasets(l.info.Defs[decl.Name].(*types.Func).Signature())
}

func takesDatasets(signature *types.Signature) bool {
	return belongsToDriver(signature) || signature.Recv() != nil && belongsToDriver(signature.Recv().Type())
}

// runsOnRows reports whether e is a function that its context hands to the runtime:
// an argument beside a dataset, or a field of one of rdd's own structs.
func (c *compiler) runsOnRows(e ast.Expr) bool {
	if t := c.info.Types[e]; !t.IsValue() || !isFunc(t.Type) || belongsToDriver(t.Type) {
		return false
	}
	switch context := c.parents[e].(type) {
	case *ast.KeyValueExpr:
		literal, _ := types.Unalias(c.info.TypeOf(c.parents[context].(ast.Expr))).(*types.Named)
		return literal != nil && literal.Obj().Pkg() != nil && literal.Obj().Pkg().Path() == rddPath && e == context.Value
	case *ast.CallExpr:
		callee := c.callee(context)
		i := slices.Index(context.Args, e)
		if callee == nil || i < 0 || !takesDatasets(callee.Signature()) && (callee.Pkg() == nil || callee.Pkg().Path() != rddPath) {
			return false
		}
		params := callee.Signature().Params()
		return c.decls[callee] == nil || !c.onlyCalled(params.At(min(i, params.Len()-1)))
	}
	return false
}

// onlyCalled reports whether a helper does nothing with a parameter but call it itself.
func (c *compiler) onlyCalled(param *types.Var) bool {
	return !slices.ContainsFunc(c.uses[param], func(use *ast.Ident) bool {
		call, ok := c.context(use).(*ast.CallExpr)
		if !ok || ast.Unparen(call.Fun) != use {
			return true
		}
		for node := ast.Node(call); node != nil; node = c.parents[node] {
			if _, inLiteral := node.(*ast.FuncLit); inLiteral {
				return true
			}
		}
		return false
	})
}

// keepUsed returns the statement that follows a definition in a twin, if the
// variable's uses may all have moved to kernels.
func (d *driver) keepUsed(statement ast.Node) (text string) {
	var names []*ast.Ident
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			if id, ok := target.(*ast.Ident); ok && s.Tok == token.DEFINE {
				names = append(names, id)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if values, ok := spec.(*ast.ValueSpec); ok {
				names = append(names, values.Names...)
			}
		}
	}
	for _, id := range names {
		if d.redefined[d.info.Defs[id]] {
			text += "; _ = " + id.Name
		}
	}
	return text
}
