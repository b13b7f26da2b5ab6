package ir

import (
	"fmt"
	"slices"
)

// mapSlice applies f to each element, and returns s itself if none changes.
func mapSlice[T comparable](s []T, f func(T) T) (mapped []T, changed bool) {
	for i, old := range s {
		if v := f(old); v != old {
			if !changed {
				s, changed = slices.Clone(s), true
			}
			s[i] = v
		}
	}
	return s, changed
}

// MapOperands returns e with f applied to each direct operand, or e itself if f
// changes none. A Subquery has no operands.
func MapOperands(e Expr, f func(Expr) Expr) Expr {
	switch e := e.(type) {
	case *Column, *Const, *Param, *Subquery, *LambdaArg:
	case *Call:
		if args, changed := mapSlice(e.Args, f); changed {
			return &Call{Func: e.Func, Args: args, Static: e.Static, T: e.T}
		}
	case *Cast:
		if x := f(e.X); x != e.X {
			return &Cast{X: x, T: e.T}
		}
	case *Compare:
		if left, right := f(e.Left), f(e.Right); left != e.Left || right != e.Right {
			return &Compare{Op: e.Op, Left: left, Right: right}
		}
	case *And:
		if terms, changed := mapSlice(e.Terms, f); changed {
			return &And{terms}
		}
	case *Or:
		if terms, changed := mapSlice(e.Terms, f); changed {
			return &Or{terms}
		}
	case *Not:
		if x := f(e.X); x != e.X {
			return &Not{x}
		}
	case *IsNull:
		if x := f(e.X); x != e.X {
			return &IsNull{x}
		}
	case *In:
		if x := f(e.X); x != e.X {
			return &In{X: x, List: e.List}
		}
	case *Case:
		whens, changed := mapSlice(e.Whens, func(w When) When { return When{f(w.If), f(w.Then)} })
		if otherwise := f(e.Else); changed || otherwise != e.Else {
			return &Case{Whens: whens, Else: otherwise}
		}
	case *Coalesce:
		if args, changed := mapSlice(e.Args, f); changed {
			return &Coalesce{args}
		}
	default:
		panic(fmt.Sprintf("ir: unknown expression %T", e))
	}
	return e
}

// Operands returns the direct operands of e.
func Operands(e Expr) []Expr {
	var operands []Expr
	MapOperands(e, func(x Expr) Expr { operands = append(operands, x); return x })
	return operands
}

// Rewrite applies f to every node of e, operands first.
func Rewrite(e Expr, f func(Expr) Expr) Expr {
	var rewrite func(Expr) Expr
	rewrite = func(e Expr) Expr { return f(MapOperands(e, rewrite)) }
	return rewrite(e)
}

// Walk calls f for every node of e, operands first.
func Walk(e Expr, f func(Expr)) { Rewrite(e, func(x Expr) Expr { f(x); return x }) }

// Substitute returns e with each column that is a key of the map replaced.
func Substitute[E Expr](e Expr, replacements map[*Column]E) Expr {
	return Rewrite(e, func(x Expr) Expr {
		if c, ok := x.(*Column); ok {
			if replacement, ok := replacements[c]; ok {
				return replacement
			}
		}
		return x
	})
}

// Subqueries returns the distinct subqueries of the expressions, each after those
// in its Value.
func Subqueries(exprs ...Expr) []*Subquery {
	var all []*Subquery
	var visit func(Expr)
	visit = func(e Expr) {
		if s, ok := e.(*Subquery); ok && !slices.Contains(all, s) {
			if s.Value != nil {
				Walk(s.Value, visit)
			}
			all = append(all, s)
		}
	}
	for _, e := range exprs {
		Walk(e, visit)
	}
	return all
}
