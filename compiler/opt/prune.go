package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// pruneColumns removes the columns that nothing uses, and the work behind them.
func pruneColumns(q *ir.Query) {
	all := ir.SharedPlans(q.Plan)
	wanted := pruner{}
	q.Plan = wanted.prune(q.Plan, q.OutputColumns())
	for _, shared := range slices.Backward(all) { // readers first
		shared.Plan = wanted.prune(shared.Plan, wanted[shared])
	}
}

// A pruner collects the columns that the readers of each shared plan want.
type pruner map[*ir.Shared]ir.ColumnSet

func (wanted pruner) prune(p ir.Plan, needed ir.ColumnSet) ir.Plan {
	switch op := p.(type) {
	case *ir.Scan:
		if repeating := op.Repeating(); repeating != nil && !needed.Overlaps(ir.SetOf(repeating...)) {
			needed = needed.Union(ir.SetOf(repeating[0])) // the number of rows depends on it
		}
		return &ir.Scan{Table: op.Table, Cols: needed.Select(op.Cols), Fields: beside(op.Cols, needed, op.Fields)}
	case *ir.Ref:
		ref := &ir.Ref{Shared: op.Shared, Cols: needed.Select(op.Cols), Sources: beside(op.Cols, needed, op.Sources)}
		wanted[op.Shared] = wanted[op.Shared].Union(ir.SetOf(ref.Sources...))
		return ref
	case *ir.Values:
		values := &ir.Values{Cols: needed.Select(op.Cols)}
		for _, row := range op.Rows {
			values.Rows = append(values.Rows, beside(op.Cols, needed, row))
		}
		return values
	case *ir.Union:
		union := &ir.Union{Inputs: op.Inputs, Cols: needed.Select(op.Cols)}
		for _, sources := range op.Sources {
			union.Sources = append(union.Sources, beside(op.Cols, needed, sources))
		}
		p = union
	case *ir.Project:
		defs := beside(ir.Defines(op), needed, op.Defs)
		if len(defs) == 0 {
			return wanted.prune(op.Input, needed)
		}
		p = &ir.Project{Input: op.Input, Defs: defs}
	case *ir.Aggregate:
		aggs := beside(ir.Defines(op), needed, op.Aggs)
		if len(op.Keys)+len(aggs) == 0 {
			return ir.OneRow()
		}
		p = &ir.Aggregate{Input: op.Input, Keys: op.Keys, Aggs: aggs}
	case *ir.Window:
		window := *op
		if window.Calls = beside(ir.Defines(op), needed, op.Calls); len(window.Calls) == 0 {
			return wanted.prune(op.Input, needed)
		}
		p = &window
	case *ir.Join:
		if op.Kind == ir.Mark && !needed.Has(op.Mark) {
			return wanted.prune(op.Left, needed)
		}
	}
	needed = needed.Union(ir.Uses(ir.Exprs(p)...))
	return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return wanted.prune(input, needed) })
}

// beside returns the items that stand at the positions of the needed columns.
func beside[T any](columns []*ir.Column, needed ir.ColumnSet, items []T) []T {
	var kept []T
	for i, c := range columns {
		if needed.Has(c) {
			kept = append(kept, items[i])
		}
	}
	return kept
}
