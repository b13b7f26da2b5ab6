package elementary

import "math"

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if size := math.Abs(x); 0 < size && size < maxTurned {
		return turned(x, 0)
	}
	return math.Sin(x)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if math.Abs(x) < maxTurned {
		return turned(x, 1)
	}
	return math.Cos(x)
}

const (
	maxTurned = 1 << 28

	quarterHi = 0x1.921fb54442d18p0
	quarterLo = math.Pi/2 - quarterHi
)

// turned returns the sine of x plus so many quarter turns. It computes both series, since a
// branch on the quadrant would be mispredicted.
func turned(x float64, quarters int64) float64 {
	n := nearest(x * (2 / math.Pi))
	r := sum(math.FMA(-n, quarterHi, x), -n*quarterLo)
	z := r.hi * r.hi
	z2 := z * z
	odd := (-1.0/6 + z*(1.0/120)) + z2*((-1.0/5040+z*(1.0/362880))+z2*((-1.0/39916800+z*(1.0/6227020800))+z2*(-1.0/1307674368000+z*(1.0/355687428096000))))
	even := (1.0/24 - z*(1.0/720)) + z2*((1.0/40320-z*(1.0/3628800))+z2*((1.0/479001600-z*(1.0/87178291200))+z2*(1.0/20922789888000)))
	lead := sum(1, -z/2)
	both := [2]float64{r.hi + (r.lo*lead.hi + r.hi*z*odd), lead.hi + (lead.lo + (z2*even - r.hi*r.lo))}
	quarters += int64(n)
	return math.Float64frombits(math.Float64bits(both[quarters&1]) ^ uint64(quarters>>1)<<63)
}
