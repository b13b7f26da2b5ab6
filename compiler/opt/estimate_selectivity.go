package opt

import (
	"cmp"
	"math"

	"github.com/rddc/rddc/ir"
)

// The share of rows that a predicate is taken to keep when statistics do not say.
const (
	guessedEquality = 0.05
	guessedRange    = 0.3
	guessedCall     = 0.1 // LIKE and its kind
)

// selectivity estimates the share of rows for which the predicate is true.
func (e *estimator) selectivity(predicate ir.Expr) float64 {
	switch p := predicate.(type) {
	case *ir.Const:
		if p.Value == true {
			return 1
		}
		return 0
	case *ir.And:
		return e.conjunction(p.Terms)
	case *ir.Or:
		miss := 1.0
		for _, term := range p.Terms {
			miss = float64(miss * (1 - e.selectivity(term)))
		}
		return 1 - miss
	case *ir.Not:
		return e.complement(func() float64 { return e.selectivity(p.X) })
	case *ir.IsNull:
		return max(e.stats(p.X).Nulls, 0.001)
	case *ir.In:
		return min(float64(len(p.List))*e.equality(p.X, p.List[0]), 1)
	case *ir.Compare:
		switch p.Op {
		case ir.Eq, ir.Same:
			return e.equality(p.Left, p.Right)
		case ir.Ne:
			return e.complement(func() float64 { return e.equality(p.Left, p.Right) })
		}
		if _, share, ok := e.bound(p); ok {
			return share
		}
		return e.guessShare(guessedRange)
	case *ir.Call:
		return e.guessShare(guessedCall)
	}
	return e.guessShare(0.5)
}

func (e *estimator) guessShare(likely float64) float64 { return e.guess(1e-6, likely, 1) }

// complement returns the rest of a share, which must so lean the other way.
func (e *estimator) complement(share func() float64) float64 {
	e.lean = -e.lean
	defer func() { e.lean = -e.lean }()
	return 1 - share()
}

func (e *estimator) equality(left, right ir.Expr) float64 {
	_, isColumn := left.(*ir.Column)
	if ir.Uses(right).Empty() && (!isColumn || !e.stats(left).known) || ir.CallsGo(left) || ir.CallsGo(right) {
		return e.guessShare(guessedEquality)
	}
	return keySelectivity([]keyStats{{e.stats(left), e.stats(right)}})
}

// conjunction takes terms to be independent, except bounds on one column: what
// each of those cuts off adds up. Of two lists of its values, one likely implies the other.
func (e *estimator) conjunction(terms []ir.Expr) float64 {
	selectivity := 1.0
	kept, listed := map[*ir.Column]float64{}, map[*ir.Column]float64{}
	for _, term := range terms {
		c, share, ok := e.bound(term)
		if !ok {
			share = e.selectivity(term)
			if c := comparedColumn(term); c != nil && share < 0.5 {
				before := cmp.Or(listed[c], 1)
				listed[c], share = min(before, share), min(share/before, 1)
			}
			selectivity *= share
			continue
		}
		if before, again := kept[c]; again {
			selectivity /= before
			share = max(before+share-1, min(before, share, 1/e.columns[c].Distinct))
		}
		kept[c] = share
		selectivity *= share
	}
	return selectivity
}

// bound returns the share of a column's known range that an inequality keeps.
func (e *estimator) bound(term ir.Expr) (c *ir.Column, share float64, ok bool) {
	compare, ok := term.(*ir.Compare)
	if !ok || compare.Op == ir.Eq || compare.Op == ir.Ne || compare.Op == ir.Same {
		return nil, 0, false
	}
	c, _ = compare.Left.(*ir.Column)
	limit, _ := compare.Right.(*ir.Const)
	stats := e.columns[c]
	if limit == nil || stats.Min >= stats.Max {
		return nil, 0, false
	}
	share = (number(limit) - stats.Min) / (stats.Max - stats.Min)
	if compare.Op == ir.Gt || compare.Op == ir.Ge {
		share = 1 - share
	}
	return c, min(max(share, 1/stats.Distinct), 1), !math.IsNaN(share)
}

// number returns a constant on the scale of FieldStats, or NaN if it has none.
func number(c *ir.Const) float64 {
	switch v := c.Value.(type) {
	case nil:
		return math.NaN()
	case float32:
		return float64(v)
	case float64:
		return v
	}
	if n, ok := c.Int64(); ok {
		return float64(n)
	}
	return math.NaN()
}
