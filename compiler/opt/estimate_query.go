package opt

import "github.com/rddc/rddc/ir"

// ResultStats estimates the result of an optimised query, as if it were a table.
func ResultStats(q *ir.Query) *ir.TableStats {
	e := newEstimator()
	stats := &ir.TableStats{Rows: e.rows(q.Plan)}
	for _, output := range q.Outputs {
		var field ir.FieldStats
		if column := e.stats(output.Column); column.known {
			field = column.FieldStats
			field.Distinct = distinctAmong(stats.Rows, field.Distinct)
			if uniqueBy(q.Plan, ir.SetOf(output.Column)) {
				field.Distinct = stats.Rows
			}
		}
		stats.Fields = append(stats.Fields, field)
	}
	return stats
}

// Estimates returns the function that guesses how many rows an operator of an optimised
// query gives, as the rules did.
func Estimates(q *ir.Query) func(ir.Plan) float64 {
	e := newEstimator()
	e.rows(q.Plan) // from the bottom up, since a filter changes what is known above it
	return e.rows
}
