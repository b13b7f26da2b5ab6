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

// A FloatSum adds up floats.
type FloatSum struct{ total float64 }

// Add adds one value. The conversion keeps Go from fusing the addition with a
// multiplication that gave f, which only some processors would do.
func (s *FloatSum) Add(f float64) { s.total += float64(f) }

// Merge adds the values of another state.
func (s *FloatSum) Merge(t *FloatSum) { s.total += t.total }

// Result returns the sum.
func (s *FloatSum) Result() float64 { return s.total }

// A Spread adds up squared distances from the mean, by Welford's method, which
// stays accurate when the values are large and close together.
type Spread struct{ count, mean, squares float64 }

// Add takes in one value.
func (s *Spread) Add(f float64) {
	s.count++
	distance := f - s.mean
	s.mean += distance / s.count
	s.squares += float64(distance * (f - s.mean))
}

// Merge takes in the values of another state.
func (s *Spread) Merge(t *Spread) {
	switch {
	case s.count == 0:
		*s = *t
	case t.count > 0:
		distance, share := t.mean-s.mean, t.count/(s.count+t.count)
		s.squares += t.squares + float64(distance*distance*s.count*share)
		s.mean += float64(distance * share)
		s.count += t.count
	}
}

// Result returns the sum of squares. That of one value is 0 even if it is infinite.
func (s *Spread) Result() float64 {
	if s.count <= 1 {
		return 0
	}
	return s.squares
}

// Variance returns the variance of count values from the result of their
// [Spread]. A sample loses one degree of freedom, and a population none.
func Variance(squares float64, count, lost int64) float64 { return squares / float64(count-lost) }
