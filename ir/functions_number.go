package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/elementary"
)

var numberFunctions = []*function{
	define("abs", "The magnitude.",
		checked(fn.AbsInt8), checked(fn.AbsInt16), checked(fn.AbsInt32), checked(fn.AbsInt64),
		total(fn.AbsFloat32), total(fn.AbsFloat64), decimalUnary(fn.AbsDecimal, fn.AbsWide)),
	define("sign", "-1, 0 or 1 as the number is negative, zero or positive.", total(fn.Sign)),
	define("round", "Rounds to a whole number or to so many decimal places, with halves away from zero.", slices.Concat(
		unchanged(integerTypes...), ofFloats(fn.RoundFloat64), []overload{toNearest.toWhole()},
		forTypes(integerTypes, func(t Type) overload { return inRoomy(t, 1, Func{Impl: fn.RoundInt}, places, t) }),
		ofFloats(fn.RoundFloat64To, places...), []overload{toNearest.toPlaces()})...),
	define("trunc", "Rounds towards zero, to a whole number or to so many decimal places. "+
		"Of a date, as in Spark, the first day of its 'year', 'quarter', 'month' or 'week'.", slices.Concat(
		unchanged(integerTypes...), ofFloats(fn.TruncFloat64), []overload{towardsZero.toWhole()},
		forTypes(integerTypes, func(t Type) overload { return inRoomy(t, 1, Func{Impl: fn.TruncInt, Total: true}, places) }),
		ofFloats(fn.TruncFloat64To, places...), []overload{towardsZero.toPlaces(), checked(fn.TruncDate).lenient()})...),
	define("floor", "Rounds down to a whole number.", append(ofFloats(fn.FloorFloat64), downwards.toWhole())...),
	define("ceil ceiling", "Rounds up to a whole number.", append(ofFloats(fn.CeilFloat64), upwards.toWhole())...),
	define("sqrt", "The square root; NaN for a negative number.", total(fn.Sqrt)),
	define("pow power", "The first number to the power of the second.", total(elementary.Pow)),
	define("exp", "e to the power of the number.", total(elementary.Exp)),
	define("ln", "The natural logarithm.", total(elementary.Ln)),
	define("log", "The logarithm to base 10, or of the second number to the base of the first. Spark's `log(x)` is `ln`.", total(elementary.Log10), total(elementary.Log)),
	define("log10", "The logarithm to base 10.", total(elementary.Log10)),
	define("log2", "The logarithm to base 2.", total(elementary.Log2)),
	define("pi", "The number π.", total(fn.Pi)),
	define("isnan", "Whether the number is NaN.", total(fn.IsNaN)),
}

// places is the second parameter of round and trunc.
var places = []Type{Integer}

// ofFloats returns the overloads for FLOAT and DOUBLE of a total function of a DOUBLE.
func ofFloats(impl any, further ...Type) []overload {
	return forTypes([]Type{Float, Double}, func(t Type) overload {
		return inRoomy(t, 1, Func{Impl: impl, Total: true}, further)
	})
}
