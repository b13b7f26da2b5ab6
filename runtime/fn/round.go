package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// RoundFloat64 returns the nearest whole number, with halves away from zero.
func RoundFloat64(x float64) float64 { return math.Round(x) }

// TruncFloat64 returns x without its fraction.
func TruncFloat64(x float64) float64 { return math.Trunc(x) }

// FloorFloat64 returns the greatest whole number that is at most x.
func FloorFloat64(x float64) float64 { return math.Floor(x) }

// CeilFloat64 returns the least whole number that is at least x.
func CeilFloat64(x float64) float64 { return math.Ceil(x) }

// RoundFloat64To rounds x to a number of decimal places, which may be negative.
func RoundFloat64To(x float64, places int32) float64 {
	if uint32(places) > value.MaxNarrowDigits {
		return floatTo(x, int(places), math.Round)
	}
	factor := float64(value.Pow10(int(places)))
	return finiteOr(math.Round(x*factor)/factor, x)
}

// TruncFloat64To cuts x to a number of decimal places, which may be negative.
func TruncFloat64To(x float64, places int32) float64 { return floatTo(x, int(places), math.Trunc) }

func floatTo(x float64, places int, whole func(float64) float64) float64 {
	if places < 0 && IsFinite(x) {
		unit := math.Pow10(-places)
		return finiteOr(whole(x/unit)*unit, 0)
	}
	factor := math.Pow10(places)
	return finiteOr(whole(x*factor)/factor, x)
}

func finiteOr(x, otherwise float64) float64 {
	if IsFinite(x) {
		return x
	}
	return otherwise
}

// RoundInt rounds n to tens, hundreds and so on as places is -1, -2 and so on.
// It fails if the result does not fit t.
func RoundInt(n int64, places int32, t value.Type) int64 {
	return roundInt(n, places, t, RoundWide)
}

func roundInt(n int64, places int32, t value.Type, drop func(value.Int128, int) value.Int128) int64 {
	if places >= 0 {
		return n
	}
	rounded, ok := toTens(value.Widen(n), 0, -int(places), drop).Int64()
	if !ok || !t.Holds(rounded) {
		panic(overflowf(t, "round(%d, %d)", n, places))
	}
	return rounded
}

// TruncInt is like [RoundInt], but rounds towards zero.
func TruncInt(n int64, places int32) int64 {
	if places >= 0 {
		return n
	}
	return int64(toTens(value.Widen(n), 0, -int(places), TruncWide).Lo)
}

// RoundDecimal returns v / unit, with halves away from zero.
func RoundDecimal(v, unit int64) int64 { return (v + (v>>63|1)*(unit/2)) / unit }

// TruncDecimal returns v / unit, rounded towards zero.
func TruncDecimal(v, unit int64) int64 { return v / unit }

// FloorDecimal returns v / unit, rounded down.
func FloorDecimal(v, unit int64) int64 { return floorDiv(v, unit) }

// CeilDecimal returns v / unit, rounded up.
func CeilDecimal(v, unit int64) int64 { return -floorDiv(-v, unit) }

// floorDiv returns a / b rounded down, for a positive b.
func floorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// RoundWide drops the last digits of v, with halves away from zero.
func RoundWide(v value.Int128, digits int) value.Int128 {
	unit := value.WidePow10(digits)
	quotient, remainder := v.QuoRem(unit)
	if remainder = remainder.Abs(); remainder.Less(SubWide(unit, remainder)) {
		return quotient
	}
	return AddWide(quotient, value.Widen(v.Hi>>63|1))
}

// TruncWide drops the last digits of v, rounding towards zero.
func TruncWide(v value.Int128, digits int) value.Int128 {
	quotient, _ := v.QuoRem(value.WidePow10(digits))
	return quotient
}

// FloorWide drops the last digits of v, rounding down.
func FloorWide(v value.Int128, digits int) value.Int128 {
	quotient, remainder := v.QuoRem(value.WidePow10(digits))
	return AddWide(quotient, value.Widen(remainder.Hi>>63))
}

// CeilWide drops the last digits of v, rounding up.
func CeilWide(v value.Int128, digits int) value.Int128 { return FloorWide(v.Neg(), digits).Neg() }

// RoundWideToTens rounds v / 10^scale to a whole number that ends in so many
// zeros. It fails if that has more than 38 digits.
func RoundWideToTens(v value.Int128, scale, zeros int) value.Int128 {
	return roundToTens(v, scale, zeros, RoundWide)
}

func roundToTens(v value.Int128, scale, zeros int, drop func(value.Int128, int) value.Int128) value.Int128 {
	rounded := toTens(v, scale, zeros, drop)
	if !rounded.Fits(value.MaxDigits) {
		panic(overflowf(widest(0), "round(%s, %d)", showDecimal(v, scale), -zeros))
	}
	return rounded
}

// TruncWideToTens is like [RoundWideToTens], but rounds towards zero.
func TruncWideToTens(v value.Int128, scale, zeros int) value.Int128 {
	return toTens(v, scale, zeros, TruncWide)
}

func toTens(v value.Int128, scale, zeros int, drop func(value.Int128, int) value.Int128) value.Int128 {
	if scale+zeros > value.MaxDigits {
		return value.Int128{}
	}
	return MulWide(drop(v, scale+zeros), value.WidePow10(zeros))
}
