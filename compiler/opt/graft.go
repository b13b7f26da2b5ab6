package opt

import "github.com/rddc/rddc/ir"

// graft removes a lateral join whose right side reads no table, as UNNEST does, by putting that
// side's operators on top of the left side. They then run in its loop.
//
//	join (t, project x := list[i] (repeat len(list) at i (project list := t.tags (one row))))
//	→ project x := list[i] (repeat len(list) at i (project list := t.tags (t)))
func graft(join *ir.Join, columns *ir.Columns) (ir.Plan, bool) {
	switch {
	case !standsOnOneRow(join.Right):
	case join.Kind == ir.Inner:
		return ir.Where(standOn(join.Left, join.Right), join.On), true
	case join.Kind == ir.Left && ir.IsConst(join.On, true):
		return graftPadded(join, columns)
	}
	return nil, false
}

func standsOnOneRow(p ir.Plan) bool {
	switch p := p.(type) {
	case *ir.Project, *ir.Filter, *ir.Repeat:
		return standsOnOneRow(ir.Inputs(p)[0])
	case *ir.Values:
		return len(p.Rows) == 1 && len(p.Cols) == 0
	}
	return false
}

// standOn returns p with base in place of its one row.
func standOn(base, p ir.Plan) ir.Plan {
	if _, ok := p.(*ir.Values); ok {
		return base
	}
	return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return standOn(base, input) })
}

// graftPadded handles a left join with one Repeat among projections. That repeats each row at
// least once, and the right side's columns are NULL where it should not have.
func graftPadded(join *ir.Join, columns *ir.Columns) (ir.Plan, bool) {
	renamed := map[*ir.Column]*ir.Column{}
	var matched ir.Expr
	simple := true
	right := ir.RewritePlan(ir.Clone(join.Right, columns, renamed), func(p ir.Plan) ir.Plan {
		switch p := p.(type) {
		case *ir.Filter:
			simple = false
		case *ir.Project:
			simple = simple && (matched == nil || !mayFail(&ir.Project{Input: &ir.Values{}, Defs: p.Defs}))
		case *ir.Repeat:
			simple, matched = simple && matched == nil, &ir.Compare{Op: ir.Gt, Left: p.Times, Right: ir.Int(0)}
			return &ir.Repeat{Input: p.Input, Times: ir.If(matched, p.Times, ir.Int(1)), Position: p.Position}
		}
		return p
	})
	if !simple || matched == nil {
		return nil, false
	}
	var padded []ir.Def
	for _, c := range join.Right.Columns() {
		padded = append(padded, ir.Def{Column: c, Expr: ir.If(matched, renamed[c], ir.Null(c.T))})
	}
	return ir.Extend(standOn(join.Left, right), padded...), true
}
