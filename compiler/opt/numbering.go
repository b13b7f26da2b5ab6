package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

const (
	// Numbering a table's row costs about as much as is saved on this many joined ones.
	joinedPerNumbered = 7
	// With fewer joined rows, the stage is not worth more code.
	minNumberedRows = 1 << 14
)

// numberNames chooses the joins whose indexed side gives texts to group by, and has far
// fewer rows than are grouped. Its rows are then numbered by those texts, and the aggregate
// hashes, compares and shuffles one small number for them all.
func numberNames(plan ir.Plan, _ *ir.Columns) ir.Plan {
	e := newEstimator()
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		aggregate, ok := p.(*ir.Aggregate)
		if !ok || !slices.ContainsFunc(aggregate.Keys, isName) || e.rows(aggregate.Input) < minNumberedRows {
			return p
		}
		keys, grouped := ir.SetOf(aggregate.Keys...), e.rows(aggregate.Input)
		var choose func(ir.Plan) ir.Plan
		choose = func(p ir.Plan) ir.Plan {
			switch p := p.(type) {
			case *ir.Filter, *ir.Project, *ir.Repeat:
				return ir.MapInputs(p, choose)
			case *ir.Join:
				if p.Open == nil && !p.BuildLeft && p.Kind != ir.Full {
					join := *p
					join.Left = choose(p.Left)
					join.Numbers = p.Numbers || p.Kind == ir.Inner && slices.ContainsFunc(keys.Select(p.Right.Columns()), isName) &&
						joinedPerNumbered*e.rows(p.Right) <= grouped
					return &join
				}
			}
			return p
		}
		if inner, ok := aggregate.Input.(*ir.Aggregate); ok { // as for count(DISTINCT x): one number serves both
			grouped += e.rows(inner.Input)
			return ir.MapInputs(aggregate, func(ir.Plan) ir.Plan { return ir.MapInputs(inner, choose) })
		}
		return ir.MapInputs(aggregate, choose)
	})
}

func isName(c *ir.Column) bool { return isText(c) && !ir.HasTwins(c) }
