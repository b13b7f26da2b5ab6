package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// onGroupKeys reports whether a term keeps or drops whole groups of the keys.
func onGroupKeys(term ir.Expr, keys []ir.SortKey) bool {
	uses, columns := ir.Uses(term), ir.KeyColumns(keys)
	return !uses.Empty() && uses.Within(ir.SetOf(columns...)) && !tellsTwinsApart(columns, term)
}

// limitWindows tells a window that only ranks how many rows of a partition a filter keeps.
// Each task can then drop the others before the shuffle.
//
//	filter n <= 3 (window: n := row_number())  →  filter n <= 3 (window, top 3: n := row_number())
func limitWindows(plan ir.Plan, _ *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		filter, ok := p.(*ir.Filter)
		if !ok {
			return p
		}
		original, ok := filter.Input.(*ir.Window)
		if !ok || slices.ContainsFunc(original.Calls, func(c ir.WindowCall) bool { return c.Kind > ir.DenseRank }) {
			return p
		}
		window := *original
		for _, term := range ir.Conjuncts(filter.Predicate) {
			if top := topOf(term, window.Calls); top != nil {
				window.Top = top
			}
		}
		if window.Top != nil && window.Per == 0 && len(window.Calls) == 1 && window.Calls[0].Kind == ir.RowNumber {
			window.Input, window.Top = &ir.Order{Input: window.Input, Keys: window.Keys, Limit: window.Top}, nil
		}
		return &ir.Filter{Input: &window, Predicate: filter.Predicate}
	})
}

// topOf returns the highest rank that a term lets pass, or nil.
func topOf(term ir.Expr, calls []ir.WindowCall) ir.Expr {
	c, ok := term.(*ir.Compare)
	if !ok || c.Op != ir.Eq && c.Op != ir.Lt && c.Op != ir.Le {
		return nil
	}
	i := slices.IndexFunc(calls, func(call ir.WindowCall) bool { return c.Left == ir.Expr(call.Column) })
	if i < 0 || !ir.Uses(c.Right).Empty() || !ir.Total(c.Right) || calls[i].Kind == ir.DenseRank && !ir.IsConst(c.Right, int64(1)) {
		return nil
	}
	return simplify(ir.If(&ir.Compare{Op: ir.Gt, Left: c.Right, Right: ir.Int(0)}, c.Right, ir.Int(1)))
}
