package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// Aggregating early must leave at most this share of the rows.
const eagerShare = 0.25

// aggregateEarly groups one input of a join by its join key, where the aggregates above
// need only that input and many rows share a key (Yan and Larson). The join then sees a
// row for each key. This does the work of a groupjoin, for any group keys.
//
//	aggregate by c.id: count(o.id)     aggregate by c.id: total(n)
//	  left join on c.id = o.cust    →    left join on c.id = o.cust
//	    c                                  c
//	    o                                  aggregate by o.cust: n := count(o.id)
func aggregateEarly(plan ir.Plan, columns *ir.Columns) ir.Plan {
	e := newEstimator()
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		aggregate, ok := p.(*ir.Aggregate)
		if !ok || len(aggregate.Keys) == 0 {
			return p
		}
		join, ok := aggregate.Input.(*ir.Join)
		if !ok || join.Kind != ir.Inner && join.Kind != ir.Left {
			return p
		}
		for _, input := range []ir.Plan{join.Left, join.Right} {
			if early := pushBelow(aggregate, join, input, columns, e); early != nil {
				return early
			}
		}
		return p
	})
}

func pushBelow(p *ir.Aggregate, join *ir.Join, input ir.Plan, columns *ir.Columns, e *estimator) ir.Plan {
	padded := join.Kind == ir.Left && input == join.Right
	below := &ir.Aggregate{Input: input, Keys: ir.Uses(join.On).Union(ir.SetOf(p.Keys...)).Select(input.Columns())}
	if len(below.Keys) == 0 || slices.ContainsFunc(p.Aggs, func(agg ir.Agg) bool { return !movable(agg, ir.Gives(input), padded) }) {
		return nil
	}
	if tellsTwinsApart(below.Keys, join.On) {
		return nil
	}
	// A join that drops most rows does so in the scan, which is cheaper still.
	if rows := e.rows(input); rows < negligibleRows || e.rows(below) > rows*eagerShare || e.rows(join) < rows/2 {
		return nil
	}
	// Groups that are only finer cost more than the lookups in a small table that they spare.
	if finer := len(below.Keys) > len(p.Keys) && ir.SetOf(p.Keys...).Within(ir.Gives(input)); finer &&
		e.rows(join.Left)+e.rows(join.Right)-e.rows(input) < negligibleRows && e.rows(join) < 2*e.rows(input) {
		return nil
	}
	partial, final := inTwoSteps(p.Aggs, columns)
	early := &ir.Aggregate{Input: input, Keys: below.Keys, Aggs: partial}
	rejoined := *ir.MapInputs(join, func(p ir.Plan) ir.Plan {
		if p == input {
			return early
		}
		return p
	}).(*ir.Join)
	if leftIsSmaller := e.rows(rejoined.Left) < e.rows(rejoined.Right); join.Kind == ir.Left {
		rejoined.BuildLeft = join.BuildLeft && e.rows(rejoined.Left) < e.rows(rejoined.Right)/2
	} else if leftIsSmaller {
		rejoined.Left, rejoined.Right = rejoined.Right, rejoined.Left
	}
	return &ir.Aggregate{Input: &rejoined, Keys: p.Keys, Aggs: final}
}

// tellsTwinsApart reports whether a condition may differ for values that are one group, as
// are 0.0 and -0.0, or a month and 30 days. A comparison never does.
func tellsTwinsApart(keys []*ir.Column, condition ir.Expr) (tells bool) {
	hasTwins := func(e ir.Expr) bool {
		c, ok := e.(*ir.Column)
		return ok && slices.Contains(keys, c) && ir.HasTwins(c)
	}
	ir.Walk(condition, func(e ir.Expr) {
		if _, compares := e.(*ir.Compare); !compares && slices.ContainsFunc(ir.Operands(e), hasTwins) {
			tells = true
		}
	})
	return tells
}

// inTwoSteps splits movable aggregates into those below a join and those above it.
func inTwoSteps(aggs []ir.Agg, columns *ir.Columns) (below, above []ir.Agg) {
	for _, agg := range aggs {
		partial := agg
		partial.Column = columns.Like(agg.Column)
		final := ir.Agg{Column: agg.Column, Func: agg.Func.Final(), Arg: partial.Column, Filter: ir.True}
		if agg.Func.Kind == ir.Counts {
			ofPadding := int64(0)
			if agg.Arg == nil {
				ofPadding = 1
			}
			final.Arg = &ir.Coalesce{Args: []ir.Expr{partial.Column, ir.Int(ofPadding)}}
		}
		below, above = append(below, partial), append(above, final)
	}
	return below, above
}

// movable reports whether an aggregate can be computed in two steps, the first of them
// also on rows that the join would drop. Of a padded row it must count 1 or see NULL.
func movable(agg ir.Agg, input ir.ColumnSet, padded bool) bool {
	if agg.Func.Final() == nil || agg.Distinct || !ir.IsConst(agg.Filter, true) {
		return false
	}
	if agg.Arg == nil {
		return true
	}
	_, isColumn := agg.Arg.(*ir.Column)
	return ir.Uses(agg.Arg).Within(input) && ir.Total(agg.Arg) && !ir.CallsGo(agg.Arg) && (isColumn || !padded)
}
