package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// narrowShared keeps a shared plan from making rows that all of its readers drop.
//
//	filter year = 1 (read x), filter year = 2 (read x)  →  the same, over x := filter year = 1 OR year = 2 (…)
func narrowShared(q *ir.Query) {
	filters := map[*ir.Shared][]map[*ir.Column][]ir.Expr{} // each reader's terms on each source
	var visit func(p ir.Plan, terms []ir.Expr)
	visit = func(p ir.Plan, terms []ir.Expr) {
		switch p := p.(type) {
		case *ir.Filter:
			visit(p.Input, ir.Conjuncts(p.Predicate))
		case *ir.Ref:
			filters[p.Shared] = append(filters[p.Shared], termsBySource(p, terms))
		default:
			for _, input := range ir.Inputs(p) {
				visit(input, nil)
			}
		}
	}
	visit(q.Plan, nil)
	for _, shared := range slices.Backward(ir.SharedPlans(q.Plan)) { // readers first
		var wanted []ir.Expr
		for _, c := range shared.Plan.Columns() {
			var branches []ir.Expr
			for _, terms := range filters[shared] {
				branches = append(branches, allOf(terms[c]))
			}
			wanted = append(wanted, ir.Conjuncts(anyOf(branches))...)
		}
		if len(wanted) > 0 {
			shared.Plan = pushFilters(ir.Where(shared.Plan, wanted...), q.Columns)
		}
		visit(shared.Plan, nil)
	}
}

// termsBySource restates the terms that test one column of ref in the shared plan's columns.
func termsBySource(ref *ir.Ref, terms []ir.Expr) map[*ir.Column][]ir.Expr {
	bySource := map[*ir.Column][]ir.Expr{}
	for _, term := range terms {
		if i := slices.Index(ref.Cols, comparedColumn(term)); i >= 0 {
			source := ref.Sources[i]
			bySource[source] = append(bySource[source], ir.Substitute(term, map[*ir.Column]*ir.Column{ref.Cols[i]: source}))
		}
	}
	return bySource
}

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
