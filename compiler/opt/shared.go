package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// inlineShared puts a shared plan in place of its references where sharing is
// impossible, because it is correlated, or pointless, because it is read once.
func inlineShared(q *ir.Query) {
	inlineIf(q, func(shared *ir.Shared) bool { return !ir.Free(shared.Plan).Empty() })
	reads := countReads(q)
	inlineIf(q, func(shared *ir.Shared) bool { return reads[shared] == 1 })
}

func countReads(q *ir.Query) map[*ir.Shared]int {
	reads := map[*ir.Shared]int{}
	count := func(ref *ir.Ref) { reads[ref.Shared]++ }
	ir.WalkRefs(q.Plan, count)
	for _, shared := range ir.SharedPlans(q.Plan) {
		ir.WalkRefs(shared.Plan, count)
	}
	return reads
}

func inlineIf(q *ir.Query, wanted func(*ir.Shared) bool) {
	eachPlan(func(plan ir.Plan, columns *ir.Columns) ir.Plan {
		return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
			if ref, ok := p.(*ir.Ref); ok && wanted(ref.Shared) {
				return inline(ref, columns)
			}
			return p
		})
	})(q)
}

// inline returns a copy of the plan behind ref that defines ref's own columns.
func inline(ref *ir.Ref, columns *ir.Columns) ir.Plan {
	renamed := map[*ir.Column]*ir.Column{}
	var repeats []ir.Def
	for i, source := range ref.Sources {
		if first, ok := renamed[source]; ok {
			repeats = append(repeats, ir.Def{Column: ref.Cols[i], Expr: first})
		} else {
			renamed[source] = ref.Cols[i]
		}
	}
	return ir.Extend(ir.Clone(ref.Shared.Plan, columns, renamed), repeats...)
}

// share returns a reference that stands for plan and gives the same columns.
func share(name string, plan ir.Plan, columns *ir.Columns) *ir.Ref {
	shared := &ir.Shared{Name: name, Plan: ir.Clone(plan, columns, map[*ir.Column]*ir.Column{})}
	return &ir.Ref{Shared: shared, Sources: shared.Plan.Columns(), Cols: plan.Columns()}
}

// rereads returns what p only filters and projects, if it calls no Go to do so, and whether
// that is a cached table. Reading one again costs less than storing its rows.
func rereads(p ir.Plan) (source ir.Plan, cached bool) {
	switch p := p.(type) {
	case *ir.Scan:
		return p, p.Table.Cached
	case *ir.Filter, *ir.Project:
		if !slices.ContainsFunc(ir.Exprs(p), ir.CallsGo) {
			return rereads(ir.Inputs(p)[0])
		}
	}
	return p, false
}
