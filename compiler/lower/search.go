package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// search gives a probe the search that its residual allows, and returns the stored side's
// plan with a column for each value that is searched.
func (l *lowerer) search(probe *ir.Probe, streamed, stored ir.Plan) ir.Plan {
	terms := ir.Conjuncts(probe.Residual)
	found := ir.FindSearch(terms, ir.Gives(stored), ir.Gives(streamed))
	if found == nil {
		return stored
	}
	var defs []ir.Def
	for _, bound := range found.Bounds() {
		if _, isColumn := bound.Left.(*ir.Column); !isColumn && !slices.ContainsFunc(defs, func(d ir.Def) bool { return ir.Equal(d.Expr, bound.Left) }) {
			defs = append(defs, ir.Def{Column: l.program.Query.Columns.New("searched", bound.Left.Type()), Expr: bound.Left})
		}
	}
	named := func(e ir.Expr) ir.Expr {
		if i := slices.IndexFunc(defs, func(d ir.Def) bool { return ir.Equal(d.Expr, e) }); i >= 0 {
			return defs[i].Column
		}
		return e
	}
	for i, term := range terms {
		terms[i] = ir.MapOperands(term, named)
	}
	name := func(c *ir.Compare) *ir.Compare {
		if c == nil {
			return nil
		}
		return &ir.Compare{Op: c.Op, Left: named(c.Left), Right: c.Right}
	}
	probe.Residual, probe.Search = ir.AllOf(terms...), &ir.Search{Low: name(found.Low), High: name(found.High), Other: name(found.Other)}
	return ir.Extend(stored, defs...)
}
