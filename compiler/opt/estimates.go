package opt

import "github.com/rddc/rddc/ir"

// Estimates returns the function that guesses how many rows an operator of an optimised
// query gives, as the rules did.
func Estimates(q *ir.Query) func(ir.Plan) float64 {
	e := newEstimator()
	e.rows(q.Plan) // from the bottom up, since a filter changes what is known above it
	return e.rows
}
