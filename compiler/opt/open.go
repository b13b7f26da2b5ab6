package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

const (
	// Indexing this many rows costs too little to matter.
	negligibleRows = 1 << 17
	// An indexed row costs about as much as this many scanned ones.
	scansPerIndexed = 16
	// A side with more rows may have to be partitioned.
	largeSide = 1 << 23
)

// leaveJoinsOpen lets the runtime plan each join whose indexed side may turn out large,
// and much larger than the other. That happens where an estimate rests on a guess, such
// as what a Go function keeps. The other joins stay fused, which is faster.
func leaveJoinsOpen(plan ir.Plan, _ *ir.Columns) ir.Plan {
	least, most := newEstimator(), newEstimator()
	least.lean, most.lean = toFewest, toMost
	var scanned func(ir.Plan) float64
	scanned = func(p ir.Plan) (rows float64) {
		if _, ok := p.(*ir.Scan); ok {
			return least.rows(p)
		}
		for _, input := range ir.Inputs(p) {
			rows += scanned(input)
		}
		return rows
	}
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		join, ok := p.(*ir.Join)
		if !ok || !mayBeOpen(join) {
			return p
		}
		streamed, stored := join.Left, join.Right
		if join.BuildLeft {
			streamed, stored = stored, streamed
		}
		most.rows(streamed)
		harmless := max(negligibleRows, 2*least.rows(streamed), scanned(streamed)/scansPerIndexed)
		if most.rows(stored) <= min(harmless, largeSide) || !most.joinEffect(join).keyed {
			return p
		}
		open := *join
		open.Open = &ir.Open{AtLeast: int(min(least.rows(streamed), 1<<30))}
		return &open
	})
}

// mayBeOpen is false for the joins that the runtime cannot plan. Those that are not inner
// test their condition outside any stage, where nothing is prepared and no text is kept.
func mayBeOpen(join *ir.Join) bool {
	if join.Kind != ir.Left && join.Kind != ir.Semi && join.Kind != ir.Anti {
		return join.Kind == ir.Inner
	}
	simple := true
	for _, term := range ir.Conjuncts(join.On) {
		if _, isKey := ir.SplitEquality(term, ir.Gives(join.Left), ir.Gives(join.Right)); !isKey {
			ir.Walk(term, func(e ir.Expr) {
				switch e.(type) {
				case *ir.Call, *ir.Cast:
					simple = simple && !slices.ContainsFunc(append(ir.Operands(e), e), func(x ir.Expr) bool { return x.Type().Layout() == value.Strings })
				}
			})
			simple = simple && !ir.CallsGo(term)
		}
	}
	return simple
}
