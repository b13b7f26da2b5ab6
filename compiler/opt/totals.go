package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// The totals of this many partitions make a join table that stays in the cache.
const fewPartitions = 1 << 18

// joinTotals spares a window its sort if it only has aggregates of whole partitions, and
// those are few and large.
//
//	window for each k: s := sum(x)  →  inner join on k IS NOT DISTINCT FROM k'
//	  input                              input
//	                                     aggregate by k': s := sum(x') (input')
func joinTotals(q *ir.Query) {
	e, changed := newEstimator(), false
	eachPlan(func(plan ir.Plan, columns *ir.Columns) ir.Plan {
		return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
			w, ok := p.(*ir.Window)
			if !ok || !onlyTotals(w) || !ir.Free(w).Empty() {
				return p
			}
			rows, partitions := e.rows(w.Input), 1.0
			for _, key := range w.Keys {
				partitions *= e.columns[key.Column].Distinct
			}
			if rows < negligibleRows || partitions > min(fewPartitions, rows/8) {
				return p
			}
			changed = true
			return withTotals(w, columns)
		})
	})(q)
	if changed {
		pruneColumns(q)
	}
}

func onlyTotals(w *ir.Window) bool {
	return w.Per == len(w.Keys) && !slices.ContainsFunc(w.Calls, func(c ir.WindowCall) bool {
		return c.Kind != ir.Aggregated || !c.Frame.Equal(ir.Frame{})
	})
}

func withTotals(w *ir.Window, columns *ir.Columns) ir.Plan {
	input := w.Input
	source, cached := rereads(input)
	if _, stored := source.(*ir.Ref); !cached && !stored {
		input = share("rows", input, columns)
	}
	renamed := map[*ir.Column]*ir.Column{}
	totals := &ir.Aggregate{Input: ir.Clone(input, columns, renamed)}
	var keys []*ir.Column
	for _, key := range ir.KeyColumns(w.Keys) {
		if !slices.Contains(keys, key) {
			keys, totals.Keys = append(keys, key), append(totals.Keys, renamed[key])
		}
	}
	var reads []ir.Def
	for _, call := range w.Calls {
		agg := call.MapExprs(func(e ir.Expr) ir.Expr { return ir.Substitute(e, renamed) }).Agg
		if call.Read != nil {
			agg.Column = columns.New("gathered", ir.Varchar)
			reads = append(reads, ir.Def{Column: call.Column, Expr: call.Reading(agg.Column)})
		}
		totals.Aggs = append(totals.Aggs, agg)
	}
	right := ir.Extend(splitDistinct(totals, columns), reads...)
	return relaxJoins(&ir.Join{Kind: ir.Inner, Left: input, Right: right, On: allSame(keys, totals.Keys)}, columns)
}
