package opt

import (
	"math"
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// joinLate groups by the integer keys of the tables that only give names to the groups,
// and joins those afterwards. If they filter, their keys still sieve the scan.
//
//	aggregate by c.name: sum(x)       aggregate by c.name: sum(t)
//	  join on s.day = d.id              join on s.cust = c.id
//	    join on s.cust = c.id     →       aggregate by s.cust: t := sum(x)
//	      s                                 join on s.day = d.id (s, d)
//	      c                               c
//	    d
func joinLate(plan ir.Plan, columns *ir.Columns) ir.Plan {
	e := newEstimator()
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		aggregate, ok := p.(*ir.Aggregate)
		if !ok || !slices.ContainsFunc(aggregate.Keys, isText) || !reorderable(aggregate.Input) || e.rows(aggregate.Input) < negligibleRows {
			return p
		}
		texts := slices.DeleteFunc(slices.Clone(aggregate.Keys), func(c *ir.Column) bool { return !isText(c) })
		for limit := math.Inf(1); ; { // if the groups are too many, try again without the largest table
			l := &lookups{estimator: e, limit: limit, wanted: ir.SetOf(texts...), pinned: ir.Uses(ir.Exprs(&ir.Aggregate{Aggs: aggregate.Aggs})...)}
			rest := l.remove(aggregate.Input)
			if len(l.joins) == 0 || slices.ContainsFunc(aggregate.Aggs, func(agg ir.Agg) bool { return !movable(agg, ir.Gives(rest), false) }) {
				return p
			}
			below := &ir.Aggregate{Input: rest, Keys: l.wanted.Union(ir.SetOf(aggregate.Keys...)).Select(rest.Columns())}
			share := eagerShare
			if len(ir.Gives(rest).Select(texts))+2 < len(texts) { // each text that is left out saves work on every row
				share *= 2
			}
			if e.rows(below) <= e.rows(rest)*share {
				partial, final := inTwoSteps(aggregate.Aggs, columns)
				return &ir.Aggregate{Input: l.rejoin(&ir.Aggregate{Input: rest, Keys: below.Keys, Aggs: partial}, aggregate), Keys: aggregate.Keys, Aggs: final}
			}
			limit = l.largest
		}
	})
}

func isText(c *ir.Column) bool { return c.T.Layout() == value.Strings }

// lookups are the joins that are taken from below an aggregate.
type lookups struct {
	*estimator
	wanted         ir.ColumnSet // a table must give one of these
	pinned         ir.ColumnSet // and none of these, which are used below the aggregate
	limit, largest float64      // rows
	joins          []*ir.Join   // the highest first, each with its table on the right
}

// remove returns p without the lookups.
func (l *lookups) remove(p ir.Plan) ir.Plan {
	var below ir.Plan
	switch p := p.(type) {
	case *ir.Filter:
		below = p.Input
	case *ir.Project:
		if !slices.ContainsFunc(p.Defs, func(def ir.Def) bool { return !ir.Total(def.Expr) }) {
			below = p.Input
		}
	case *ir.Join:
		if !reorderable(p) {
			break
		}
		if below = p.Left; p.Kind != ir.Inner {
			break
		}
		join := &ir.Join{Kind: ir.Inner, Left: p.Left, Right: p.Right, On: p.On}
		if l.rows(p.Left) < l.rows(p.Right) {
			join.Left, join.Right, below = p.Right, p.Left, p.Right
		}
		if l.isLookup(join) {
			l.joins, l.wanted, l.largest = append(l.joins, join), l.wanted.Union(ir.Uses(p.On)), max(l.largest, l.rows(join.Right))
			return l.remove(below)
		}
	}
	if below == nil {
		return p
	}
	l.pinned = l.pinned.Union(ir.Uses(ir.Exprs(p)...))
	return ir.MapInputs(p, func(input ir.Plan) ir.Plan {
		if input == below {
			return l.remove(input)
		}
		return input
	})
}

func (l *lookups) isLookup(join *ir.Join) bool {
	gives := ir.Gives(join.Right)
	equality, ok := ir.SplitEquality(join.On, ir.Gives(join.Left), gives)
	if !ok || equality.Op != ir.Eq {
		return false
	}
	key, ok := equality.Left.(*ir.Column)
	if l.filters(join) && l.rows(join.Right) > negligibleRows { // it may be left open, and then sieves nothing
		return false
	}
	return ok && key.T.Layout() == value.Ints && gives.Overlaps(l.wanted) && !gives.Overlaps(l.pinned) && l.rows(join.Right) < l.limit
}

func (l *lookups) filters(join *ir.Join) bool { return l.rows(join) < l.rows(join.Left)/2 }

// rejoin joins the groups with the lookups.
func (l *lookups) rejoin(groups ir.Plan, above *ir.Aggregate) ir.Plan {
	for _, lookup := range slices.Backward(l.joins) {
		join := &ir.Join{Kind: ir.Inner, Left: groups, Right: lookup.Right, On: lookup.On}
		if !l.filters(lookup) && indexCost(l.rows(groups), words(groups.Columns())) < indexCost(l.rows(join.Right), words(ir.SetOf(above.Keys...).Select(join.Right.Columns()))) {
			join.Left, join.Right = join.Right, join.Left
		}
		groups = join
	}
	return groups
}
