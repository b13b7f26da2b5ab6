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

// MapInputs returns p with f applied to each direct input, or p itself if f
// changes none. The plan behind a Ref is not an input.
func MapInputs(p Plan, f func(Plan) Plan) Plan {
	switch p := p.(type) {
	case *Scan, *Values, *Ref, *Frontier:
	case *Filter:
		if input := f(p.Input); input != p.Input {
			return &Filter{Input: input, Predicate: p.Predicate}
		}
	case *Project:
		if input := f(p.Input); input != p.Input {
			return &Project{Input: input, Defs: p.Defs}
		}
	case *Join:
		if left, right := f(p.Left), f(p.Right); left != p.Left || right != p.Right {
			join := *p
			join.Left, join.Right = left, right
			return &join
		}
	case *Aggregate:
		if input := f(p.Input); input != p.Input {
			return &Aggregate{Input: input, Keys: p.Keys, Aggs: p.Aggs}
		}
	case *Order:
		if input := f(p.Input); input != p.Input {
			order := *p
			order.Input = input
			return &order
		}
	case *Union:
		if inputs, changed := mapSlice(p.Inputs, f); changed {
			return &Union{Inputs: inputs, Sources: p.Sources, Cols: p.Cols}
		}
	case *Repeat:
		if input := f(p.Input); input != p.Input {
			return &Repeat{Input: input, Times: p.Times, Position: p.Position}
		}
	case *Window:
		if input := f(p.Input); input != p.Input {
			window := *p
			window.Input = input
			return &window
		}
	case *Recursion:
		if anchor, step := f(p.Anchor), f(p.Step); anchor != p.Anchor || step != p.Step {
			r := *p
			r.Anchor, r.Step = anchor, step
			return &r
		}
	default:
		panic(fmt.Sprintf("ir: unknown operator %T", p))
	}
	return p
}

// Inputs returns the direct inputs of p.
func Inputs(p Plan) []Plan {
	var inputs []Plan
	MapInputs(p, func(input Plan) Plan { inputs = append(inputs, input); return input })
	return inputs
}

// RewritePlan applies f to every operator of p, inputs first.
func RewritePlan(p Plan, f func(Plan) Plan) Plan {
	var rewrite func(Plan) Plan
	rewrite = func(p Plan) Plan { return f(MapInputs(p, rewrite)) }
	return rewrite(p)
}

// WalkPlan calls f for every operator of p, inputs first.
func WalkPlan(p Plan, f func(Plan)) { RewritePlan(p, func(x Plan) Plan { f(x); return x }) }

// WalkRefs calls f for every Ref in p and in its subqueries.
func WalkRefs(p Plan, f func(*Ref)) {
	WalkPlan(p, func(p Plan) {
		if ref, ok := p.(*Ref); ok {
			f(ref)
		}
		for _, subquery := range Subqueries(Exprs(p)...) {
			WalkRefs(subquery.Plan, f)
		}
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

// MapExprs returns a copy of the operator p with f applied to each of its own
// expressions. Keys and union sources are plain columns, and not among them.
func MapExprs(p Plan, f func(Expr) Expr) Plan {
	optional := func(e Expr) Expr {
		if e == nil {
			return nil
		}
		return f(e)
	}
	switch p := p.(type) {
	case *Values:
		rows := make([][]Expr, len(p.Rows))
		for i, row := range p.Rows {
			rows[i], _ = mapSlice(row, f)
		}
		return &Values{Cols: p.Cols, Rows: rows}
	case *Filter:
		return &Filter{Input: p.Input, Predicate: f(p.Predicate)}
	case *Project:
		defs, _ := mapSlice(p.Defs, func(d Def) Def { return Def{d.Column, f(d.Expr)} })
		return &Project{Input: p.Input, Defs: defs}
	case *Join:
		join := *p
		join.On, join.Test = f(p.On), optional(p.Test)
		return &join
	case *Aggregate:
		aggs, _ := mapSlice(p.Aggs, func(a Agg) Agg {
			a.Arg, a.With, a.Filter = optional(a.Arg), optional(a.With), f(a.Filter)
			return a
		})
		return &Aggregate{Input: p.Input, Keys: p.Keys, Aggs: aggs}
	case *Order:
		order := *p
		order.Limit, order.Offset = optional(p.Limit), optional(p.Offset)
		return &order
	case *Repeat:
		return &Repeat{Input: p.Input, Times: f(p.Times), Position: p.Position}
	case *Window:
		window := *p
		window.Calls, _ = mapSlice(p.Calls, func(c WindowCall) WindowCall { return c.MapExprs(f) })
		window.Top = optional(p.Top)
		return &window
	case *Recursion:
		r := *p
		r.Enough = optional(p.Enough)
		return &r
	}
	return p
}

// Exprs returns all that the operator p itself evaluates, keys and union sources
// included.
func Exprs(p Plan) []Expr {
	var exprs []Expr
	MapExprs(p, func(e Expr) Expr { exprs = append(exprs, e); return e })
	var columns []*Column
	switch p := p.(type) {
	case *Aggregate:
		columns = p.Keys
	case *Union:
		columns = slices.Concat(p.Sources...)
	case *Order:
		columns = KeyColumns(p.Keys)
	case *Window:
		columns = KeyColumns(p.Keys)
	case *Recursion:
		columns = slices.Concat(p.Seeds, p.Sources)
	case *Frontier:
		columns = p.Seeds
	}
	for _, c := range columns {
		exprs = append(exprs, c)
	}
	return exprs
}

// Uses returns the columns that the expressions take from outside themselves.
func Uses(exprs ...Expr) ColumnSet {
	var columns []*Column
	var nested ColumnSet
	for _, e := range exprs {
		if e == nil {
			continue
		}
		Walk(e, func(x Expr) {
			switch x := x.(type) {
			case *Column:
				columns = append(columns, x)
			case *Subquery:
				nested = nested.Union(Free(x.Plan)).Union(Uses(x.Value).Minus(Gives(x.Plan)))
			}
		})
	}
	return SetOf(columns...).Union(nested)
}

// Gives returns the columns of p as a set.
func Gives(p Plan) ColumnSet { return SetOf(p.Columns()...) }

// Free returns the columns that p takes from enclosing queries.
func Free(p Plan) ColumnSet {
	var used ColumnSet
	var defined []*Column
	seen := map[*Shared]bool{}
	var visit func(Plan)
	visit = func(p Plan) {
		used, defined = used.Union(Uses(Exprs(p)...)), append(defined, Defines(p)...)
		if ref, ok := p.(*Ref); ok && !seen[ref.Shared] {
			seen[ref.Shared] = true
			WalkPlan(ref.Shared.Plan, visit)
		}
	}
	WalkPlan(p, visit)
	return used.Minus(SetOf(defined...))
}

// Defines returns the columns that the operator p itself brings into being.
func Defines(p Plan) []*Column {
	switch p := p.(type) {
	case *Scan, *Values, *Union, *Ref, *Recursion, *Frontier:
		return p.Columns()
	case *Window:
		return callColumns(p.Calls)
	case *Project:
		columns := make([]*Column, len(p.Defs))
		for i, def := range p.Defs {
			columns[i] = def.Column
		}
		return columns
	case *Aggregate:
		return p.Columns()[len(p.Keys):]
	case *Repeat:
		if p.Position != nil {
			return []*Column{p.Position}
		}
	case *Join:
		if p.Kind == Mark {
			return []*Column{p.Mark}
		}
	}
	return nil
}
