package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// A cast between numbers is one of these or a short chain of them, most often
// by way of BIGINT or DOUBLE. Those that only widen vanish when inlined.

func cannotCast(shown string, to value.Type) Error {
	return errorf("cannot cast %s to %s: out of range", shown, to)
}

// BoolToInt64 returns 1 for true and 0 for false.
func BoolToInt64(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Int8ToInt64 widens n.
func Int8ToInt64(n int8) int64 { return int64(n) }

// Int16ToInt64 widens n.
func Int16ToInt64(n int16) int64 { return int64(n) }

// Int32ToInt64 widens n.
func Int32ToInt64(n int32) int64 { return int64(n) }

// AsInt8 narrows a value that is known to fit.
func AsInt8(n int64) int8 { return int8(n) }

// AsInt16 narrows a value that is known to fit.
func AsInt16(n int64) int16 { return int16(n) }

// AsInt32 narrows a value that is known to fit.
func AsInt32(n int64) int32 { return int32(n) }

// AsInt64 narrows a value that is known to fit.
func AsInt64(n value.Int128) int64 { return int64(n.Lo) }

// AsWide returns v, whose type has only gained precision.
func AsWide(v value.Int128) value.Int128 { return v }

// AsFloat32 rounds a value that is known to be in range.
func AsFloat32(f float64) float32 { return float32(f) }

// Int64ToInt8 narrows n, and fails if it does not fit.
func Int64ToInt8(n int64) int8 { return narrow[int8](n) }

// Int64ToInt16 narrows n, and fails if it does not fit.
func Int64ToInt16(n int64) int16 { return narrow[int16](n) }

// Int64ToInt32 narrows n, and fails if it does not fit.
func Int64ToInt32(n int64) int32 { return narrow[int32](n) }

func narrow[T signed](n int64) T {
	if int64(T(n)) != n {
		panic(tooWide[T](n))
	}
	return T(n)
}

type tooWide[T signed] int64

func (tooWide[T]) fromQuery()      {}
func (n tooWide[T]) Error() string { return cannotCast(show(int64(n)), typeOf[T]()).Error() }

// Int64ToBool reports whether an integer or narrow decimal is not zero.
func Int64ToBool(n int64) bool { return n != 0 }

// Int64ToFloat32 returns the nearest FLOAT.
func Int64ToFloat32(n int64) float32 { return float32(n) }

// Int64ToFloat64 returns the nearest DOUBLE.
func Int64ToFloat64(n int64) float64 { return float64(n) }

// Widen returns an integer or narrow decimal in two words.
func Widen(n int64) value.Int128 { return value.Widen(n) }

// ScaleUp returns v * factor, which is known to fit.
func ScaleUp(v, factor int64) int64 { return v * factor }

// ScaleUpToWide returns v * factor in two words.
func ScaleUpToWide(v, factor int64) value.Int128 { return value.Product(v, factor) }

// Rescale converts an integer or narrow decimal of the given scale to the narrow
// decimal type t. It rounds halves away from zero, and fails if v does not fit.
func Rescale(v int64, scale int, t value.Type) int64 {
	rounded, added := v, int(t.Scale)-scale
	if added < 0 {
		rounded, added = RoundDecimal(v, value.Pow10(-added)), 0
	}
	if limit := value.Pow10(int(t.Precision) - added); rounded <= -limit || rounded >= limit {
		panic(cannotCast(showDecimal(value.Widen(v), scale), t))
	}
	return rounded * value.Pow10(added)
}

// RescaleWide is like [Rescale] for decimal types of any precision.
func RescaleWide(v value.Int128, scale int, t value.Type) value.Int128 {
	rounded, added := v, int(t.Scale)-scale
	if added < 0 {
		rounded, added = RoundWide(v, -added), 0
	}
	if !rounded.Fits(int(t.Precision) - added) {
		panic(cannotCast(showDecimal(v, scale), t))
	}
	return MulWide(rounded, value.WidePow10(added))
}

// WideToBool reports whether v is not zero.
func WideToBool(v value.Int128) bool { return v != value.Int128{} }

// WideToInt rounds a wide decimal, and fails if it does not fit the integer type t.
func WideToInt(v value.Int128, scale int, t value.Type) int64 {
	n, ok := RoundWide(v, scale).Int64()
	if !ok || !t.Holds(n) {
		panic(cannotCast(showDecimal(v, scale), t))
	}
	return n
}

// DecimalToFloat64 returns v / 10^scale.
func DecimalToFloat64(v int64, scale int) float64 {
	if uint64(v+1<<53) > 1<<54 {
		return Mean(value.Widen(v), 1, scale)
	}
	return float64(v) / float64(value.Pow10(scale)) // exact operands, so rounded once
}

// WideToFloat64 returns v / 10^scale.
func WideToFloat64(v value.Int128, scale int) float64 {
	if n, ok := v.Int64(); ok && scale <= value.MaxNarrowDigits {
		return DecimalToFloat64(n, scale)
	}
	return Mean(v, 1, scale)
}

// floatPow10 returns the float nearest to 10^n, which math.Pow10 misses past 31.
func floatPow10(n int) float64 {
	if n < 32 {
		return math.Pow10(n)
	}
	return [...]float64{1e32, 1e33, 1e34, 1e35, 1e36, 1e37, 1e38}[n-32]
}

// Float32ToFloat64 widens f.
func Float32ToFloat64(f float32) float64 { return float64(f) }

// Float64ToFloat32 rounds f, and fails if that makes it infinite.
func Float64ToFloat32(f float64) float32 {
	if math.IsInf(float64(float32(f)), 0) && !math.IsInf(f, 0) {
		panic(cannotCast(show(f), float))
	}
	return float32(f)
}

// Float64ToBool reports whether f is not zero.
func Float64ToBool(f float64) bool { return f != 0 }

// Float64ToInt rounds f, with halves to even, and fails if it does not fit the
// integer type t.
func Float64ToInt(f float64, t value.Type) int64 {
	rounded := math.RoundToEven(f)
	if rounded >= -1<<63 && rounded < 1<<63 && t.Holds(int64(rounded)) {
		return int64(rounded)
	}
	panic(cannotCast(show(f), t))
}

// Float64ToDecimal rounds f, with halves away from zero, and fails if it does
// not fit the decimal type t.
func Float64ToDecimal(f float64, t value.Type) value.Int128 {
	magnitude := math.Round(math.Abs(f) * floatPow10(int(t.Scale)))
	if math.IsNaN(f) || magnitude >= floatPow10(int(t.Precision)) {
		panic(cannotCast(show(f), t))
	}
	if f < 0 {
		return wideOfWhole(magnitude).Neg()
	}
	return wideOfWhole(magnitude)
}

// wideOfWhole converts a whole number that is not negative.
func wideOfWhole(f float64) value.Int128 {
	hi := math.Floor(f / (1 << 64))
	return value.Int128{Lo: uint64(f - hi*(1<<64)), Hi: int64(hi)}
}
