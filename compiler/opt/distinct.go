package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// splitDistinct turns distinct aggregates into two levels of plain ones.
//
//	aggregate by k: count(DISTINCT x)  →  aggregate by k: count(x)
//	                                        aggregate by k, x
//
// Plain aggregates beside them are computed in both levels, if they can be. If not, or
// if the distinct ones differ in their arguments, each kind needs rows of its own. A
// cached table is then read once for each. Any other input is read once, and each row
// repeated, so that a copy shows only its own arguments.
func splitDistinct(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		aggregate, ok := p.(*ir.Aggregate)
		if !ok || !slices.ContainsFunc(aggregate.Aggs, needsDistinct) {
			return p
		}
		sets, plain := sortByArguments(aggregate.Aggs)
		repeats := len(sets) > 1 || slices.ContainsFunc(plain, needsOneGroup)
		if _, cached := rereads(aggregate.Input); cached && repeats && len(sets) <= maxRereads {
			return sideBySide(aggregate, append(sets, plain), columns)
		}
		return twoLevels(aggregate, sets, plain, repeats, columns)
	})
}

// Each reading is a stage, and costs time to compile.
const maxRereads = 8

// sortByArguments puts together the distinct aggregates that see the same values.
func sortByArguments(aggs []ir.Agg) (sets [][]ir.Agg, plain []ir.Agg) {
	for _, agg := range aggs {
		i := slices.IndexFunc(sets, func(set []ir.Agg) bool {
			return ir.Equal(set[0].Arg, agg.Arg) && ir.Equal(set[0].With, agg.With) && ir.Equal(set[0].Filter, agg.Filter)
		})
		switch {
		case !needsDistinct(agg):
			plain = append(plain, agg)
		case i < 0:
			sets = append(sets, []ir.Agg{agg})
		default:
			sets[i] = append(sets[i], agg)
		}
	}
	return sets, plain
}

// sideBySide computes each part of an aggregate over its own copy of the input, and then
// puts together the rows of each group.
func sideBySide(p *ir.Aggregate, parts [][]ir.Agg, columns *ir.Columns) ir.Plan {
	union := &ir.Union{Cols: slices.Clone(p.Keys)}
	whole := &ir.Aggregate{Input: union, Keys: p.Keys}
	var counts []ir.Def
	for _, agg := range p.Aggs {
		result := columns.Like(agg.Column)
		union.Cols, whole.Aggs = append(union.Cols, result), append(whole.Aggs, finishing(agg, ir.First, result, &counts, columns))
	}
	for _, aggs := range parts {
		if len(aggs) == 0 {
			continue
		}
		part := &ir.Aggregate{Input: p.Input, Keys: p.Keys, Aggs: aggs}
		var plan ir.Plan = part
		if needsDistinct(aggs[0]) {
			plan = twoLevels(part, [][]ir.Agg{aggs}, nil, false, columns)
		}
		renamed, padding := map[*ir.Column]*ir.Column{}, []ir.Def{}
		plan = ir.Clone(plan, columns, renamed)
		sources := slices.Clone(p.Columns())
		for i, c := range sources {
			if sources[i] = renamed[c]; sources[i] == nil {
				sources[i] = columns.Like(c)
				padding = append(padding, ir.Def{Column: sources[i], Expr: ir.Null(c.T)})
			}
		}
		union.Inputs, union.Sources = append(union.Inputs, ir.Extend(plan, padding...)), append(union.Sources, sources)
	}
	return ir.Extend(whole, counts...)
}

// finishing returns the aggregate f of partial results, which stands for agg. Since that is
// NULL over no rows, a count also needs a definition.
func finishing(agg ir.Agg, f *ir.AggFunc, partial *ir.Column, counts *[]ir.Def, columns *ir.Columns) ir.Agg {
	whole := ir.Agg{Column: agg.Column, Func: f, Arg: partial, Filter: ir.True}
	if agg.Func.Kind == ir.Counts {
		whole.Column = columns.Like(agg.Column)
		*counts = append(*counts, ir.Def{Column: agg.Column, Expr: orZero(whole.Column)})
	}
	return whole
}

// needsDistinct is false for min and its kind, which repeats do not change.
func needsDistinct(agg ir.Agg) bool {
	return agg.Func.OfSet || agg.Distinct && (agg.Func.Kind == ir.Counts || agg.Func.Kind == ir.Folds)
}

// needsOneGroup is also true of any_value, because the inner level reorders the rows.
func needsOneGroup(agg ir.Agg) bool { return agg.Func.Final() == nil || agg.Func == ir.First }

func twoLevels(p *ir.Aggregate, sets [][]ir.Agg, plain []ir.Agg, repeats bool, columns *ir.Columns) ir.Plan {
	inner := &ir.Aggregate{Input: p.Input, Keys: slices.Clone(p.Keys)}
	outer := &ir.Aggregate{Input: inner, Keys: p.Keys}
	keys := make([][]ir.Def, len(sets)) // the arguments of each set
	for i, set := range sets {
		filter := set[0].Filter
		if len(p.Keys) == 0 && len(sets) == 1 && len(plain) == 0 { // nothing needs the other rows
			inner.Input, filter = ir.Where(inner.Input, filter), ir.True
		}
		key := func(arg ir.Expr) ir.Expr {
			if arg == nil {
				return nil
			}
			def := ir.Def{Column: columns.New("distinct", arg.Type()), Expr: onlyIf(filter, arg)}
			keys[i], inner.Keys = append(keys[i], def), append(inner.Keys, def.Column)
			return def.Column
		}
		arg, with := key(set[0].Arg), key(set[0].With)
		for _, agg := range set {
			outer.Aggs = append(outer.Aggs, ir.Agg{Column: agg.Column, Func: agg.Func, Arg: arg, With: with, Filter: ir.True})
		}
	}
	var ownCopy ir.Expr // true in the copy for the plain aggregates
	if repeats {
		inner.Input, ownCopy = repeatRows(p.Input, keys, len(plain) > 0, columns)
	}
	inner.Input = ir.Extend(inner.Input, slices.Concat(keys...)...)
	var counts []ir.Def
	for _, agg := range plain {
		partial, final := agg, agg.Func.Final()
		if partial.Column, partial.Distinct = columns.Like(agg.Column), false; repeats {
			// All rows of that copy fall into one inner group, so there is only its result to pick.
			partial.Filter, final = conjoin(ownCopy, agg.Filter), ir.Max
		}
		inner.Aggs, outer.Aggs = append(inner.Aggs, partial), append(outer.Aggs, finishing(agg, final, partial.Column, &counts, columns))
	}
	return ir.Extend(outer, counts...)
}

// repeatRows gives each set a copy of the input's rows, and makes its keys NULL in the
// others. It also returns the test for the extra copy, which shows no set.
func repeatRows(input ir.Plan, sets [][]ir.Def, extra bool, columns *ir.Columns) (ir.Plan, ir.Expr) {
	copyOf := columns.New("copy", ir.BigInt)
	isCopy := func(n int) ir.Expr { return &ir.Compare{Op: ir.Eq, Left: copyOf, Right: ir.Int(int64(n))} }
	copies := &ir.Values{Cols: []*ir.Column{copyOf}}
	if extra {
		copies.Rows = append(copies.Rows, []ir.Expr{ir.Int(0)})
	}
	for i, set := range sets {
		copies.Rows = append(copies.Rows, []ir.Expr{ir.Int(int64(i + 1))})
		for j := range set {
			set[j].Expr = onlyIf(isCopy(i+1), set[j].Expr)
		}
	}
	return &ir.Join{Kind: ir.Inner, Left: input, Right: copies, On: ir.True}, isCopy(0)
}

// onlyIf returns e where the condition holds, and NULL elsewhere.
func onlyIf(condition, e ir.Expr) ir.Expr {
	if ir.IsConst(condition, true) {
		return e
	}
	return ir.If(condition, e, ir.Null(e.Type()))
}
