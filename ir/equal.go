package ir

import (
	"fmt"
	"reflect"
	"slices"
)

// Equal reports whether a and b are the same computation. Either may be nil.
func Equal(a, b Expr) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.Type() != b.Type() || !sameNode(a, b) {
		return false
	}
	return slices.EqualFunc(Operands(a), Operands(b), Equal)
}

// Contains reports whether one of the expressions is Equal to e.
func Contains(exprs []Expr, e Expr) bool {
	return slices.ContainsFunc(exprs, func(x Expr) bool { return Equal(x, e) })
}

// sameNode compares two distinct nodes of one type, apart from their operands.
func sameNode(a, b Expr) bool {
	switch a := a.(type) {
	case *Const:
		b, ok := b.(*Const)
		return ok && sameValue(a, b)
	case *Call:
		b, ok := b.(*Call)
		return ok && a.Func == b.Func && slices.EqualFunc(a.Static, b.Static, sameStatic)
	case *Compare:
		b, ok := b.(*Compare)
		return ok && a.Op == b.Op
	case *In:
		b, ok := b.(*In)
		return ok && slices.EqualFunc(a.List, b.List, sameValue)
	case *Column, *Param, *Subquery:
		return false
	}
	return reflect.TypeOf(a) == reflect.TypeOf(b)
}

// sameValue tells 0.0 from -0.0 and takes NaN for itself, which == does not.
func sameValue(a, b *Const) bool {
	if a.T.IsFloat() {
		return fmt.Sprint(a.Value) == fmt.Sprint(b.Value)
	}
	return a.Value == b.Value
}
