package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// decorrelate removes lateral joins, innermost first. Where the correlation is
// only in predicates it lifts them into the join. Otherwise it takes the way that
// always works, and joins with the domain of the outer columns.
func decorrelate(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		join, ok := p.(*ir.Join)
		if !ok {
			return p
		}
		outer := ir.Free(join.Right).Intersect(ir.Gives(join.Left))
		if outer.Empty() {
			return p
		}
		if flat, ok := graft(join, columns); ok {
			return flat
		}
		l := &lifter{columns: columns, outer: outer}
		if flat, ok := l.scalarAggregate(join, join.Right); ok {
			return flat
		}
		if right, terms, ok := l.lift(join.Right); ok {
			flat := *join
			flat.Right, flat.On = right, conjoin(append(terms, join.On)...)
			return &flat
		}
		return joinDomain(join, outer, columns)
	})
}

// A lifter moves predicates that use the outer columns to the top of a plan.
type lifter struct {
	columns *ir.Columns
	outer   ir.ColumnSet
}

// scalarAggregate handles a right side that is projections over an aggregate
// without keys. That gives a row even for no input, so the join must be outer.
//
//	single join (c, aggregate count(*) (filter o.id = c.id (o)))
//	→ project coalesce(n, 0) (left join on o.id = c.id (c, aggregate by o.id n := count(*) (o)))
func (l *lifter) scalarAggregate(join *ir.Join, right ir.Plan) (ir.Plan, bool) {
	if !join.Kind.KeepsRight() || !ir.IsConst(join.On, true) {
		return nil, false
	}
	switch right := right.(type) {
	case *ir.Project:
		input, ok := l.scalarAggregate(join, right.Input)
		return ir.Extend(input, right.Defs...), ok
	case *ir.Aggregate:
		if len(right.Keys) > 0 {
			break
		}
		if grouped, terms, ok := l.aggregate(right); ok {
			return padAggregate(join.Left, grouped, conjoin(terms...), l.columns), true
		}
	}
	return nil, false
}

// padAggregate joins left with its groups. A row with no group gets the aggregates
// of no rows: zero for a count, and NULL for the rest.
func padAggregate(left ir.Plan, groups *ir.Aggregate, on ir.Expr, columns *ir.Columns) ir.Plan {
	aggs := slices.Clone(groups.Aggs)
	var counts []ir.Def
	for i, agg := range aggs {
		if agg.Func.Kind == ir.Counts {
			aggs[i].Column = columns.Like(agg.Column)
			counts = append(counts, ir.Def{Column: agg.Column, Expr: orZero(aggs[i].Column)})
		}
	}
	right := &ir.Aggregate{Input: groups.Input, Keys: groups.Keys, Aggs: aggs}
	return ir.Extend(&ir.Join{Kind: ir.Left, Left: left, Right: right, On: on}, counts...)
}

func orZero(count *ir.Column) ir.Expr { return &ir.Coalesce{Args: []ir.Expr{count, ir.Int(0)}} }

// lift returns a plan that is free of the outer columns, and the terms that must
// filter it to give the rows of p.
func (l *lifter) lift(p ir.Plan) (lifted ir.Plan, terms []ir.Expr, ok bool) {
	if !ir.Free(p).Overlaps(l.outer) {
		return p, nil, true
	}
	switch p := p.(type) {
	case *ir.Filter:
		input, terms, ok := l.lift(p.Input)
		correlated, rest := partition(ir.Conjuncts(p.Predicate), touches(l.outer))
		return ir.Where(input, rest...), append(terms, correlated...), ok
	case *ir.Project:
		if !ir.Uses(ir.Exprs(p)...).Overlaps(l.outer) {
			input, terms, ok := l.lift(p.Input)
			return ir.Extend(input, p.Defs...), terms, ok
		}
	case *ir.Join:
		return l.join(p)
	case *ir.Aggregate:
		if len(p.Keys) > 0 {
			return l.aggregate(p)
		}
	case *ir.Order, *ir.Window:
		return l.sorting(p)
	}
	return nil, nil, false
}

func (l *lifter) join(p *ir.Join) (ir.Plan, []ir.Expr, bool) {
	join := *p
	left, terms, ok := l.lift(p.Left)
	join.Left = left
	if p.Kind != ir.Inner {
		// Only a filter on the preserved side can move above such a join.
		stuck := p.Kind == ir.Full || ir.Free(p.Right).Union(ir.Uses(p.On, p.Test)).Overlaps(l.outer)
		return &join, terms, ok && !stuck
	}
	right, rightTerms, rightOK := l.lift(p.Right)
	correlated, rest := partition(ir.Conjuncts(p.On), touches(l.outer))
	join.Right, join.On = right, conjoin(rest...)
	return &join, slices.Concat(terms, rightTerms, correlated), ok && rightOK
}

func (l *lifter) aggregate(p *ir.Aggregate) (*ir.Aggregate, []ir.Expr, bool) {
	input, keys, terms, ok := l.liftEqualities(p.Input)
	if !ok || ir.Uses(ir.Exprs(p)...).Overlaps(l.outer) {
		return nil, nil, false
	}
	keys = slices.DeleteFunc(keys, ir.SetOf(p.Keys...).Has)
	return &ir.Aggregate{Input: input, Keys: slices.Concat(p.Keys, keys), Aggs: p.Aggs}, terms, true
}

// sorting lifts from below an Order or a Window.
func (l *lifter) sorting(p ir.Plan) (ir.Plan, []ir.Expr, bool) {
	input, keys, terms, ok := l.liftEqualities(ir.Inputs(p)[0])
	if !ok || ir.Uses(ir.Exprs(p)...).Overlaps(l.outer) {
		return nil, nil, false
	}
	return sortEach(p, input, keys), terms, true
}

// sortEach returns an Order or a Window over a new input, applied to each value of the keys.
func sortEach(p, input ir.Plan, keys []*ir.Column) ir.Plan {
	if w, ok := p.(*ir.Window); ok {
		window := *w
		window.Input, window.Keys, window.Per = input, append(ir.Ascending(keys), w.Keys...), w.Per+len(keys)
		return &window
	}
	order := *p.(*ir.Order)
	order.Input, order.Keys, order.Per = input, append(ir.Ascending(keys), order.Keys...), order.Per+len(keys)
	return &order
}

// liftEqualities is lift for the input of an operator that looks at many rows at
// once. The terms must each equate an inner value with an outer one, so that the
// operator can work on each value of the inner ones, the keys, by itself.
func (l *lifter) liftEqualities(p ir.Plan) (lifted ir.Plan, keys []*ir.Column, terms []ir.Expr, ok bool) {
	if lifted, terms, ok = l.lift(p); !ok {
		return nil, nil, nil, false
	}
	inner := ir.Gives(lifted)
	for i, term := range terms {
		if !ir.Uses(term).Overlaps(inner) {
			continue
		}
		equality, ok := ir.SplitEquality(term, inner, ir.Uses(term).Minus(inner))
		if !ok {
			return nil, nil, nil, false
		}
		key, ok := equality.Left.(*ir.Column)
		if !ok {
			key = l.columns.New("key", equality.Left.Type())
			lifted = ir.Extend(lifted, ir.Def{Column: key, Expr: equality.Left})
		}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		terms[i] = &ir.Compare{Op: equality.Op, Left: key, Right: equality.Right}
	}
	return lifted, keys, terms, true
}
