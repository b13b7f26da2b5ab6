package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// repeat divides the copies among tasks if they are all of one row of constants.
func (l *lowerer) repeat(p *ir.Repeat, d demand) []pipeline {
	pipelines := l.lower(p.Input, d.and(p.Times))
	if p.Position == nil || len(pipelines) > 1 || !isOneFixedRow(pipelines[0]) || !isFixed(p.Times) {
		return then(pipelines, &ir.Replicate{Times: p.Times, Position: p.Position})
	}
	pipelines[0].Source = &ir.Series{Length: p.Times, Position: p.Position}
	return pipelines
}

func isOneFixedRow(p pipeline) bool {
	values, ok := p.Source.(*ir.Values)
	return ok && len(values.Rows) == 1 && len(values.Cols) == 0 && !slices.ContainsFunc(p.Steps, func(step ir.Step) bool {
		compute, ok := step.(*ir.Compute)
		// A list is better made once than for each of its elements.
		return !ok || slices.ContainsFunc(compute.Defs, func(def ir.Def) bool { return !isFixed(def.Expr) || def.Column.T != ir.BigInt })
	})
}

func isFixed(e ir.Expr) bool { return ir.Uses(e).Empty() && !ir.CallsGo(e) }
