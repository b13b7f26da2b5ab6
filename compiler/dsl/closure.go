package dsl

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/rddc/rddc/ir"
)

// A lifted is a function that has been taken out of its driver.
type lifted struct {
	*ir.Closure
	captures []*ir.Local // what the driver must pass, in order; their Index is not yet set
	made     ast.Expr    // if set, the driver evaluates this, and it is the only capture
	defined  []string    // the driver's functions that it names, and defines again
}

// perTask reports whether the function has a capture that must be bound to a task.
func (l lifted) perTask() bool {
	return slices.ContainsFunc(l.captures, func(local *ir.Local) bool { return local.PerTask })
}

// arguments returns the driver's code that copies a function's captures, each after a comma.
func (d *driver) arguments(l lifted) (code ir.Code) {
	if l.made != nil {
		return ir.Concat(", ", d.copy(l.made))
	}
	for _, local := range l.captures {
		code = ir.Concat(code, ", ", ir.Qualified(rddPath, "Capture"), "("+local.Name+")")
	}
	for _, name := range l.defined {
		code = ir.Concat(code, ", ", ir.Qualified(fusedPath, "Used"), "("+name+")")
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
	return l.lifted
}

// inlined returns a function argument as a loop is to call it. One that takes a call to
// make is made once, by the driver, or else each task could get a different function.
func (d *driver) inlined(function ast.Expr) lifted {
	l := d.frozenOf(function)
	if !d.callsToEvaluate(function) {
		return l
	}
	local := &ir.Local{Name: "made", Arg: ir.Arg{Type: d.typeCode(d.info.TypeOf(function), function)}, PerTask: true}
	locals := []*ir.Local{local}
	return lifted{Closure: &ir.Closure{Code: ir.Code{{Local: local}}, Locals: locals}, captures: locals, made: function}
}

func (l *lifter) copy(e ast.Expr) ir.Code {
	l.requireReadOnly(e)
	l.requireSteadyCallees(e)
	return l.splice(e, func(node ast.Node) ir.Code {
		if node == e && l.instance(e) != nil {
			return l.instance(e)
		}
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
				local := l.local(object, id)
				local.PerTask = local.PerTask || local.Value == nil && l.mustBeBound(id)
				l.noteLending(local, id)
				return ir.Code{{Local: local}}
			}
		}
		return nil
	})
}

func (c *compiler) isLocal(object types.Object) bool {
	return object.Pkg() == c.pkg && object.Parent() != c.pkg.Scope()
}

// instance spells out the type arguments that a generic function got from the call
// that it is being taken out of. It returns nil for any other function.
func (l *lifter) instance(e ast.Expr) ir.Code {
	var name *ast.Ident
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return l.instance(e.X)
	case *ast.IndexListExpr:
		return l.instance(e.X)
	case *ast.SelectorExpr:
		name = e.Sel
	case *ast.Ident:
		name = e
	}
	args := l.info.Instances[name].TypeArgs
	if args.Len() == 0 {
		return nil
	}
	code := l.imported(name)
	if code == nil {
		code = ir.Text("%s", name.Name)
	}
	code = ir.Concat(code, "[")
	for t := range args.Types() {
		code = ir.Concat(code, l.typeCode(t, name), ",")
	}
	return ir.Concat(code, "]")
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
	value := l.definition(v)
	if value != nil {
		l.requireUnchanged(v, value)
	}
	if value != nil && !l.callsToEvaluate(value) {
		if contains(l.site, at.Pos()) {
			l.defined = append(l.defined, v.Name())
		}
		local.Value = l.copy(value)
	} else {
		if value != nil {
			l.frozenOf(value) // where it stands, so that the call is made once
		}
		l.requireCapturable(v, at)
		local.Type = l.typeCode(v.Type(), at)
		l.captures = append(l.captures, local)
	}
	l.Locals = append(l.Locals, local)
	return local
}

// mustBeBound reports whether a use of a capture needs the task's own version of it.
// rdd.Loop binds a function itself, and would not find the loop of one that was bound.
func (l *lifter) mustBeBound(use *ast.Ident) bool {
	if call, ok := l.context(use).(*ast.CallExpr); ok && (l.operator(call) == "Loop" || l.operator(call) == "LoopWith") {
		return false
	}
	return isFunc(l.info.TypeOf(use)) || isCounter(l.info.TypeOf(use))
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
		if l.definition(v) == nil && !l.isFrozenParam(v) {
			refuse("a function whose own captures are not known here", "define it once with :=, or pass it as a parameter beside a dataset")
		}
	case uncopyable != nil:
		refuse("which cannot be copied to a task because of the type "+l.describe(uncopyable),
			"capture plain data, and make the rest inside MapPartitions")
	case !isCounter(v.Type()) && find(v.Type(), isCounter, never) != nil && !isShared(pointee(v.Type())):
		refuse("which holds a Counter", "capture the counter itself, so that each task gets its own view of it")
	}
}
