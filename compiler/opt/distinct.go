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
// With several arguments, or plain aggregates beside them, each row is first
// repeated once for each, and a copy shows only its own argument. The input is
// then still read once.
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
	return agg.Distinct && (agg.Func.Kind == ir.Counts || agg.Func.Kind == ir.Folds)
}

func twoLevels(p *ir.Aggregate, columns *ir.Columns) ir.Plan {
	copyOf := columns.New("copy", ir.BigInt)
	isCopy := func(n int) ir.Expr { return &ir.Compare{Op: ir.Eq, Left: copyOf, Right: ir.Int(int64(n))} }
	inner := &ir.Aggregate{Input: p.Input, Keys: slices.Clone(p.Keys)}
	outer := &ir.Aggregate{Input: inner, Keys: p.Keys}
	var args, counts []ir.Def
	for _, agg := range p.Aggs {
		if needsDistinct(agg) {
			arg := onlyIf(agg.Filter, agg.Arg)
			i := slices.IndexFunc(args, func(def ir.Def) bool { return ir.Equal(def.Expr, arg) })
			if i < 0 {
				i, args = len(args), append(args, ir.Def{Column: columns.New("distinct", arg.Type()), Expr: arg})
				inner.Keys = append(inner.Keys, args[i].Column)
			}
			outer.Aggs = append(outer.Aggs, ir.Agg{Column: agg.Column, Func: agg.Func, Arg: args[i].Column, Filter: ir.True})
			continue
		}
		// Copy 0 shows no argument, so all of its rows fall into one inner group,
		// whose result the outer level only has to pick.
		partial := agg
		partial.Column, partial.Filter = columns.Like(agg.Column), conjoin(isCopy(0), agg.Filter)
		inner.Aggs = append(inner.Aggs, partial)
		pick := ir.Agg{Column: agg.Column, Func: ir.Max, Arg: partial.Column, Filter: ir.True}
		if agg.Func.Kind == ir.Counts {
			pick.Column = columns.Like(agg.Column)
			counts = append(counts, ir.Def{Column: agg.Column, Expr: orZero(pick.Column)})
		}
		outer.Aggs = append(outer.Aggs, pick)
	}
	if len(args)+len(inner.Aggs) > 1 {
		copies := &ir.Values{Cols: []*ir.Column{copyOf}}
		if len(inner.Aggs) > 0 {
			copies.Rows = append(copies.Rows, []ir.Expr{ir.Int(0)})
		}
		for i := range args {
			copies.Rows = append(copies.Rows, []ir.Expr{ir.Int(int64(i + 1))})
			args[i].Expr = onlyIf(isCopy(i+1), args[i].Expr)
		}
		inner.Input = &ir.Join{Kind: ir.Inner, Left: p.Input, Right: copies, On: ir.True}
	}
	inner.Input = ir.Extend(inner.Input, args...)
	return ir.Extend(outer, counts...)
}

// onlyIf returns e where the condition holds, and NULL elsewhere.
func onlyIf(condition, e ir.Expr) ir.Expr {
	if ir.IsConst(condition, true) {
		return e
	}
	return ir.If(condition, e, ir.Null(e.Type()))
}
