// Package elementary holds the exponential, the logarithms, powers, the sine and the cosine.
//
// Those of package math take three times as long as the C library's, since they divide and
// branch where these look up a table. They are also less exact: most of all math.Pow,
// which rounds once for each bit of the exponent. It still gives the rare and special cases.
package elementary

import "math"

// A pair is a number of twice a float's precision: the sum of the two.
type pair struct{ hi, lo float64 }

// sum is exact if a is the larger in magnitude, or zero.
func sum(a, b float64) pair {
	hi := a + b
	return pair{hi, a - hi + b}
}

func (a pair) plus(b pair) pair {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a pair) times(b pair) pair {
	hi := float64(a.hi * b.hi)
	return pair{hi, math.FMA(a.hi, b.hi, -hi) + (a.hi*b.lo + a.lo*b.hi)}
}

func (a pair) over(b pair) pair {
	hi := a.hi / b.hi
	return pair{hi, (math.FMA(-hi, b.hi, a.hi) + a.lo - hi*b.lo) / b.hi}
}

// The leading part is so short that its products with small integers are exact.
const (
	ln2Hi = 0x1.62e42fefap-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Adding this to a number below 2^51 leaves no bits for its fraction.
const rounder = 0x1.8p52

func nearest(x float64) float64 { return float64(x+rounder) - rounder }

// seriesLog is the slow logarithm from which the tables are made, of a number from 1/2 to 2.
func seriesLog(x float64) pair {
	s := pair{x - 1, 0}.over(sum(2, x).plus(pair{-1, 0}))
	square, tail := s.times(s), 0.0
	for n := 45.0; n > 5; n -= 2 {
		tail = (tail + 1/n) * square.hi
	}
	series := pair{tail, 0}
	for n := 5.0; n > 0; n -= 2 {
		if series = (pair{1, 0}).over(pair{n, 0}).plus(series); n > 1 {
			series = series.times(square)
		}
	}
	return series.times(pair{2 * s.hi, 2 * s.lo})
}
