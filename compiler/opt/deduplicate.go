package opt

import "github.com/rddc/rddc/ir"

// deduplicateProbed has a join that only asks whether a match exists look at each value once,
// where values repeat many times and are dear to compare.
//
//	semi join on a = x AND b = y (l, r)  →  semi join on a = x AND b = y (l, aggregate by x, y (r))
func deduplicateProbed(plan ir.Plan, _ *ir.Columns) ir.Plan {
	e := newEstimator()
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		original, ok := p.(*ir.Join)
		if !ok || original.Kind.KeepsRight() {
			return p
		}
		join := *original
		values := &ir.Aggregate{Input: join.Right, Keys: ir.Uses(join.On, join.Test).Select(join.Right.Columns())}
		if words(values.Keys) < 2 || e.rows(join.Right) < negligibleRows || e.rows(values) > e.rows(join.Right)*eagerShare*eagerShare {
			return p
		}
		if tellsTwinsApart(values.Keys, join.On) || join.Test != nil && tellsTwinsApart(values.Keys, join.Test) {
			return p
		}
		join.Right = values
		return &join
	})
}
