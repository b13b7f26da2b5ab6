package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// mergeAsOf turns an ASOF join into a window over the rows of both sides. In the order of
// time, a left row's match is the last right row before it.
//
//	asof join on l.k = r.k         filter is_left
//	  testing l.t >= r.t      →      window for each k order by t, is_left: last_value(r.x) FILTER NOT is_left
//	                                   union of l, r
func mergeAsOf(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		if join, ok := p.(*ir.Join); ok && join.Kind == ir.AsOf {
			return merged(join, columns)
		}
		return p
	})
}

func merged(p *ir.Join, columns *ir.Columns) ir.Plan {
	// Each column of the union is a column or a constant on the left, and one on the right.
	union := &ir.Union{Cols: slices.Clone(p.Left.Columns())}
	var lefts, rights []ir.Expr
	for _, c := range union.Cols {
		lefts, rights = append(lefts, c), append(rights, ir.Null(c.T))
	}
	add := func(c *ir.Column, left, right ir.Expr) *ir.Column {
		union.Cols, lefts, rights = append(union.Cols, c), append(lefts, left), append(rights, right)
		return c
	}

	window := &ir.Window{Input: union}
	var matchable []ir.Expr
	var c *ir.Compare
	for _, term := range append(ir.Conjuncts(p.On), p.Test) {
		c, _ = ir.SplitComparison(term, ir.Gives(p.Left), ir.Gives(p.Right))
		key := c.Left.(*ir.Column)
		if i := slices.Index(union.Cols, key); ir.IsConst(rights[i], nil) {
			rights[i] = c.Right
		} else {
			key = add(columns.Like(key), key, c.Right)
		}
		if window.Keys = append(window.Keys, ir.SortKey{Column: key}); c.Op != ir.Same {
			matchable = append(matchable, ir.NotNull(c.Right))
		}
	}
	window.Per = len(window.Keys) - 1
	time := &window.Keys[window.Per]
	time.Desc, time.NullsFirst = c.Op == ir.Lt || c.Op == ir.Le, true
	isLeft := add(columns.New("is_left", ir.Boolean), ir.True, ir.False)
	window.Keys = append(window.Keys, ir.SortKey{Column: isLeft, Desc: c.Op == ir.Lt || c.Op == ir.Gt})

	for _, c := range p.Right.Columns() {
		call := ir.WindowCall{Kind: ir.LastValue, Agg: ir.Agg{Column: c, Filter: &ir.Not{X: isLeft}}, Frame: ir.Frame{To: ir.Edge{Kind: ir.Current}}}
		if i := slices.Index(rights, ir.Expr(c)); i >= 0 {
			call.Arg = union.Cols[i]
		} else {
			call.Arg = add(columns.Like(c), ir.Null(c.T), c)
		}
		window.Calls = append(window.Calls, call)
	}
	addInput(union, p.Left, lefts, columns)
	addInput(union, pushFilters(ir.Where(p.Right, matchable...), columns), rights, columns)
	return ir.Where(window, isLeft)
}

// addInput gives a union the values of a copy of a plan, which leaves its columns to others to define.
func addInput(union *ir.Union, p ir.Plan, values []ir.Expr, columns *ir.Columns) {
	renamed := map[*ir.Column]*ir.Column{}
	project := &ir.Project{Input: ir.Clone(p, columns, renamed)}
	for i, value := range values {
		project.Defs = append(project.Defs, ir.Def{Column: columns.Like(union.Cols[i]), Expr: ir.Substitute(value, renamed)})
	}
	union.Inputs, union.Sources = append(union.Inputs, project), append(union.Sources, ir.Defines(project))
}
