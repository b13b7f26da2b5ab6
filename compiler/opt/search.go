package opt

import "github.com/rddc/rddc/ir"

// Trying this many rows for a key costs no more than searching them.
const fewPerKey = 16

// searchRanges marks the joins with an inequality whose equalities may leave many rows to try.
func searchRanges(plan ir.Plan, _ *ir.Columns) ir.Plan {
	e := newEstimator()
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		original, ok := p.(*ir.Join)
		if !ok {
			return p
		}
		flipped := *original
		if flipped.BuildLeft {
			flipped.Left, flipped.Right = flipped.Right, flipped.Left
		}
		stored, keys := flipped.Right, equatedColumns(&flipped)
		if ir.FindSearch(ir.Conjuncts(flipped.On), ir.Gives(stored), ir.Gives(flipped.Left)) == nil || uniqueBy(stored, keys) {
			return p
		}
		rows := e.rows(stored)
		for _, key := range keys.Select(stored.Columns()) {
			if stats := e.columns[key]; stats.known && rows/stats.Distinct <= fewPerKey {
				return p
			}
		}
		join := *original
		join.Searches, join.Open = true, nil
		return &join
	})
}
