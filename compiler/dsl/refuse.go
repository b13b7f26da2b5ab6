package dsl

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// This file refuses the ways in which a function that runs on rows could see a variable
// at another moment than the call of its transformation.

// requireReadOnly refuses a function that writes to what it has captured, whether it is
// written in place or returned by one of the package's functions.
func (c *compiler) requireReadOnly(function ast.Expr) {
	c.eachWrite(function, func(target types.Object, at ast.Node) {
		if _, isVariable := target.(*types.Var); isVariable && !contains(function, target.Pos()) {
			c.fail(at, fmt.Sprintf("a function that runs on rows writes to %s, which it has captured", target.Name()),
				"tasks run at once and may run twice: use a Counter, or Aggregate")
		}
	})
	call, ok := ast.Unparen(function).(*ast.CallExpr)
	if !ok || c.decls[c.callee(call)] == nil {
		return
	}
	ast.Inspect(c.decls[c.callee(call)], func(node ast.Node) bool {
		literal, isLiteral := node.(*ast.FuncLit)
		if _, isReturned := c.context(node).(*ast.ReturnStmt); isLiteral && isReturned {
			c.requireReadOnly(literal)
		}
		return !isLiteral
	})
}

// requireUnchanged refuses a function variable that has taken hold of a value, such as
// a method's receiver, if the value changes before the function is used. Neither the
// old value nor the new one need be what Go would give.
func (d *driver) requireUnchanged(f *types.Var, value ast.Expr) {
	if _, isLiteral := ast.Unparen(value).(*ast.FuncLit); isLiteral {
		return
	}
	var end token.Pos
	for _, use := range d.uses[f] {
		end = max(end, use.Pos())
		for node := ast.Node(use); !contains(node, f.Pos()); node = d.parents[node] {
			switch node.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
				end = max(end, node.End())
			}
		}
	}
	d.eachWrite(d.node, func(target types.Object, at ast.Node) {
		when := at.Pos()
		if assignment, ok := d.parents[at].(*ast.AssignStmt); ok {
			when = assignment.End()
		}
		if value.End() < when && when < end && d.mentions(value, target) {
			d.fail(at, fmt.Sprintf("%s changes after %s was made of it, and %[2]s runs on rows", target.Name(), f.Name()),
				fmt.Sprintf("make %s after this, or in the call of the transformation", f.Name()))
		}
	})
}

// requireUnchangedBy refuses a call of a helper that changes what it has been given a
// copy of, in a function: each of its rounds would see the first one's values.
func (d *driver) requireUnchangedBy(call *ast.CallExpr, function ast.Expr) {
	if d.operator(call) != "" {
		return
	}
	d.eachWrite(call, func(target types.Object, at ast.Node) {
		if !contains(function, at.Pos()) && !contains(call, target.Pos()) && d.mentions(function, target) {
			d.fail(at, fmt.Sprintf("this call changes %s, but the function at %s has a copy from before it", target.Name(), d.origin(function)),
				"let the helper pass the value to that function as an argument")
		}
	})
}

// mentions reports whether e names a variable, itself or in a function variable that it uses.
func (c *compiler) mentions(e ast.Expr, v types.Object) bool {
	for node := range ast.Preorder(e) {
		id, _ := node.(*ast.Ident)
		if object := c.info.Uses[id]; object == v || c.definition(object) != nil && !contains(e, object.Pos()) && c.mentions(c.definition(object), v) {
			return true
		}
	}
	return false
}

// requireSteadyCallees refuses a function that runs on rows if those that it calls read
// a variable of the package that drivers change. They are not compiled, so get no copy.
func (c *compiler) requireSteadyCallees(function ast.Expr) {
	c.eachCallee(function, func(decl *ast.FuncDecl, through *ast.Ident) {
		for node := range ast.Preorder(decl) {
			if id, ok := node.(*ast.Ident); ok && c.changing[c.info.Uses[id]] {
				c.fail(through, fmt.Sprintf("%s runs on rows and reads %s at %s, which a job changes", decl.Name.Name, id.Name, c.origin(id)),
					"pass it as an argument, so that it is copied")
				return
			}
		}
	})
}

// changedByDrivers returns the variables of the package that driver code assigns.
func (c *compiler) changedByDrivers() map[types.Object]bool {
	changed := map[types.Object]bool{}
	for node := range c.parents {
		if c.isDriver(node) {
			c.eachWrite(node, func(target types.Object, _ ast.Node) {
				changed[target] = target.Pkg() == c.pkg && !c.isLocal(target) && find(target.Type(), cannotBeCopied, isShared) == nil
			})
		}
	}
	return changed
}

// requireKnownCallee refuses a call that could reach a helper's original in place of
// its twin. That would run, but its captures would not be copied.
func (d *driver) requireKnownCallee(call *ast.CallExpr) {
	callee := d.callee(call)
	if callee != nil && callee.Signature().Recv() != nil && types.IsInterface(callee.Signature().Recv().Type()) && belongsToDriver(d.info.TypeOf(call.Fun)) {
		d.fail(call.Fun, fmt.Sprintf("%s handles datasets, and is called through an interface", callee.Name()),
			"call the method on its own type, or pass it as a function")
	}
}

// requireNoHelpers refuses a variable of the package that holds the originals of helpers.
func (d *driver) requireNoHelpers(id *ast.Ident) {
	if v, ok := d.info.Uses[id].(*types.Var); ok && v.Parent() == d.pkg.Scope() && holdsHelper(v.Type()) {
		d.fail(id, fmt.Sprintf("%s handles datasets, and is a variable of the package", v.Name()), "declare it with func, or inside the job")
	}
}

// holdsHelper reports whether a value of the type can hold a function that handles datasets.
func holdsHelper(t types.Type) bool {
	return find(t, func(t types.Type) bool { return isFunc(t) && belongsToDriver(t) },
		func(t types.Type) bool { return isNamed(t, rddPath, "Job") || isDriverType(t) || isShared(t) }) != nil
}
