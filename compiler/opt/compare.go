package opt

import (
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// simplifyCompare puts a comparison in the form that a scan can apply to encoded
// values: a bare column on the left, and what is the same for all rows on the right.
func simplifyCompare(e *ir.Compare) ir.Expr {
	if ir.Uses(e.Left).Empty() && !ir.Uses(e.Right).Empty() {
		e = &ir.Compare{Op: e.Op.Flip(), Left: e.Right, Right: e.Left}
	}
	bound, ok := e.Right.(*ir.Const)
	if !ok {
		return e
	}
	if bound.Value == nil && e.Op == ir.Same {
		return &ir.IsNull{X: e.Left}
	}
	if cast, ok := e.Left.(*ir.Cast); ok && widens(cast) {
		if unwrapped := unwrapCast(e.Op, cast, bound); unwrapped != nil {
			return simplifyCompare(unwrapped)
		}
	}
	return e
}

// widens reports whether the cast keeps distinct values distinct and in order.
func widens(cast *ir.Cast) bool {
	from, to := cast.X.Type(), cast.T
	exact := func(t ir.Type) bool { return t.IsInteger() || t.Kind == value.Decimal }
	return from == ir.Date && to == ir.Timestamp || exact(from) && exact(to) && from.Scale <= to.Scale && cast.Total()
}

// unwrapCast converts the bound instead of the column. It returns nil if the bound
// has no place in the column's type.
//
//	day::TIMESTAMP < '2026-01-01 00:00'  →  day < '2026-01-01'
//	n::DECIMAL(11,1) < 2.5               →  n < 3
func unwrapCast(op ir.CompareOp, cast *ir.Cast, bound *ir.Const) *ir.Compare {
	near, ok := ir.Fold(&ir.Cast{X: bound, T: cast.X.Type()}).(*ir.Const)
	if !ok {
		return nil
	}
	back, ok := ir.Fold(&ir.Cast{X: near, T: cast.T}).(*ir.Const)
	if !ok {
		return nil
	}
	// No value of the column lies between near and the bound.
	switch order, below := ir.CompareConsts(back, bound), op == ir.Lt || op == ir.Le; {
	case order == 0:
	case !below && op != ir.Gt && op != ir.Ge:
		return nil
	case order < 0 && below:
		op = ir.Le
	case order < 0:
		op = ir.Gt
	case below:
		op = ir.Lt
	default:
		op = ir.Ge
	}
	return &ir.Compare{Op: op, Left: cast.X, Right: near}
}
