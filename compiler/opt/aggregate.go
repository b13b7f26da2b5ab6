package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// shareAggregateWork does once what several aggregates of an operator have in common.
//
//	count(x), x never NULL, beside count(*)  →  one count
//	sum(a * b), sum(a * b * c)               →  sum(t), sum(t * c) over t := a * b
func shareAggregateWork(plan ir.Plan, columns *ir.Columns) ir.Plan {
	nulls := ir.Nullability{}
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		original, ok := p.(*ir.Aggregate)
		if !ok {
			return p
		}
		aggregate := &ir.Aggregate{Input: original.Input, Keys: original.Keys}
		var copies []ir.Def
		for _, agg := range original.Aggs {
			if agg.Func.Kind == ir.Counts && agg.Arg != nil && ir.Total(agg.Arg) && !ir.MayBeNull(agg.Arg, nulls.NotNull(original.Input)) {
				agg.Arg = nil
			}
			i := slices.IndexFunc(aggregate.Aggs, agg.SameAs)
			if i < 0 {
				aggregate.Aggs = append(aggregate.Aggs, agg)
			} else {
				copies = append(copies, ir.Def{Column: agg.Column, Expr: aggregate.Aggs[i].Column})
			}
		}
		hoistRepeats(aggregate, columns)
		return ir.Extend(aggregate, copies...)
	})
}

// hoistRepeats moves each call that the arguments make more than once into a
// projection below. It looks only at calls that are made for every row anyway.
func hoistRepeats(p *ir.Aggregate, columns *ir.Columns) {
	type call struct {
		expr   ir.Expr
		count  int
		column *ir.Column
	}
	alike := map[string][]*call{}
	find := func(e ir.Expr) *call {
		text := ir.FormatExpr(e)
		i := slices.IndexFunc(alike[text], func(c *call) bool { return ir.Equal(c.expr, e) })
		if i < 0 {
			i, alike[text] = len(alike[text]), append(alike[text], &call{expr: e})
		}
		return alike[text][i]
	}
	isCall := func(e ir.Expr) bool {
		switch e.(type) {
		case *ir.Call, *ir.Cast:
			return true
		}
		return false
	}
	var count, hoist func(ir.Expr) ir.Expr
	count = func(e ir.Expr) ir.Expr {
		if isCall(e) {
			c := find(e)
			if c.count++; c.count == 1 {
				ir.MapOperands(e, count)
			}
		}
		return e
	}
	hoist = func(e ir.Expr) ir.Expr {
		if !isCall(e) {
			return e
		}
		c := find(e)
		if c.count < 2 {
			return ir.MapOperands(e, hoist)
		}
		if c.column == nil {
			def := ir.Def{Expr: ir.MapOperands(e, hoist), Column: columns.New("common", e.Type())}
			c.column, p.Input = def.Column, ir.Extend(p.Input, def)
		}
		return c.column
	}
	for _, pass := range []func(ir.Expr) ir.Expr{count, hoist} {
		for i, agg := range p.Aggs {
			if ir.IsConst(agg.Filter, true) {
				p.Aggs[i].Arg = pass(agg.Arg)
			}
		}
	}
}
