package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// An IN list that is longer is not copied, since it would take as long again to compile.
const maxCopiedList = 64

// comparedColumn returns the column that a term only compares with what is the same for
// all rows, or nil. Such a term cannot fail, nor tell equal values apart.
func comparedColumn(term ir.Expr) *ir.Column {
	var subject ir.Expr
	switch term := term.(type) {
	case *ir.Compare:
		if ir.Uses(term.Right).Empty() && ir.Total(term.Right) && repeatable(term.Right) {
			subject = term.Left
		}
	case *ir.In:
		if len(term.List) <= maxCopiedList {
			subject = term.X
		}
	case *ir.And, *ir.Or:
		terms := ir.Operands(term)
		first := comparedColumn(terms[0])
		if len(terms) <= maxCopiedList && !slices.ContainsFunc(terms[1:], func(x ir.Expr) bool { return comparedColumn(x) != first }) {
			return first
		}
	}
	c, _ := subject.(*ir.Column)
	return c
}

// implied returns what terms on one side of a join say about the rows of the other that
// can match.
//
//	a.year = 2000, joined on a.year = b.year  →  b.year = 2000
func implied(terms, on []ir.Expr, other ir.Plan) (more []ir.Expr) {
	var gives ir.ColumnSet
	for _, term := range terms {
		c := comparedColumn(term)
		if c == nil {
			continue
		}
		if gives.Empty() {
			gives = ir.Gives(other)
		}
		for _, condition := range on {
			if equality, ok := ir.SplitEquality(condition, ir.SetOf(c), gives); ok && equality.Left == ir.Expr(c) {
				if twin, ok := equality.Right.(*ir.Column); ok {
					more = append(more, ir.Substitute(term, map[*ir.Column]*ir.Column{c: twin}))
				}
			}
		}
	}
	return more
}

// unmatched returns an anti join for a left join of which the terms keep only the padded
// rows, and nil for any other join.
func (f pusher) unmatched(join *ir.Join, terms []ir.Expr) ir.Plan {
	if join.Kind != ir.Left || !slices.ContainsFunc(terms, func(term ir.Expr) bool {
		c := ir.TestedNotNull(&ir.Not{X: term})
		return c != nil && ir.Gives(join.Right).Has(c) && ir.NotNullIf(join.On, true).Union(f.nulls.NotNull(join.Right)).Has(c)
	}) {
		return nil
	}
	anti, renamed := *join, map[*ir.Column]*ir.Column{}
	anti.Kind, anti.Right = ir.Anti, ir.Clone(join.Right, f.columns, renamed)
	anti.On = ir.Substitute(join.On, renamed)
	var padding []ir.Def
	for _, c := range join.Right.Columns() {
		padding = append(padding, ir.Def{Column: c, Expr: ir.Null(c.T)})
	}
	return ir.Extend(&anti, padding...)
}
