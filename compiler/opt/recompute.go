package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

const (
	// Each copy of a plan takes time to compile.
	maxCopies = 4
	// Storing a row and reading it back costs as much as scanning this many.
	cachedScansPerStored = 2
	fileScansPerStored   = 0.25
)

// recomputeShared gives each reader a copy of a shared plan that only streams, and has many
// rows for those that it scans. Each copy then takes its own reader's filters and sieves.
func recomputeShared(q *ir.Query) {
	reads, e, changed := countReads(q), newEstimator(), false
	inlineIf(q, func(shared *ir.Shared) bool {
		scanning, streams := 0.0, true
		ir.WalkPlan(shared.Plan, func(p ir.Plan) {
			switch p := p.(type) {
			case *ir.Filter, *ir.Project, *ir.Join, *ir.Union:
				streams = streams && !slices.ContainsFunc(ir.Exprs(p), func(x ir.Expr) bool { return !repeatable(x) })
			case *ir.Scan:
				if streams = streams && p.Table.Stats() != nil; p.Table.Cached {
					scanning += e.rows(p) / cachedScansPerStored
				} else {
					scanning += e.rows(p) / fileScansPerStored
				}
			default:
				streams = false
			}
		})
		copied := reads[shared] == 1 || streams && reads[shared] <= maxCopies && e.rows(shared.Plan) > max(scanning, negligibleRows)
		changed = changed || copied
		return copied
	})
	if changed {
		eachPlan(pushFilters)(q)
	}
}

// repeatable reports whether x is cheap, and gives the same each time.
func repeatable(x ir.Expr) bool {
	cheap := true
	ir.Walk(x, func(x ir.Expr) {
		if call, ok := x.(*ir.Call); ok {
			cheap = cheap && len(call.Args) > 0 && call.Func.Closure == nil && call.Func.Prepare == nil && !call.Func.Buffered
		}
	})
	return cheap
}
