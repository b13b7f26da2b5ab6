// Package opt rewrites a query's logical plan into one that has no subqueries,
// does less work, and names the order and sides of its joins.
package opt

import "github.com/rddc/rddc/ir"

// A rule rewrites a whole query and keeps its meaning.
type rule struct {
	name  string
	apply func(*ir.Query)
}

// rules run once each, in this order.
var rules = []rule{
	{"join subqueries", eachPlan(joinSubqueries)},
	{"inline shared plans", inlineShared},
	{"simplify", eachPlan(simplifyPlan)},
	{"decorrelate", eachPlan(decorrelate)},
	{"relax joins", eachPlan(relaxJoins)},
	{"split distinct aggregates", eachPlan(splitDistinct)},
	{"connect joins", eachPlan(connectJoins)},
	{"push filters", eachPlan(pushFilters)},
	{"narrow shared plans", narrowShared},
	// Before any rule that looks at statistics, so that they cannot change the
	// types in a generated API.
	{"find nullable outputs", findNullableOutputs},
	{"merge asof joins", eachPlan(mergeAsOf)},
	{"recompute shared plans", recomputeShared},
	{"share aggregate work", eachPlan(shareAggregateWork)},
	{"prune columns", pruneColumns},
	{"scan parts", scanParts},
	{"limit windows", eachPlan(limitWindows)},
	{"join totals", joinTotals},
	{"limit recursions", eachPlan(limitRecursions)},
	{"deduplicate probed rows", eachPlan(deduplicateProbed)},
	{"order joins", orderJoins},
	{"join late", eachPlan(joinLate)},
	{"aggregate early", eachPlan(aggregateEarly)},
	{"share repeats", shareRepeats},
	{"leave joins open", eachPlan(leaveJoinsOpen)},
	{"hoist invariants", eachPlan(hoistInvariants)}, // these three need the sides of joins fixed
	{"search ranges", eachPlan(searchRanges)},
	{"number names", eachPlan(numberNames)},
}

// Optimise rewrites q in place. If trace is not nil it is called after each rule.
func Optimise(q *ir.Query, trace func(rule string)) {
	for _, r := range rules {
		r.apply(q)
		if trace != nil {
			trace(r.name)
		}
	}
}

// eachPlan applies rewrite to each shared plan of a query and then to its own.
func eachPlan(rewrite func(ir.Plan, *ir.Columns) ir.Plan) func(*ir.Query) {
	return func(q *ir.Query) {
		for _, shared := range ir.SharedPlans(q.Plan) {
			shared.Plan = rewrite(shared.Plan, q.Columns)
		}
		q.Plan = rewrite(q.Plan, q.Columns)
	}
}

func findNullableOutputs(q *ir.Query) {
	notNull := ir.Nullability{}.NotNull(q.Plan)
	for i := range q.Outputs {
		q.Outputs[i].Nullable = !notNull.Has(q.Outputs[i].Column)
	}
}

// partition splits terms into those that pass the test and the rest, in order.
func partition(terms []ir.Expr, test func(ir.Expr) bool) (pass, rest []ir.Expr) {
	for _, term := range terms {
		if test(term) {
			pass = append(pass, term)
		} else {
			rest = append(rest, term)
		}
	}
	return pass, rest
}

// within returns a test for expressions that use only the given columns.
func within(columns ir.ColumnSet) func(ir.Expr) bool {
	return func(e ir.Expr) bool { return ir.Uses(e).Within(columns) }
}

// touches returns a test for expressions that use any of the given columns.
func touches(columns ir.ColumnSet) func(ir.Expr) bool {
	return func(e ir.Expr) bool { return ir.Uses(e).Overlaps(columns) }
}

// conjoin returns the flat conjunction of the expressions.
func conjoin(exprs ...ir.Expr) ir.Expr { return ir.AllOf(ir.Conjuncts(&ir.And{Terms: exprs})...) }
