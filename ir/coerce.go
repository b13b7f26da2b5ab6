package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// isUndecided reports whether e is a Param that has no type yet.
func isUndecided(e Expr) bool {
	p, ok := e.(*Param)
	return ok && p.T == Unknown
}

func undecided(param Expr) error {
	name := param.(*Param).Name
	return typeErrorf("nothing here decides the type of @%s", name).hintf("write CAST(@%s AS type)", name)
}

func isTextLiteral(e Expr) bool {
	c, ok := e.(*Const)
	return ok && c.Literal && c.T == Varchar
}

// isLiteralOf reports whether e is an integer literal and t an integer type that holds it.
func isLiteralOf(e Expr, t Type) bool {
	c, ok := e.(*Const)
	if !ok || !c.Literal || !c.T.IsInteger() || !t.IsInteger() && !t.IsUnsigned() {
		return false
	}
	n, _ := c.Int64()
	return t.Holds(n)
}

// settled returns e as something that no longer adapts as a literal does.
func settled(e Expr) Expr {
	if c, ok := e.(*Const); ok && c.Literal {
		return &Const{T: c.T, Value: c.Value}
	}
	return e
}

// widens reports whether values of one kind cast implicitly to another kind.
func widens(from, to Type) bool {
	switch {
	case !isBasic(from) || !isBasic(to):
		return widensOther(from, to)
	case from.IsInteger():
		return to.IsNumeric() && from.Kind < to.Kind
	case from.Kind == value.Decimal:
		return to.IsFloat()
	}
	return from == Float && to == Double || from == Date && to == Timestamp
}

// Coerce is like [NewCast] for a place that needs a given type, and casts only
// where DuckDB would unasked. It asks least of a condition (BOOLEAN) and a row
// count (BIGINT), which may be anything that has a cast.
func Coerce(x Expr, to Type) (Expr, error) {
	_, implicit := castCost(x, to)
	if implicit || isTextLiteral(x) || (to == Boolean || to == BigInt) && castable(x.Type(), to) {
		return NewCast(x, to)
	}
	return nil, typeErrorf("expected %s, not %s", to, x.Type())
}

// A meeting is a reason for which values need a common type.
type meeting uint8

const (
	choosing meeting = iota // one of them becomes the result
	ordering
	equating
	stacking // the inputs of a set operation
)

// Unify casts the expressions to their common type, as the results of a CASE or
// a column of VALUES need. If all are NULL, that type is Unknown.
func Unify(exprs []Expr) ([]Expr, error) { return unify(exprs, choosing) }

// UnifyForCompare casts the expressions to the type in which they are compared.
// A test of equality also reads a VARCHAR as the type that it meets.
func UnifyForCompare(exprs []Expr, equality bool) ([]Expr, error) {
	if equality {
		return unify(exprs, equating)
	}
	return unify(exprs, ordering)
}

// NewCompare returns the comparison of two expressions of any comparable types.
func NewCompare(op CompareOp, left, right Expr) (Expr, error) {
	operands, err := UnifyForCompare([]Expr{left, right}, op == Eq || op == Ne || op == Same)
	if err != nil {
		return nil, err
	}
	return &Compare{Op: op, Left: operands[0], Right: operands[1]}, nil
}

// UnionType returns the type of a column that has types a and b in the inputs of
// a set operation.
func UnionType(a, b Type) (Type, error) { return commonType(a, b, stacking) }

func unify(exprs []Expr, m meeting) ([]Expr, error) {
	t, err := commonTypeOf(exprs, m)
	if err != nil {
		return nil, err
	}
	if t == Unknown {
		if i := slices.IndexFunc(exprs, isUndecided); i >= 0 {
			return nil, undecided(exprs[i])
		}
		if m != choosing {
			t = Integer
		}
	}
	return castAll(exprs, t)
}

func castAll(exprs []Expr, t Type) (cast []Expr, err error) {
	cast = make([]Expr, len(exprs))
	for i, e := range exprs {
		if cast[i], err = NewCast(e, t); err != nil {
			return nil, err
		}
	}
	return cast, nil
}

// commonTypeOf goes from left to right, as DuckDB does: an integer literal adapts
// to all that precedes it or, if it comes first, to the second expression.
func commonTypeOf(exprs []Expr, m meeting) (t Type, err error) {
	for i, e := range exprs {
		switch next := e.Type(); {
		case isTextLiteral(e):
		case i == 1 && isLiteralOf(exprs[0], next) && !isLiteralOf(e, next):
			t = next
		case isLiteralOf(e, t):
		default:
			if t, err = commonType(t, next, m); err != nil {
				return Unknown, err
			}
		}
	}
	if t == Unknown && slices.ContainsFunc(exprs, isTextLiteral) {
		return Varchar, nil
	}
	return t, nil
}

func commonType(a, b Type, m meeting) (Type, error) {
	if a == b {
		return a, nil
	}
	if t, ok := commonOther(a, b, m); ok {
		return t, nil
	}
	if isExact(a) && isExact(b) && (a.Kind == value.Decimal || b.Kind == value.Decimal) {
		return commonDecimal(a, b, m), nil
	}
	if yields(a, b, m) {
		return b, nil
	}
	if yields(b, a, m) {
		return a, nil
	}
	verb := "mix"
	if m == ordering || m == equating {
		verb = "compare"
	}
	return Unknown, typeErrorf("cannot %s %s and %s", verb, a, b).hintf("use CAST to give them one type")
}

// yields reports whether a value of type a becomes a b when the two meet.
func yields(a, b Type, m meeting) bool {
	switch {
	case a == Unknown || b == Unknown:
		return a == Unknown
	case a == Varchar:
		return m == equating
	case b == Varchar:
		return m == stacking
	case a == Boolean:
		return b.IsInteger() || b.IsNumeric() && (m == equating || m == stacking)
	}
	return widens(a, b)
}
