package opt

import "github.com/rddc/rddc/ir"

// joinSubqueries turns each subquery into a join below the operator that uses it.
// The join is lateral if the subquery is correlated.
//
//	filter x > (SELECT y …)   →   filter x > y
//	  input                         single join (input, SELECT y …)
func joinSubqueries(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		if len(ir.Subqueries(ir.Exprs(p)...)) == 0 {
			return p
		}
		j := &subqueryJoiner{columns: columns, values: map[*ir.Subquery]ir.Expr{}}
		switch p := p.(type) {
		case *ir.Filter:
			return j.filter(p.Input, p.Predicate)
		case *ir.Join:
			return j.join(p)
		}
		input := ir.Inputs(p)[0]
		p = ir.MapExprs(p, func(e ir.Expr) ir.Expr { return j.replace(e, &input) })
		return ir.MapInputs(p, func(ir.Plan) ir.Plan { return input })
	})
}

// A subqueryJoiner replaces the subqueries of one operator.
type subqueryJoiner struct {
	columns *ir.Columns
	values  map[*ir.Subquery]ir.Expr // those that are joined already
}

// filter applies the plain terms first, so that a subquery sees fewer outer rows.
func (j *subqueryJoiner) filter(input ir.Plan, predicate ir.Expr) ir.Plan {
	plain, nested := partition(ir.Conjuncts(predicate), func(e ir.Expr) bool { return len(ir.Subqueries(e)) == 0 })
	input = ir.Where(input, plain...)
	for _, term := range nested {
		term = j.replace(term, &input)
		input = ir.Where(input, term)
	}
	return input
}

// join puts each subquery of the condition on the left input if it can go there.
// One that uses both inputs makes the right one lateral.
func (j *subqueryJoiner) join(p *ir.Join) ir.Plan {
	join := *p
	if join.Kind == ir.Inner {
		join.On = ir.True
		return j.filter(&join, p.On)
	}
	join.On = ir.Rewrite(p.On, func(e ir.Expr) ir.Expr {
		if _, ok := e.(*ir.Subquery); !ok {
			return e
		}
		if ir.Uses(e).Overlaps(ir.Gives(p.Right)) {
			return j.replace(e, &join.Right)
		}
		return j.replace(e, &join.Left)
	})
	return &join
}

// replace joins the subqueries of e to *input, and returns e with their values.
func (j *subqueryJoiner) replace(e ir.Expr, input *ir.Plan) ir.Expr {
	return ir.Rewrite(e, func(e ir.Expr) ir.Expr {
		s, ok := e.(*ir.Subquery)
		if !ok {
			return e
		}
		if j.values[s] != nil {
			return j.values[s]
		}
		join := &ir.Join{Kind: ir.Mark, Right: joinSubqueries(s.Plan, j.columns), On: ir.True}
		switch s.Kind {
		case ir.Scalar:
			join.Kind, j.values[s] = ir.Single, s.Value
		case ir.Exists:
			join.Mark, join.Test = j.columns.New("exists", ir.Boolean), ir.True
			j.values[s] = join.Mark
		case ir.Any:
			join.Mark, join.Test = j.columns.New("found", ir.Boolean), j.replace(s.Value, input)
			j.values[s] = join.Mark
		}
		join.Left, *input = *input, join
		return j.values[s]
	})
}
