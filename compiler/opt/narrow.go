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
