package ir

import (
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/fn/nested"
)

// A ListLoop is a fold of a list together with the transforms and filters that make the list, so
// that generated code need build neither those lists nor the items that pass between them.
type ListLoop struct {
	List    Expr
	Passes  []Pass // the fold is the last
	Total   *Column
	Initial Expr
}

// A Pass is one lambda of a ListLoop. Its body uses the LambdaParams, the loop's Total, and the Result of an earlier pass.
type Pass struct {
	Body, Captured Expr
	Result         *Column // nil if the body is a condition
}

// ListLoopOf returns the loop whose total is the call's value, or nil. Only innermost lambdas are fused.
func ListLoopOf(call *Call) *ListLoop {
	if !reads(call) {
		return nil
	}
	fold := innermost(call.Args[0], nested.Fold)
	if fold == nil {
		return nil
	}
	column := func(n int, name string, t Type) *Column {
		return &Column{ID: lambdaCaptured.ID + 1 + n, Name: name, T: t}
	}
	loop := &ListLoop{List: fold.Args[0], Total: column(0, "total", call.T), Initial: unpacked(plumb(call.Func.Impl, fold.Args[1], call.T))}
	var sources []*Call
	for source := innermost(loop.List, nested.Transform, nested.Filter); source != nil; source = innermost(loop.List, nested.Transform, nested.Filter) {
		sources, loop.List = append(sources, source), source.Args[0]
	}
	items := map[*Column]Expr{lambdaTotal: itemOf(loop.Total)}
	add := func(of *Call, read func(item Expr) Expr, result *Column) {
		loop.Passes = append(loop.Passes, Pass{unpacked(read(Substitute(LambdaOf(of).Body, items))), of.Args[len(of.Args)-1], result})
	}
	for i, source := range slices.Backward(sources) {
		if isCallOf(source, nested.Filter) {
			add(source, func(item Expr) Expr { return fromItem(item, Boolean) }, nil)
			continue
		}
		result := column(1+i, "element", source.T.Elem())
		add(source, func(item Expr) Expr { return fromItem(item, result.T) }, result)
		items[lambdaElement] = itemOf(result)
	}
	add(fold, func(item Expr) Expr { return plumb(call.Func.Impl, item, call.T) }, loop.Total)
	return loop
}

func isCallOf(call *Call, impls ...any) bool {
	return call.Func.Impl != nil && slices.ContainsFunc(impls, func(impl any) bool {
		return reflect.ValueOf(impl).Pointer() == reflect.ValueOf(call.Func.Impl).Pointer()
	})
}

// innermost returns e if it is a call of one of the functions, and its lambda has no other within.
func innermost(e Expr, impls ...any) *Call {
	call, ok := e.(*Call)
	if !ok || !isCallOf(call, impls...) {
		return nil
	}
	Walk(LambdaOf(call).Body, func(x Expr) {
		if inner, isCall := x.(*Call); isCall && LambdaOf(inner) != nil {
			ok = false
		}
	})
	if !ok {
		return nil
	}
	return call
}

// reads reports whether the call gives the value in an item.
func reads(call *Call) bool {
	return call.Func.Name == plumbing && isCallOf(call, nested.Int, nested.Float, nested.Wide, nested.Span, nested.String)
}

// unpacked returns e without the items that it makes only to read them.
func unpacked(e Expr) Expr {
	return Rewrite(e, func(e Expr) Expr {
		call, ok := e.(*Call)
		if !ok || !reads(call) {
			return e
		}
		if item, ok := call.Args[0].(*Coalesce); ok && len(item.Args) == 2 && item.Args[1] == Expr(nullItem) {
			if packing, ok := item.Args[0].(*Call); ok && packing.Func.Name == plumbing && packing.Args[0].Type() == call.T {
				return packing.Args[0]
			}
		}
		return e
	})
}
