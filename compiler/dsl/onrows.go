package dsl

import (
	"go/ast"
	"go/types"
	"slices"
)

// This file finds the functions that run on rows.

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
