package opt

import (
	"math"

	"github.com/rddc/rddc/ir"
)

// The size of a table without statistics.
const guessedRows = 1e6

// An estimator guesses how many rows a plan gives.
//
// Its arithmetic converts each product to float64 before adding, which forbids
// fused multiply-add: plans must not differ between machines.
type estimator struct {
	plans   map[ir.Plan]float64
	columns map[*ir.Column]columnStats
	lean    lean
}

// A lean says which way an estimator errs where it can only guess.
type lean int

const toFewest, toMost lean = -1, 1

// guess returns the likely value, or one of the extremes.
func (e *estimator) guess(least, likely, most float64) float64 {
	return [...]float64{least, likely, most}[e.lean-toFewest]
}

// columnStats describe a column where it is defined. Filters on other columns are
// taken to pick rows at random.
type columnStats struct {
	ir.FieldStats
	known      bool    // whether Distinct is more than a guess
	origin     ir.Plan // the operator that defines the column
	originRows float64

	cut     float64 // the share of its values that filters on this very column drop
	dropped float64 // the rows of origin that the filter right above it drops
}

func newEstimator() *estimator {
	return &estimator{plans: map[ir.Plan]float64{}, columns: map[*ir.Column]columnStats{}}
}

// rows estimates the size of p, which is at least 1, and learns p's columns.
func (e *estimator) rows(p ir.Plan) float64 {
	rows, ok := e.plans[p]
	if ok {
		return rows
	}
	rows = clampRows(e.derive(p))
	e.plans[p] = rows
	if filter, ok := p.(*ir.Filter); ok {
		e.learn(filter, rows)
	}
	for i, c := range ir.Defines(p) {
		stats := e.defined(p, i)
		if !stats.known {
			stats.Distinct = rows
		}
		if stats.origin == nil {
			stats.origin, stats.originRows = p, rows
		}
		e.columns[c] = stats
	}
	return rows
}

func clampRows(rows float64) float64 { return min(max(rows, 1), 1e100) }

func (e *estimator) derive(p ir.Plan) float64 {
	var inputs float64
	for _, input := range ir.Inputs(p) {
		inputs += e.rows(input)
	}
	switch p := p.(type) {
	case *ir.Scan:
		if stats := p.Table.Stats(); stats != nil {
			return stats.Rows
		}
		return e.guess(1, guessedRows, 1e9)
	case *ir.Values:
		return float64(len(p.Rows))
	case *ir.Ref:
		return e.rows(p.Shared.Plan)
	case *ir.Frontier:
		return guessedFrontier
	case *ir.Recursion:
		return inputs * guessedRounds
	case *ir.Filter:
		return inputs * e.selectivity(p.Predicate)
	case *ir.Join:
		return e.joinEffect(p).rows(e.rows(p.Left))
	case *ir.Aggregate:
		return distinctAmong(inputs, e.combinations(p.Keys))
	case *ir.Repeat:
		if times, ok := p.Times.(*ir.Const); ok {
			return inputs * number(times)
		}
	case *ir.Order:
		if limit, ok := p.Limit.(*ir.Const); ok && p.Per == 0 && limit.Value != nil {
			return min(inputs, number(limit))
		}
	}
	return inputs
}

// distinctAmong approximates the distinct values among rows drawn from a domain.
func distinctAmong(rows, domain float64) float64 {
	return math.Round(rows / math.Sqrt(1+float64(rows/domain*(rows/domain))))
}

// defined returns what is known of the i-th column that p defines.
func (e *estimator) defined(p ir.Plan, i int) columnStats {
	switch p := p.(type) {
	case *ir.Scan:
		if stats := p.Table.Stats(); stats != nil && p.Fields[i] < len(stats.Fields) && stats.Fields[p.Fields[i]].Distinct > 0 {
			return columnStats{FieldStats: stats.Fields[p.Fields[i]], known: true}
		}
	case *ir.Ref:
		return e.columns[p.Sources[i]].passedOn()
	case *ir.Union:
		return e.combined(p, i)
	case *ir.Project:
		return e.stats(p.Defs[i].Expr)
	}
	return columnStats{}
}

// stats describes an expression by the most varied column that it uses.
func (e *estimator) stats(expr ir.Expr) columnStats {
	if c, ok := expr.(*ir.Column); ok {
		return e.columns[c]
	}
	best := columnStats{FieldStats: ir.FieldStats{Distinct: 1}, known: true}
	for _, operand := range ir.Operands(expr) {
		if stats := e.stats(operand); stats.Distinct >= best.Distinct {
			best = stats
		}
	}
	best.Min, best.Max = 0, 0
	return best
}

// A joinEffect is what a join does to the number of its left rows.
type joinEffect struct {
	kind    ir.JoinKind
	keyed   bool    // whether an equality spares it from trying every pair
	right   float64 // rows of the right input
	fanOut  float64 // matches for each left row
	matched float64 // the share of left rows that have any
}

func (e *estimator) joinEffect(join *ir.Join) joinEffect {
	effect := joinEffect{kind: join.Kind, right: e.rows(join.Right)}
	var keys []keyStats
	var residual []ir.Expr
	left, right := ir.Gives(join.Left), ir.Gives(join.Right)
	terms := ir.Conjuncts(join.On)
	if join.Kind == ir.Mark {
		terms = append(terms, join.Test)
	}
	for _, term := range terms {
		if equality, ok := ir.SplitEquality(term, left, right); ok {
			keys = append(keys, keyStats{e.stats(equality.Left), e.stats(equality.Right)})
		} else {
			residual = append(residual, term)
		}
	}
	effect.keyed = len(keys) > 0
	effect.fanOut = effect.right * keySelectivity(keys) * e.selectivity(ir.AllOf(residual...))
	effect.matched = effect.fanOut / math.Sqrt(1+float64(effect.fanOut*effect.fanOut))
	return effect
}

func (j joinEffect) rows(left float64) float64 {
	switch j.kind {
	case ir.Inner:
		return left * j.fanOut
	case ir.Left:
		return left * max(j.fanOut, 1)
	case ir.Full:
		return max(left*max(j.fanOut, 1), j.right)
	case ir.Semi:
		return left * j.matched
	case ir.Anti:
		return left * max(1-j.matched, 0.1)
	}
	return left
}

// keyStats are the two sides of a join's equality.
type keyStats struct{ left, right columnStats }

// keySelectivity is the share of pairs that agree on all keys. Several keys between
// the same two tables are taken for one composite key of the smaller table.
func keySelectivity(keys []keyStats) float64 {
	selectivity := 1.0
	for len(keys) > 0 {
		first, others := keys[0], keys[:0:0]
		product, widest := 1.0, 1.0
		for _, key := range keys {
			if key.left.origin != first.left.origin || key.right.origin != first.right.origin {
				others = append(others, key)
				continue
			}
			domain := key.domain()
			product, widest = product*domain, max(widest, domain)
		}
		selectivity /= max(widest, min(product, first.left.originRows, first.right.originRows))
		keys = others
	}
	return selectivity
}
