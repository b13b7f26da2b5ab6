package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// ToInterval returns an interval of n units.
func ToInterval(n int64, unit value.Part) value.Span {
	s, ok := value.Span{}.Plus(n, unit.Length())
	if !ok {
		panic(overflowf(interval, "%d * '1 %s'", n, unit))
	}
	return s
}

// FractionToInterval is like [ToInterval] for a unit of less than a day, of
// which n need not be a whole number.
func FractionToInterval(n float64, unit value.Part) value.Span {
	micros := math.RoundToEven(n * float64(unit.Length().Micros))
	if math.Abs(micros) < 1<<63 {
		return value.Span{Micros: int64(micros)}
	}
	panic(overflowf(interval, "%s * '1 %s'", show(n), unit))
}

// IntervalLength returns the microseconds in s, by which intervals compare.
func IntervalLength(s value.Span) value.Int128 { return s.Normal() }

// AddIntervals returns a + b, field by field.
func AddIntervals(a, b value.Span) value.Span {
	sum, ok := a.Plus(1, b)
	if !ok {
		panic(overflowf(interval, "%s + %s", show(a), show(b)))
	}
	return sum
}

// SubIntervals returns a - b, field by field.
func SubIntervals(a, b value.Span) value.Span {
	difference, ok := a.Plus(-1, b)
	if !ok {
		panic(overflowf(interval, "%s - %s", show(a), show(b)))
	}
	return difference
}

// NegInterval returns -s.
func NegInterval(s value.Span) value.Span { return MulInterval(s, -1) }

// MulInterval returns s * n, field by field.
func MulInterval(s value.Span, n int64) value.Span {
	product, ok := value.Span{}.Plus(n, s)
	if !ok {
		panic(overflowf(interval, "%s * %d", show(s), n))
	}
	return product
}

// ScaleInterval returns s * f. Fractions of a month become days, and fractions
// of a day become time.
func ScaleInterval(s value.Span, f float64) value.Span {
	product, ok := scaled(s, f)
	if !ok {
		panic(overflowf(interval, "%s * %s", show(s), show(f)))
	}
	return product
}

// DivInterval returns s / f in the manner of [ScaleInterval].
func DivInterval(s value.Span, f float64) value.Span {
	if f == 0 {
		panic(errorf("division by zero: %s / 0", show(s)))
	}
	quotient, ok := scaled(s, 1/f)
	if !ok {
		panic(overflowf(interval, "%s / %s", show(s), show(f)))
	}
	return quotient
}

// scaled rounds what spills from one field into the next to six places, as DuckDB
// does, so that a third of a month is just ten days.
func scaled(s value.Span, f float64) (product value.Span, ok bool) {
	sixPlaces := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	times := func(n int32) (whole, fraction float64) {
		whole = math.Trunc(float64(n) * f)
		return whole, math.FMA(float64(n), f, -whole)
	}
	months, monthFraction := times(s.Months)
	days, dayFraction := times(s.Days)
	spiltDays := sixPlaces(monthFraction * value.DaysPerMonth)
	seconds := sixPlaces((dayFraction + spiltDays - math.Trunc(spiltDays)) * secondsPerDay)
	days += math.Trunc(spiltDays) + math.Trunc(seconds/secondsPerDay)
	micros := math.RoundToEven(float64(float64(s.Micros)*f) + float64(math.Mod(seconds, secondsPerDay)*value.MicrosPerSecond))
	fits := func(x, limit float64) bool { return -limit <= x && x < limit }
	product = value.Span{Months: int32(months), Days: int32(days), Micros: int64(micros)}
	return product, fits(months, 1<<31) && fits(days, 1<<31) && fits(micros, 1<<63)
}
