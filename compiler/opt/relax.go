package opt

import "github.com/rddc/rddc/ir"

// relaxJoins replaces a join with a plainer one where the difference cannot show.
//
//	single join, with at most one match       →  left join
//	single join on true, of exactly one row   →  inner join
//	single join on true, of any rows          →  inner join, of a single join with one empty row
//	mark join testing t, which is never NULL  →  mark join on t
//	a IS NOT DISTINCT FROM b, a never NULL    →  a = b
func relaxJoins(plan ir.Plan, _ *ir.Columns) ir.Plan {
	nulls := ir.Nullability{}
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		original, ok := p.(*ir.Join)
		if !ok {
			return p
		}
		join := *original
		notNull := nulls.NotNull(join.Left).Union(nulls.NotNull(join.Right))
		terms := ir.Conjuncts(join.On)
		for i, term := range terms {
			if c, ok := term.(*ir.Compare); ok && c.Op == ir.Same &&
				(!ir.MayBeNull(c.Left, notNull) || !ir.MayBeNull(c.Right, notNull)) {
				terms[i] = &ir.Compare{Op: ir.Eq, Left: c.Left, Right: c.Right}
			}
		}
		join.On = ir.AllOf(terms...)

		switch {
		case join.Kind == ir.Mark && !ir.MayBeNull(join.Test, notNull.Union(ir.NotNullIf(join.On, true))):
			join.On, join.Test = conjoin(join.On, join.Test), ir.True
		case join.Kind == ir.Single && len(terms) == 0 && hasOneRow(join.Right):
			join.Kind = ir.Inner
		case join.Kind == ir.Single && len(terms) == 0 && !hasOneRow(join.Left):
			join.Kind, join.Right = ir.Inner, &ir.Join{Kind: ir.Single, Left: ir.OneRow(), Right: join.Right, On: ir.True}
		case join.Kind == ir.Single && uniqueBy(join.Right, equatedColumns(&join)):
			join.Kind = ir.Left
		}
		return &join
	})
}

func hasOneRow(p ir.Plan) bool {
	switch p := p.(type) {
	case *ir.Project:
		return hasOneRow(p.Input)
	case *ir.Aggregate:
		return len(p.Keys) == 0
	case *ir.Values:
		return len(p.Rows) == 1
	}
	return false
}

// equatedColumns returns the right columns that a left row fixes.
func equatedColumns(join *ir.Join) ir.ColumnSet {
	var fixed []*ir.Column
	for _, equality := range join.Equalities() {
		if c, ok := equality.Right.(*ir.Column); ok {
			fixed = append(fixed, c)
		}
	}
	return ir.SetOf(fixed...)
}

// uniqueBy reports whether no two rows of p agree on the columns.
func uniqueBy(p ir.Plan, columns ir.ColumnSet) bool {
	switch p := p.(type) {
	case *ir.Project, *ir.Filter:
		return uniqueBy(ir.Inputs(p)[0], columns)
	case *ir.Aggregate:
		return ir.SetOf(p.Keys...).Within(columns)
	case *ir.Order:
		unique := ir.IsConst(p.Limit, int64(1))
		for _, key := range p.Keys[:p.Per] {
			unique = unique && columns.Has(key.Column)
		}
		return unique
	}
	return hasOneRow(p)
}
