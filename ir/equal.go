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

func sameStatic(a, b any) bool {
	x, isLambda := a.(*Lambda)
	y, both := b.(*Lambda)
	return a == b || isLambda && both && Equal(x.Body, y.Body)
}

// SamePlan reports whether b is a with other columns, and adds those to renamed.
func SamePlan(a, b Plan, renamed map[*Column]*Column) bool {
	return reflect.TypeOf(a) == reflect.TypeOf(b) && sameOperator(a, b) &&
		slices.EqualFunc(Inputs(a), Inputs(b), func(a, b Plan) bool { return SamePlan(a, b, renamed) }) &&
		slices.EqualFunc(Exprs(a), Exprs(b), func(a, b Expr) bool { return Equal(a, Substitute(b, renamed)) }) &&
		slices.EqualFunc(Defines(a), Defines(b), func(a, b *Column) bool { renamed[b] = a; return a.T == b.T })
}

// sameOperator compares all but the inputs, expressions and columns of two of one kind.
func sameOperator(a, b Plan) bool {
	switch a := a.(type) {
	case *Filter, *Project, *Union, *Repeat:
		return true
	case *Values:
		return len(a.Rows) == len(b.(*Values).Rows)
	case *Scan:
		return a.Table == b.(*Scan).Table && slices.Equal(a.Fields, b.(*Scan).Fields)
	case *Ref:
		return a.Shared == b.(*Ref).Shared && slices.Equal(a.Sources, b.(*Ref).Sources)
	case *Join:
		return a.Kind == b.(*Join).Kind
	case *Aggregate:
		return slices.EqualFunc(a.Aggs, b.(*Aggregate).Aggs, func(a, b Agg) bool {
			return a.Func == b.Func && a.Distinct == b.Distinct && (a.Arg == nil) == (b.Arg == nil) && (a.With == nil) == (b.With == nil)
		})
	}
	return false
}
