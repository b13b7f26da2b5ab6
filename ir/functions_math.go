package ir

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/elementary"
)

var mathFunctions = []*function{
	define("round_even roundbankers bround", "Like `round`, with halves to the even neighbour.", slices.Concat(
		roundingToEven, []overload{toEven.toWhole(), total(math.RoundToEven)}, unchanged(integerTypes...))...),
	define("even", "Rounds away from zero to an even number.", total(fn.Even)),
	define("fdiv", "The quotient, rounded down.", total(fn.FloorDiv)),
	define("fmod", "What `fdiv` leaves.", total(fn.FloorMod)),
	define("pmod", "The remainder that is not negative, as in Spark.",
		forTypes(integerTypes, func(t Type) overload { return inRoomy(t, 2, Func{Impl: fn.PositiveMod}, nil) })...),
	define("gcd greatest_common_divisor", "The greatest common divisor.", checked(fn.GCD)),
	define("lcm least_common_multiple", "The least common multiple.", checked(fn.LCM)),
	define("factorial", "The product of the numbers from 1 to n, up to 20.", checked(fn.Factorial)),
	define("bit_count", "The number of bits that are set.",
		bitCount(TinyInt, math.MaxUint8), bitCount(SmallInt, math.MaxUint16), bitCount(Integer, math.MaxUint32), bitCount(BigInt, -1)),
	define("width_bucket", "Which of so many equal buckets between two bounds the number is in, from 1; as in Spark.", total(fn.WidthBucket)),
	define("isfinite", "Whether the number is neither infinite nor NaN.", total(fn.IsFinite)),
	define("isinf", "Whether it is infinite.", total(fn.IsInf)),
	define("nanvl", "The first number, or the second if that is NaN.", rule(unlessNaN, Double, Double, Double)),
	define("signbit", "Whether its sign is negative, as that of -0.0 is.", total(math.Signbit)),
	define("nextafter", "The neighbour of the first number towards the second.", total(math.Nextafter32), total(math.Nextafter)),
	define("cbrt", "The cube root.", total(math.Cbrt)),
	define("hypot", "The root of the sum of two squares.", total(math.Hypot)),
	define("log1p", "`ln(1 + x)`, accurate near 0.", total(math.Log1p)),
	define("expm1", "`exp(x) - 1`, accurate near 0.", total(math.Expm1)),
	define("gamma", "The gamma function.", total(math.Gamma)),
	define("lgamma", "Its logarithm.", total(fn.LogGamma)),
	define("degrees", "Converts from radians.", total(fn.Degrees)),
	define("radians", "Converts from degrees.", total(fn.Radians)),
	define("sin", "The sine.", total(elementary.Sin)),
	define("cos", "The cosine.", total(elementary.Cos)),
	define("tan", "The tangent.", total(math.Tan)),
	define("cot", "The cotangent.", total(fn.Cot)),
	define("asin", "The inverse sine.", total(math.Asin)),
	define("acos", "The inverse cosine.", total(math.Acos)),
	define("atan", "The inverse tangent.", total(math.Atan)),
	define("atan2", "The angle of the point with the given y and x.", total(math.Atan2)),
	define("sinh", "The hyperbolic sine.", total(math.Sinh)),
	define("cosh", "The hyperbolic cosine.", total(math.Cosh)),
	define("tanh", "The hyperbolic tangent.", total(math.Tanh)),
	define("asinh", "The inverse of `sinh`.", total(math.Asinh)),
	define("acosh", "The inverse of `cosh`.", total(math.Acosh)),
	define("atanh", "The inverse of `tanh`.", total(math.Atanh)),
}

var (
	toEven         = rounding{fn.RoundEvenDecimal, fn.RoundEvenWide, Func{Impl: fn.RoundEvenWideToTens}, true}
	roundingToEven = slices.Concat(
		forTypes(integerTypes, func(t Type) overload { return inRoomy(t, 1, Func{Impl: fn.RoundEvenInt}, places, t) }),
		ofFloats(fn.RoundEvenFloat64To, places...), []overload{toEven.toPlaces()})
)

func bitCount(t Type, mask int64) overload { return total(fn.BitCount).given(1, mask).from(t) }

func unlessNaN(s site) (Expr, error) {
	if err := s.checkCopies(2); err != nil {
		return nil, err
	}
	return If(s.with(s.args[0]).call(Func{Impl: fn.IsNaN, Total: true}, Boolean), s.args[1], s.args[0]), nil
}
