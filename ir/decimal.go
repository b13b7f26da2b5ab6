package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// The precisions and scales of results are DuckDB's. Where they prove that an
// operation cannot overflow, it is not checked.

func isExact(t Type) bool { return t.IsInteger() || t.Kind == value.Decimal }

func isWide(t Type) bool { return t.Kind == value.Decimal && t.Layout() == value.Wides }

func widest(scale int) Type { return value.DecimalOf(value.MaxDigits, scale) }

func scaleOf(x Expr) int { return int(x.Type().Scale) }

var integerDigits = map[Type]int{Boolean: 1, TinyInt: 3, SmallInt: 5, Integer: 10, BigInt: 19, UTinyInt: 3, USmallInt: 5, UInteger: 10, UBigInt: 20}

// asDecimal returns the decimal type that just holds an integer type, and any other type as it is.
func asDecimal(t Type) Type {
	if digits, ok := integerDigits[t]; ok {
		return value.DecimalOf(digits, 0)
	}
	return t
}

// wholeDigits returns the most digits that a value of type t has before its point.
func wholeDigits(t Type) int { return int(asDecimal(t).Precision - t.Scale) }

// envelope returns the digits on each side of the point that hold both types.
func envelope(a, b Type) (whole, scale int) {
	return max(wholeDigits(a), wholeDigits(b)), int(max(a.Scale, b.Scale))
}

func decimalUpTo38(precision, scale int) Type {
	return value.DecimalOf(min(precision, value.MaxDigits), scale)
}

// commonDecimal returns the type in which two exact numbers meet. Where 38 digits
// cannot hold both, two decimals give up scale unless they are to be compared.
func commonDecimal(a, b Type, m meeting) Type {
	whole, scale := envelope(a, b)
	if a.Kind == b.Kind && (m == choosing || m == stacking) {
		scale = min(scale, value.MaxDigits-whole)
	}
	return decimalUpTo38(whole+scale, scale)
}

// aligned returns the call with both operands cast to t.
func (s site) aligned(t Type) site { return s.with(convert(s.args[0], t), convert(s.args[1], t)) }

// decimalSum is the overload of + or - for decimals.
func decimalSum(narrow, wide, wideChecked any) overload {
	bind := func(s site) (Expr, error) {
		whole, scale := envelope(s.args[0].Type(), s.args[1].Type())
		precision := whole + scale + 1
		t := decimalUpTo38(precision, scale)
		switch s = s.aligned(t); {
		case precision > value.MaxDigits:
			return s.call(Func{Impl: wideChecked}, t, scale), nil
		case isWide(t):
			return s.call(Func{Impl: wide, Total: true}, t), nil
		}
		return s.call(Func{Impl: narrow, Infix: s.name, Total: true}, t), nil
	}
	return rule(bind, anyDecimal, anyDecimal, anyDecimal)
}

func decimalProduct(s site) (Expr, error) {
	a, b := s.args[0].Type(), s.args[1].Type()
	precision, scale := int(a.Precision+b.Precision), int(a.Scale+b.Scale)
	if scale > value.MaxDigits {
		return nil, typeErrorf("%s * %s needs %d decimal places, and a DECIMAL has at most %d", a, b, scale, value.MaxDigits).
			hintf("cast an operand to DOUBLE, or to a DECIMAL with fewer places")
	}
	t := decimalUpTo38(precision, scale)
	switch narrow := !isWide(a) && !isWide(b); {
	case !isWide(t):
		return s.call(Func{Impl: fn.MulDecimal, Infix: "*", Total: true}, t), nil
	case narrow && scale < value.MaxNarrowDigits: // stays in one word, at the price of a check
		return s.call(Func{Impl: fn.MulDecimalChecked}, value.DecimalOf(value.MaxNarrowDigits, scale), int(a.Scale), int(b.Scale)), nil
	case narrow:
		return s.call(Func{Impl: fn.MulDecimalToWide, Total: true}, t), nil
	}
	s = s.with(widened(s.args[0]), widened(s.args[1]))
	if precision > value.MaxDigits {
		return s.call(Func{Impl: fn.MulWideChecked}, t, int(a.Scale), int(b.Scale)), nil
	}
	return s.call(Func{Impl: fn.MulWide, Total: true}, t), nil
}

// widened casts a narrow decimal to a wide one of the same scale.
func widened(x Expr) Expr { return convert(x, roomy(x.Type())) }

func decimalRemainder(s site) (Expr, error) {
	whole, scale := envelope(s.args[0].Type(), s.args[1].Type())
	if whole+scale > value.MaxDigits {
		return checked(fn.ModDecimalsAsFloat64).bind(s.aligned(Double))
	}
	t := value.DecimalOf(whole+scale, scale)
	return s.aligned(t).call(Func{Impl: byWidth(t, fn.ModDecimal, fn.ModWide)}, t, scale), nil
}

func byWidth(t Type, narrow, wide any) any {
	if isWide(t) {
		return wide
	}
	return narrow
}

// decimalUnary is the overload for a function of one decimal that keeps its type.
func decimalUnary(narrow, wide any) overload {
	bind := func(s site) (Expr, error) {
		t := s.args[0].Type()
		return s.call(Func{Impl: byWidth(t, narrow, wide), Total: true}, t), nil
	}
	return rule(bind, anyDecimal, anyDecimal)
}

// A rounding is a way to drop a decimal's last digits.
type rounding struct {
	narrow, wide any
	toTens       Func // for a negative number of places
	carries      bool // a whole number may gain a digit
}

var (
	toNearest   = rounding{fn.RoundDecimal, fn.RoundWide, Func{Impl: fn.RoundWideToTens}, true}
	towardsZero = rounding{fn.TruncDecimal, fn.TruncWide, Func{Impl: fn.TruncWideToTens, Total: true}, false}
	downwards   = rounding{narrow: fn.FloorDecimal, wide: fn.FloorWide}
	upwards     = rounding{narrow: fn.CeilDecimal, wide: fn.CeilWide}
)

// toWhole is the overload that rounds a decimal to no places.
func (r rounding) toWhole() overload {
	return rule(func(s site) (Expr, error) { return r.apply(s, 0), nil }, anyDecimal, anyDecimal)
}

// toPlaces is the overload that rounds a decimal to the places that its second argument gives.
func (r rounding) toPlaces() overload {
	bind := func(s site) (Expr, error) {
		c, ok := constant(s.args[1])
		if !ok {
			return nil, typeErrorf("%s of a DECIMAL needs a constant number of places, because that decides its type", s.name).
				hintf("cast the first argument to DOUBLE")
		}
		places, ok := c.Int64()
		if !ok {
			return Null(Unknown), nil
		}
		return r.apply(s.with(s.args[0]), int(places)), nil
	}
	return rule(bind, anyDecimal, anyDecimal, Integer)
}

func (r rounding) apply(s site, places int) Expr {
	x := s.args[0]
	precision, scale := int(x.Type().Precision), scaleOf(x)
	if places >= scale {
		return x
	}
	if places < 0 {
		if r.carries && scale == 0 && -places <= precision {
			precision++
		}
		t := decimalUpTo38(precision, 0)
		return narrowed(s.with(widened(x)).call(r.toTens, roomy(t), scale, -places), t)
	}
	t := value.DecimalOf(precision, places)
	if isWide(t) {
		return s.call(Func{Impl: r.wide, Total: true}, t, scale-places)
	}
	return s.call(Func{Impl: r.narrow, Total: true}, t, value.Pow10(scale-places))
}
