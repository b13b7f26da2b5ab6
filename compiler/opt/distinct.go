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
// if the distinct ones differ in their arguments, each row is first repeated once for
// each, and a copy shows only its own arguments. The input is then still read once.
func splitDistinct(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		if aggregate, ok := p.(*ir.Aggregate); ok && slices.ContainsFunc(aggregate.Aggs, needsDistinct) {
			return twoLevels(aggregate, columns)
		}
		return p
	})
}

// needsDistinct is false for min and its kind, which repeats do not change.
func needsDistinct(agg ir.Agg) bool {
	return agg.Func.OfSet || agg.Distinct && (agg.Func.Kind == ir.Counts || agg.Func.Kind == ir.Folds)
}

// needsOneGroup is also true of any_value, because the inner level reorders the rows.
func needsOneGroup(agg ir.Agg) bool { return agg.Func.Final() == nil || agg.Func == ir.First }

// A distinctSet is the arguments of some distinct aggregates, as keys of the inner level.
type distinctSet []ir.Def

func (set distinctSet) has(args []ir.Expr) bool {
	return slices.EqualFunc(set, args, func(def ir.Def, arg ir.Expr) bool { return ir.Equal(def.Expr, arg) })
}

func twoLevels(p *ir.Aggregate, columns *ir.Columns) ir.Plan {
	inner := &ir.Aggregate{Input: p.Input, Keys: slices.Clone(p.Keys)}
	outer := &ir.Aggregate{Input: inner, Keys: p.Keys}
	var sets []distinctSet
	var plain []ir.Agg
	for _, agg := range p.Aggs {
		if !needsDistinct(agg) {
			plain = append(plain, agg)
			continue
		}
		args := []ir.Expr{onlyIf(agg.Filter, agg.Arg)}
		if agg.With != nil {
			args = append(args, onlyIf(agg.Filter, agg.With))
		}
		i := slices.IndexFunc(sets, func(set distinctSet) bool { return set.has(args) })
		if i < 0 {
			i, sets = len(sets), append(sets, nil)
			for _, arg := range args {
				def := ir.Def{Column: columns.New("distinct", arg.Type()), Expr: arg}
				sets[i], inner.Keys = append(sets[i], def), append(inner.Keys, def.Column)
			}
		}
		once := ir.Agg{Column: agg.Column, Func: agg.Func, Arg: sets[i][0].Column, Filter: ir.True}
		if agg.With != nil {
			once.With = sets[i][1].Column
		}
		outer.Aggs = append(outer.Aggs, once)
	}
	var ownCopy ir.Expr // true in the copy for the plain aggregates, if there are copies
	if len(sets) > 1 || slices.ContainsFunc(plain, needsOneGroup) {
		inner.Input, ownCopy = repeatRows(p.Input, sets, len(plain) > 0, columns)
	}
	inner.Input = ir.Extend(inner.Input, slices.Concat(sets...)...)
	var counts []ir.Def
	for _, agg := range plain {
		partial := agg
		partial.Column, partial.Distinct = columns.Like(agg.Column), false
		whole := ir.Agg{Column: agg.Column, Func: agg.Func.Final(), Arg: partial.Column, Filter: ir.True}
		if ownCopy != nil { // all of whose rows fall into one inner group, so there is only its result to pick
			partial.Filter, whole.Func = conjoin(ownCopy, agg.Filter), ir.Max
		}
		if agg.Func.Kind == ir.Counts {
			whole.Column = columns.Like(agg.Column)
			counts = append(counts, ir.Def{Column: agg.Column, Expr: orZero(whole.Column)})
		}
		inner.Aggs, outer.Aggs = append(inner.Aggs, partial), append(outer.Aggs, whole)
	}
	return ir.Extend(outer, counts...)
}

// repeatRows gives each set a copy of the input's rows, and makes its keys NULL in the
// others. It also returns the test for the extra copy, which shows no set.
func repeatRows(input ir.Plan, sets []distinctSet, extra bool, columns *ir.Columns) (ir.Plan, ir.Expr) {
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
