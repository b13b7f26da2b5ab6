package ir

import "slices"

// Total reports whether evaluating e can never fail.
func Total(e Expr) bool {
	switch e := e.(type) {
	case *Call:
		if !e.Func.Total {
			return false
		}
	case *Cast:
		if !e.Total() {
			return false
		}
	case *Subquery:
		return false
	}
	return !slices.ContainsFunc(Operands(e), func(x Expr) bool { return !Total(x) })
}

// CallsGo reports whether e calls a user's function.
func CallsGo(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.Closure != nil || slices.ContainsFunc(Operands(e), CallsGo)
}

// strict reports whether e is NULL if any of its operands is.
func strict(e Expr) bool {
	switch e := e.(type) {
	case *Call, *Cast, *Not, *In:
		return true
	case *Compare:
		return e.Op != Same
	}
	return false
}

// HasTwins reports whether values of a column can differ and yet be one group, as 0.0 and
// -0.0 do. They cannot be numbered, since the table's first may be in no joined row.
func HasTwins(c *Column) bool { return c.T.IsFloat() || c.T == Interval || c.T.HasTwins() }

// SplitEquality returns the two sides of term if it equates (by Eq or Same) an
// expression of the left columns with one of the right columns, in that order.
func SplitEquality(term Expr, left, right ColumnSet) (*Compare, bool) {
	if c, ok := term.(*Compare); !ok || c.Op != Eq && c.Op != Same {
		return nil, false
	}
	return SplitComparison(term, left, right)
}

// SplitComparison is SplitEquality for any operator.
func SplitComparison(term Expr, left, right ColumnSet) (*Compare, bool) {
	c, ok := term.(*Compare)
	if !ok {
		return nil, false
	}
	a, b := Uses(c.Left), Uses(c.Right)
	switch {
	case a.Empty() || b.Empty():
	case a.Within(left) && b.Within(right):
		return c, true
	case a.Within(right) && b.Within(left):
		return &Compare{Op: c.Op.Flip(), Left: c.Right, Right: c.Left}, true
	}
	return nil, false
}

// Equalities returns the terms of a join's condition that equate its sides, left with right.
func (p *Join) Equalities() (keys []*Compare) {
	left, right := Gives(p.Left), Gives(p.Right)
	for _, term := range Conjuncts(p.On) {
		if key, ok := SplitEquality(term, left, right); ok {
			keys = append(keys, key)
		}
	}
	return keys
}
