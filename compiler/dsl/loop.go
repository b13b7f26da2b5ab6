package dsl

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rddc/rddc/ir"
)

// This file finds the functions that a job gives to a library as a type with a method
// Loop, which rdd.Loop describes. The library's code is not read: the kernel calls the
// method with the user's function in plain sight, and Go's inliner does the rest.

// A handed is a function where it is given to a call or to a struct's field.
type handed struct {
	function ast.Expr
	as       types.Type
	loop     *types.Signature // what the method Loop of that type returns, if it is to be built
	partner  *handed          // the method's argument, if it has one
}

// findLoops notes which of the functions that a node hands over are compiled into loops.
func (d *driver) findLoops(node ast.Node) {
	all := slices.DeleteFunc(d.handedBy(node), func(h *handed) bool { return !d.runsOnRows(h.function) })
	for _, h := range all {
		method, loop := loopMethod(h.as)
		if method == nil {
			continue
		}
		members := []*handed{h}
		for param := range method.Params().Variables() {
			if i := slices.IndexFunc(all, func(other *handed) bool { return other != h && types.Identical(other.as, param.Type()) }); i >= 0 {
				h.partner, members = all[i], append(members, all[i])
			}
		}
		// Parameters keep the loop that the helper's caller has built.
		if len(members) <= method.Params().Len() || !slices.ContainsFunc(members, func(m *handed) bool { return !d.isPassedOn(m.function) }) {
			continue
		}
		h.loop = loop
		for _, member := range members {
			d.looped[member.function] = member
		}
	}
}

// handedBy returns the arguments of a call or the fields of a struct literal.
func (d *driver) handedBy(node ast.Node) (all []*handed) {
	switch node := node.(type) {
	case *ast.CallExpr:
		signature, ok := d.info.TypeOf(node.Fun).Underlying().(*types.Signature)
		if !ok || d.operator(node) != "" {
			return nil
		}
		for i, arg := range node.Args[:min(len(node.Args), signature.Params().Len())] {
			all = append(all, &handed{function: arg, as: signature.Params().At(i).Type()})
		}
	case *ast.CompositeLit:
		for _, element := range node.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if field, ok := d.objectOf(pair.Key).(*types.Var); ok && field.IsField() {
					all = append(all, &handed{function: pair.Value, as: field.Type()})
				}
			}
		}
	}
	return all
}

// loopMethod returns the method Loop of a function type, and the function that it gives.
func loopMethod(t types.Type) (method, loop *types.Signature) {
	object, _, _ := types.LookupFieldOrMethod(t, false, nil, "Loop")
	if object == nil || !isFunc(t) {
		return nil, nil
	}
	if method = object.Type().(*types.Signature); method.Params().Len() > 1 || method.Results().Len() != 1 {
		return nil, nil
	}
	if loop, _ = types.Unalias(method.Results().At(0).Type()).(*types.Signature); loop == nil || loop.Variadic() {
		return nil, nil
	}
	return method, loop
}

// inLoop returns the twin's code for a function that is compiled into a loop.
func (d *driver) inLoop(h *handed) ir.Code {
	own := d.numbered(h, 0)
	kernel := &ir.Kernel{Frozen: own.Closure, ID: d.idOf(h), Result: d.typeCode(h.as, h.function)}
	if h.loop != nil {
		named := func(h *handed, l lifted) *ir.Func {
			return &ir.Func{Name: d.nameInPlans(h.function, "func"), Closure: l.Closure}
		}
		kernel.Loop = &ir.Loop{
			Functions: []*ir.Func{named(h, own)},
			Params:    d.typeCodes(h.loop.Params(), h.function), Results: d.typeCodes(h.loop.Results(), h.function),
		}
		if h.partner != nil {
			kernel.Loop.Functions = append(kernel.Loop.Functions, named(h.partner, d.numbered(h.partner, len(own.captures))))
			kernel.Loop.Partner = d.idOf(h.partner)
		}
	}
	arguments := d.arguments(own)
	return d.invoke(kernel, "loop", h.function, ir.Concat(ir.Qualified(fusedPath, "Then"), "(", arguments[min(1, len(arguments)):], ")"))
}

// numbered lifts a function afresh, with its captures as the arguments from first on.
func (d *driver) numbered(h *handed, first int) lifted {
	l := d.inlined(h.function)
	if l.made == nil {
		l = d.lift(h.function)
	}
	for i, local := range l.captures {
		local.Index = first + i
	}
	return l
}

func (d *driver) idOf(h *handed) string {
	at := d.origin(h.function)
	return fmt.Sprintf("%s/%s:%d:%d", d.pkg.Path(), at.File, at.Line, at.Column)
}

func (d *driver) typeCodes(list *types.Tuple, at ast.Node) (codes []ir.Code) {
	for v := range list.Variables() {
		codes = append(codes, d.typeCode(v.Type(), at))
	}
	return codes
}
