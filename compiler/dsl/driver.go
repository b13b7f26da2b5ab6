package dsl

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/rddc/rddc/ir"
)

// A driver is one function that builds lineage, while it is being copied.
type driver struct {
	*compiler
	title      string
	node       ast.Node
	typeParams []*types.TypeParam
	kernels    int

	renamed map[*ast.Ident]*ir.Decl
	links   map[*ast.CallExpr]*link
	frozen  map[ast.Expr]lifted
	looped  map[ast.Expr]*handed
	spans   map[ast.Expr]bool // where Range is named, and the twin calls Spans
}

func (c *compiler) newDriver(title string, node ast.Node, typeParams []*types.TypeParam) *driver {
	d := &driver{
		compiler: c, title: title, node: node, typeParams: typeParams, renamed: map[*ast.Ident]*ir.Decl{},
		links: map[*ast.CallExpr]*link{}, frozen: map[ast.Expr]lifted{}, looped: map[ast.Expr]*handed{}, spans: map[ast.Expr]bool{},
	}
	ast.Inspect(node, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			d.link(call)
			d.requireKnownCallee(call)
		} else if id, ok := node.(*ast.Ident); ok {
			d.requireNoHelpers(id)
		}
		d.findLoops(node)
		e, ok := node.(ast.Expr)
		if ok && d.runsOnRows(e) {
			d.frozenOf(e)
			if call, ok := d.parents[e].(*ast.CallExpr); ok {
				d.requireUnchangedBy(call, e)
			}
			return false
		}
		return true
	})
	d.fuseRanges()
	return d
}

// frozenOf lifts each function argument once.
func (d *driver) frozenOf(e ast.Expr) lifted {
	if _, ok := d.frozen[e]; !ok {
		d.frozen[e] = d.lift(e)
	}
	return d.frozen[e]
}

// copy returns driver code as its twin has it.
func (d *driver) copy(root ast.Node) ir.Code {
	return d.splice(root, func(node ast.Node) ir.Code {
		switch node := node.(type) {
		case *ast.CallExpr:
			if l := d.links[node]; l != nil {
				return d.call(l)
			}
		case *ast.Ident:
			if decl := d.renamed[node]; decl != nil {
				return ir.Code{{Decl: decl}}
			}
			if f, ok := d.info.Uses[node].(*types.Func); ok && d.twin(f.Origin()) != nil {
				return ir.Code{{Decl: d.twin(f.Origin())}}
			}
		}
		e, _ := node.(ast.Expr)
		if d.spans[e] {
			return ir.Qualified(rddPath, "Spans")
		} else if function, ok := d.looped[e]; ok && node != root {
			return d.inLoop(function)
		} else if len(d.frozen[e].captures) > 0 {
			return d.freeze(e)
		}
		return nil
	})
}

// freeze returns a function argument that keeps its own copy of what it captures.
func (d *driver) freeze(e ast.Expr) ir.Code {
	function := d.frozen[e]
	if d.isPassedOn(e) {
		return nil
	}
	for i, local := range function.captures {
		local.Index = i
	}
	kernel := &ir.Kernel{Frozen: function.Closure, Result: d.typeCode(d.info.TypeOf(e), e)}
	return d.invoke(kernel, "func", e, ir.Concat(ir.Qualified(fusedPath, "Then"), "(", d.arguments(function)[1:], ")"))
}

// isPassedOn reports whether a function argument is a parameter, which the caller has frozen.
func (d *driver) isPassedOn(e ast.Expr) bool {
	function := d.frozenOf(e)
	return d.objectOf(e) != nil && len(function.Locals) == 1 && len(function.captures) == 1
}

// invoke declares a kernel, and returns the code that calls it.
func (d *driver) invoke(kernel *ir.Kernel, kind string, at ast.Node, args ir.Code) ir.Code {
	d.kernels++
	kernel.Decl, kernel.Origin = &ir.Decl{Title: fmt.Sprintf("%s %s%d", d.title, kind, d.kernels)}, *d.origin(at)
	d.result.Kernels = append(d.result.Kernels, kernel)
	var params, typeArgs ir.Code
	for _, param := range d.typeParams {
		if name := param.Obj().Name(); name != "_" {
			params, typeArgs = ir.Concat(params, name+" ", d.typeCode(param.Constraint(), at), ","), ir.Concat(typeArgs, name+",")
		}
	}
	if params != nil {
		kernel.TypeParams, typeArgs = ir.Concat("[", params, "]"), ir.Concat("[", typeArgs, "]")
	}
	return ir.Concat(ir.Code{{Decl: kernel.Decl}}, typeArgs, "(", args, ")")
}
