package sql

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// This file makes the plan of grouping sets from ordinary operators. The input is always
// read once.

// maxDerived is the most sets that get an aggregate each, which takes time to compile.
const maxDerived = 16

// plan returns the rows of all the sets, given the aggregate by all their keys.
func (g *groupingSets) plan(all *ir.Aggregate, columns *ir.Columns) ir.Plan {
	if slices.ContainsFunc(all.Aggs, func(agg ir.Agg) bool { return agg.Distinct || agg.Func.Coarser() == nil }) {
		return g.repeated(all, all, columns)
	}
	finest := &ir.Aggregate{Input: all.Input, Keys: all.Keys, Aggs: slices.Clone(all.Aggs)}
	for i, agg := range all.Aggs {
		finest.Aggs[i].Column = columns.Like(agg.Column)
	}
	if len(g.sets) > maxDerived {
		return g.repeated(all, &ir.Aggregate{Input: finest, Keys: all.Keys, Aggs: totals(all, ir.Defines(finest), columns)}, columns)
	}
	return g.derived(all, finest, columns)
}

// totals returns the aggregates that combine partial results of those of all.
func totals(all *ir.Aggregate, partial []*ir.Column, columns *ir.Columns) []ir.Agg {
	aggs := make([]ir.Agg, len(all.Aggs))
	for i, agg := range all.Aggs {
		aggs[i] = ir.Agg{Column: columns.Like(agg.Column), Func: agg.Func.Coarser(), Arg: partial[i], Filter: ir.True}
	}
	return aggs
}

// results defines the aggregates of all as the given columns, which for no rows are NULL.
func results(all *ir.Aggregate, from []*ir.Column, define func(*ir.Column) *ir.Column) (defs []ir.Def) {
	for i, agg := range all.Aggs {
		def := ir.Def{Column: define(agg.Column), Expr: from[i]}
		if agg.Func.Kind == ir.Counts {
			def.Expr = &ir.Coalesce{Args: []ir.Expr{from[i], ir.Int(0)}}
		}
		defs = append(defs, def)
	}
	return defs
}

// A level is the groups of one set.
type level struct {
	keys   []*ir.Column // as GROUP BY has them
	groups *ir.Shared   // gives a column for each of those, and then the aggregates
}

// read returns a new use of the level, its column for each key, and its aggregates.
func (l level) read(columns *ir.Columns) (*ir.Ref, map[*ir.Column]*ir.Column, []*ir.Column) {
	ref, keys := &ir.Ref{Shared: l.groups, Sources: l.groups.Plan.Columns()}, map[*ir.Column]*ir.Column{}
	for _, source := range ref.Sources {
		ref.Cols = append(ref.Cols, columns.Like(source))
	}
	for i, key := range l.keys {
		keys[key] = ref.Cols[i]
	}
	return ref, keys, ref.Cols[len(l.keys):]
}

// derived aggregates each set from the groups of the smallest one that includes it.
//
//	ROLLUP (a, b)  →  union of x := aggregate by a, b (input); y := aggregate by a (x); aggregate (y)
func (g *groupingSets) derived(all, finest *ir.Aggregate, columns *ir.Columns) ir.Plan {
	union := &ir.Union{Cols: []*ir.Column{g.index}}
	for _, key := range all.Keys {
		union.Cols = append(union.Cols, g.keys[key])
	}
	union.Cols = append(union.Cols, ir.Defines(all)...)

	order := make([]int, len(g.sets))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return len(g.sets[j].Select(all.Keys)) - len(g.sets[i].Select(all.Keys)) })
	levels := []level{{all.Keys, &ir.Shared{Name: "groups", Plan: finest}}} // the smallest first
	for _, i := range order {
		set := g.sets[i]
		l := levels[slices.IndexFunc(levels, func(l level) bool { return set.Within(ir.SetOf(l.keys...)) })]
		if wanted := set.Select(all.Keys); len(wanted) < len(l.keys) {
			ref, keys, partial := l.read(columns)
			coarser := &ir.Aggregate{Input: ref, Aggs: totals(all, partial, columns)}
			for _, key := range wanted {
				coarser.Keys = append(coarser.Keys, keys[key])
			}
			l = level{wanted, &ir.Shared{Name: "groups", Plan: coarser}}
			levels = slices.Insert(levels, 0, l)
		}
		ref, keys, aggs := l.read(columns)
		rows := &ir.Project{Input: ref, Defs: []ir.Def{{Column: columns.Like(g.index), Expr: ir.Int(int64(i))}}}
		for _, key := range all.Keys {
			var value ir.Expr = ir.Null(key.T)
			if set.Has(key) {
				value = keys[key]
			}
			rows.Defs = append(rows.Defs, ir.Def{Column: columns.Like(key), Expr: value})
		}
		rows.Defs = append(rows.Defs, results(all, aggs, columns.Like)...)
		union.Inputs, union.Sources = append(union.Inputs, rows), append(union.Sources, ir.Defines(rows))
	}
	return union
}

// repeated gives each input row of p to it once for each set, with the other keys NULL.
func (g *groupingSets) repeated(all, p *ir.Aggregate, columns *ir.Columns) ir.Plan {
	index, emptyIndex := columns.Like(g.index), columns.Like(g.index)
	sets, emptySets := &ir.Values{Cols: []*ir.Column{index}}, &ir.Values{Cols: []*ir.Column{emptyIndex}}
	for i, set := range g.sets {
		row := []ir.Expr{ir.Int(int64(i))}
		if sets.Rows = append(sets.Rows, row); set.Empty() {
			emptySets.Rows = append(emptySets.Rows, row)
		}
	}
	groups := &ir.Aggregate{Keys: []*ir.Column{index}, Aggs: slices.Clone(p.Aggs)}
	var keys []ir.Def
	for _, key := range p.Keys {
		keys = append(keys, ir.Def{Column: g.keys[key], Expr: ir.If(g.among(index, key), key, ir.Null(key.T))})
		groups.Keys = append(groups.Keys, g.keys[key])
	}
	groups.Input = ir.Extend(&ir.Join{Kind: ir.Inner, Left: p.Input, Right: sets, On: ir.True}, keys...)
	for i, agg := range groups.Aggs {
		groups.Aggs[i].Column = columns.Like(agg.Column)
	}
	defs := results(all, ir.Defines(groups), func(c *ir.Column) *ir.Column { return c })
	if len(emptySets.Rows) == 0 {
		return ir.Extend(groups, append(defs, ir.Def{Column: g.index, Expr: index})...)
	}
	// A set with no keys has its row even if the input has none.
	padded := &ir.Join{Kind: ir.Full, Left: groups, Right: emptySets, On: &ir.Compare{Op: ir.Eq, Left: index, Right: emptyIndex}}
	return ir.Extend(padded, append(defs, ir.Def{Column: g.index, Expr: &ir.Coalesce{Args: []ir.Expr{index, emptyIndex}}})...)
}
