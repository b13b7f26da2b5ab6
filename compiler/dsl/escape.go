package dsl

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file finds the functions that run on rows, and refuses the ways in which one
// could see a variable at another moment than the call of its transformation.

func takesDatasets(signature *types.Signature) bool {
	return belongsToDriver(signature) || signature.Recv() != nil && belongsToDriver(signature.Recv().Type())
}

// runsOnRows reports whether e is a function that its context hands to the runtime: an
// argument beside a dataset or a part of one, or a field of an rdd.Definition.
func (c *compiler) runsOnRows(e ast.Expr) bool {
	if t := c.info.Types[e]; !t.IsValue() || !isFunc(t.Type) || belongsToDriver(t.Type) {
		return false
	}
	for function := e; ; {
		switch context := c.parents[e].(type) {
		case *ast.KeyValueExpr, *ast.UnaryExpr:
			e = context.(ast.Expr)
		case *ast.CompositeLit:
			if e = context; isDefinition(c.info.TypeOf(e)) {
				return true
			}
		case *ast.AssignStmt:
			i := slices.Index(context.Rhs, e)
			field, ok := context.Lhs[max(i, 0)].(*ast.SelectorExpr)
			return i >= 0 && ok && isDefinition(c.info.TypeOf(field.X))
		case *ast.CallExpr:
			// The package's own helpers cannot run a function from a struct or a slice on rows.
			if callee := c.callee(context); e != function && (callee == nil || callee.Pkg() == c.pkg) {
				return false
			}
			return c.handsOver(context, slices.Index(context.Args, e))
		default:
			return false
		}
	}
}

// isDefinition is true for the struct in which the runtime takes functions.
func isDefinition(t types.Type) bool { return t != nil && isNamed(pointee(t), rddPath, "Definition") }

// handsOver reports whether the functions in a call's argument may come to run on rows.
func (c *compiler) handsOver(call *ast.CallExpr, i int) bool {
	callee := c.callee(call)
	signature, _ := c.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	switch {
	case i < 0 || signature == nil || !c.info.Types[call.Fun].IsValue():
		return false
	case c.operator(call) != "":
		return true
	case !takesDatasets(signature) && (callee == nil || !takesDatasets(callee.Signature())):
		return false
	}
	var params *types.Tuple
	if literal, ok := ast.Unparen(c.definition(c.objectOf(call.Fun))).(*ast.FuncLit); ok {
		params = c.info.TypeOf(literal).(*types.Signature).Params()
	} else if callee != nil && c.decls[callee] != nil {
		params = callee.Signature().Params()
	}
	i -= signature.Params().Len() - params.Len() // a method expression takes its receiver first
	return params.Len() == 0 || i < 0 || !c.onlyCalled(params.At(min(i, params.Len()-1)))
}

// onlyCalled reports whether a helper does nothing with a parameter but call it itself.
func (c *compiler) onlyCalled(param *types.Var) bool {
	return !slices.ContainsFunc(c.uses[param], func(use *ast.Ident) bool {
		call, ok := c.context(use).(*ast.CallExpr)
		if !ok || ast.Unparen(call.Fun) != use {
			return true
		}
		for node := ast.Node(call); !contains(node, param.Pos()); node = c.parents[node] {
			if _, inLiteral := node.(*ast.FuncLit); inLiteral {
				return true
			}
		}
		return false
	})
}

// isFrozenParam reports whether v is a parameter whose arguments callers freeze.
func (d *driver) isFrozenParam(v *types.Var) bool {
	for node := range ast.Preorder(d.node) {
		if function, ok := node.(*ast.FuncType); ok && contains(function.Params, v.Pos()) {
			return !d.written[v] && d.isDriver(d.parents[function])
		}
	}
	return false
}

// isDriver reports whether a node is a function that takes or gives datasets.
func (c *compiler) isDriver(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return takesDatasets(c.info.Defs[node.Name].(*types.Func).Signature())
	case *ast.FuncLit:
		return belongsToDriver(c.info.TypeOf(node))
	}
	return false
}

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
