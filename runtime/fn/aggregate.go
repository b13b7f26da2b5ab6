package fn

import (
	"math"
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

// The exact sums have room for 2^63 rows of their largest argument. So they
// check nothing as they go, and whether one overflows does not depend on the
// order of the rows or on how they were partitioned.

// A Sum adds up integers or narrow decimals.
type Sum struct{ total value.Int128 }

// Add adds one value.
func (s *Sum) Add(n int64) {
	lo, carry := bits.Add64(s.total.Lo, uint64(n), 0)
	hi, _ := bits.Add64(uint64(s.total.Hi), uint64(n>>63), carry)
	s.total = value.Int128{Lo: lo, Hi: int64(hi)}
}

// AddIf adds one value if it counts.
func (s *Sum) AddIf(n int64, counts bool) { s.Add(n & -BoolToInt64(counts)) }

// Merge adds the values of another state.
func (s *Sum) Merge(t *Sum) { s.total = AddWide(s.total, t.total) }

// Result returns the sum, which has at most 38 digits.
func (s *Sum) Result() value.Int128 { return s.total }

// A Tally adds up counts, which cannot overflow.
type Tally struct{ total int64 }

// Add adds one count.
func (s *Tally) Add(n int64) { s.total += n }

// Merge adds the counts of another state.
func (s *Tally) Merge(t *Tally) { s.total += t.total }

// Result returns the sum.
func (s *Tally) Result() int64 { return s.total }

// A Sum19 adds up decimals of 19 digits, such as differences of narrow ones.
// They are the only wide decimals whose sum needs no third word.
type Sum19 struct{ total value.Int128 }

// Add adds one value.
func (s *Sum19) Add(v value.Int128) { s.total, _ = s.total.Add(v) }

// Merge adds the values of another state.
func (s *Sum19) Merge(t *Sum19) { s.Add(t.total) }

// Result returns the sum, which has at most 38 digits.
func (s *Sum19) Result() value.Int128 { return s.total }

// A WideSum adds up wide decimals.
type WideSum struct{ lo, mid, hi uint64 }

// Add adds one value.
func (s *WideSum) Add(v value.Int128) {
	var carry uint64
	s.lo, carry = bits.Add64(s.lo, v.Lo, 0)
	s.mid, carry = bits.Add64(s.mid, uint64(v.Hi), carry)
	s.hi += uint64(v.Hi>>63) + carry
}

// Merge adds the values of another state.
func (s *WideSum) Merge(t *WideSum) {
	var carry uint64
	s.lo, carry = bits.Add64(s.lo, t.lo, 0)
	s.mid, carry = bits.Add64(s.mid, t.mid, carry)
	s.hi += t.hi + carry
}

// Result returns the sum, and fails if it has more than 38 digits.
func (s *WideSum) Result() value.Int128 {
	total := value.Int128{Lo: s.lo, Hi: int64(s.mid)}
	if int64(s.hi) != total.Hi>>63 || !total.Fits(value.MaxDigits) {
		Fail("overflow: a sum does not fit the 38 digits of a DECIMAL")
	}
	return total
}

// SumToInt64 returns a sum of integers as a BIGINT, and fails if it does not fit.
func SumToInt64(sum value.Int128) int64 {
	n, ok := sum.Int64()
	if !ok {
		panic(errorf("%v; sum a DECIMAL(38,0) instead", overflowf(bigInt, "the sum %s", showDecimal(sum, 0))))
	}
	return n
}

// Mean returns sum / 10^scale / count. It carries twice a float's precision, so
// that in effect it rounds once.
func Mean(sum value.Int128, count int64, scale int) float64 {
	if small, ok := sum.Int64(); ok && uint64(small+1<<53) <= 1<<54 && scale <= 6 && count < 1<<33 {
		return float64(small) / float64(value.Pow10(scale)*count) // both are exact
	}
	n, nRest := twoFloats(sum)
	unit, unitRest := twoFloats(value.WidePow10(scale))
	d := float64(unit * float64(count))
	dRest := math.FMA(unitRest, float64(count), math.FMA(unit, float64(count), -d))
	q := n / d
	return q + math.FMA(-q, dRest, math.FMA(-q, d, n)+nRest)/d
}

// twoFloats returns the leading 53 bits of v, and the rest.
func twoFloats(v value.Int128) (lead, rest float64) {
	if v.Hi < 0 {
		lead, rest = twoFloats(v.Neg())
		return -lead, -rest
	}
	lead = v.Float64()
	return lead, SubWide(v, wideOfWhole(lead)).Float64()
}

// WholeMean returns sum / count, rounded to the nearest with halves towards zero.
func WholeMean(sum value.Int128, count int64) int64 {
	mean, rest := sum.QuoRem(value.Widen(count))
	if AsInt64(rest.Abs()) > count/2 {
		return AsInt64(mean) + (sum.Hi>>63 | 1)
	}
	return AsInt64(mean)
}

// A SpanMean averages intervals.
type SpanMean struct {
	count, months, days int64
	micros              Sum
}

// Add takes in one interval.
func (s *SpanMean) Add(bits value.Int128) {
	span := value.SpanFromBits(bits)
	s.count, s.months, s.days = s.count+1, s.months+int64(span.Months), s.days+int64(span.Days)
	s.micros.Add(span.Micros)
}

// Merge takes in the intervals of another state.
func (s *SpanMean) Merge(t *SpanMean) {
	s.count, s.months, s.days = s.count+t.count, s.months+t.months, s.days+t.days
	s.micros.Merge(&t.micros)
}

// Result divides field by field, and passes each remainder down. As in DuckDB, the last is added whole.
func (s *SpanMean) Result() value.Int128 {
	n := max(s.count, 1)
	spareDays := s.months % n * value.DaysPerMonth
	micros, rest := s.micros.total.QuoRem(value.Widen(n))
	spare, spareRest := value.Product(s.days%n+spareDays%n, value.MicrosPerDay).QuoRem(value.Widen(n))
	total := AddInt64(AsInt64(micros), AsInt64(spare)+AsInt64(rest)+AsInt64(spareRest))
	return value.Span{Months: int32(s.months / n), Days: Int64ToInt32(s.days/n + spareDays/n), Micros: total}.Bits()
}

// A FloatSum adds up floats.
type FloatSum struct{ total float64 }

// Add adds one value. The conversion keeps Go from fusing the addition with a
// multiplication that gave f, which only some processors would do.
func (s *FloatSum) Add(f float64) { s.total += float64(f) }

// AddIf adds one value if it counts. The total is never -0, so adding 0 leaves it as it is.
func (s *FloatSum) AddIf(f float64, counts bool) {
	s.total += math.Float64frombits(math.Float64bits(f) & uint64(-BoolToInt64(counts)))
}

// Merge adds the values of another state.
func (s *FloatSum) Merge(t *FloatSum) { s.total += t.total }

// Result returns the sum.
func (s *FloatSum) Result() float64 { return s.total }

// A CarefulSum is a [FloatSum] that also adds up what rounding loses (Neumaier).
type CarefulSum struct{ total, lost float64 }

// Add adds one value.
func (s *CarefulSum) Add(f float64) {
	larger, smaller := s.total, float64(f)
	if math.Abs(larger) < math.Abs(smaller) {
		larger, smaller = smaller, larger
	}
	if s.total = larger + smaller; !math.IsInf(s.total, 0) {
		s.lost += larger - s.total + smaller
	}
}

// Merge adds the values of another state.
func (s *CarefulSum) Merge(t *CarefulSum) {
	s.Add(t.total)
	s.lost += t.lost
}

// Result returns the sum.
func (s *CarefulSum) Result() float64 { return s.total + s.lost }

// A Product multiplies floats. It holds the bits by which that differs from 1, so that its zero is ready.
type Product struct{ bits uint64 }

const bitsOfOne = 0x3FF << 52

// Add multiplies by one value.
func (s *Product) Add(f float64) { s.bits = math.Float64bits(s.Result()*f) ^ bitsOfOne }

// Merge multiplies by the values of another state.
func (s *Product) Merge(t *Product) { s.Add(t.Result()) }

// Result returns the product.
func (s *Product) Result() float64 { return math.Float64frombits(s.bits ^ bitsOfOne) }

// CommonBits finds the bits that all integers have.
type CommonBits struct{ missing int64 }

// Add takes in one value.
func (s *CommonBits) Add(n int64) { s.missing |= ^n }

// Merge takes in the values of another state.
func (s *CommonBits) Merge(t *CommonBits) { s.missing |= t.missing }

// Result returns the bits.
func (s *CommonBits) Result() int64 { return ^s.missing }

// AnyBits finds the bits that any integer has.
type AnyBits struct{ bits int64 }

// Add takes in one value.
func (s *AnyBits) Add(n int64) { s.bits |= n }

// Merge takes in the values of another state.
func (s *AnyBits) Merge(t *AnyBits) { s.bits |= t.bits }

// Result returns the bits.
func (s *AnyBits) Result() int64 { return s.bits }

// OddBits finds the bits that an odd number of integers have.
type OddBits struct{ bits int64 }

// Add takes in one value.
func (s *OddBits) Add(n int64) { s.bits ^= n }

// Merge takes in the values of another state.
func (s *OddBits) Merge(t *OddBits) { s.bits ^= t.bits }

// Result returns the bits.
func (s *OddBits) Result() int64 { return s.bits }
