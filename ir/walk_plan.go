package ir

import (
	"fmt"
	"slices"
)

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

// SharedPlans returns all that p reads through a Ref, at any depth and in its
// subqueries too, each after those that it reads itself.
func SharedPlans(p Plan) []*Shared {
	var all []*Shared
	seen := map[*Shared]bool{}
	var visit func(*Ref)
	visit = func(ref *Ref) {
		if !seen[ref.Shared] {
			seen[ref.Shared] = true
			WalkRefs(ref.Shared.Plan, visit)
			all = append(all, ref.Shared)
		}
	}
	WalkRefs(p, visit)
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
