package value

import (
	"math"
	"math/bits"
)

// Widen returns n in two words.
func Widen(n int64) Int128 { return Int128{Lo: uint64(n), Hi: n >> 63} }

// Int64 returns the low word of a, and whether that is all of it.
func (a Int128) Int64() (n int64, ok bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Add returns a+b. If that does not fit, it wraps around and ok is false.
func (a Int128) Add(b Int128) (sum Int128, ok bool) {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi := a.Hi + b.Hi + int64(carry)
	return Int128{lo, hi}, (hi^a.Hi)&(hi^b.Hi) >= 0
}

// Sub returns a-b. If that does not fit, it wraps around and ok is false.
func (a Int128) Sub(b Int128) (difference Int128, ok bool) {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi := a.Hi - b.Hi - int64(borrow)
	return Int128{lo, hi}, (a.Hi^b.Hi)&(hi^a.Hi) >= 0
}

// Product returns a*b, which always fits.
func Product(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{lo, int64(hi) - a>>63&b - b>>63&a}
}

// Mul returns a*b, and whether that fits.
func (a Int128) Mul(b Int128) (product Int128, ok bool) {
	x, smallX := a.Int64()
	y, smallY := b.Int64()
	if smallX && smallY {
		return Product(x, y), true
	}
	negative := a.Hi^b.Hi < 0
	if a, b = a.Abs(), b.Abs(); b.Hi != 0 {
		a, b = b, a
	}
	carry, lo := bits.Mul64(a.Lo, b.Lo)
	excess, hi := bits.Mul64(uint64(a.Hi), b.Lo)
	hi, carry = bits.Add64(hi, carry, 0)
	product = Int128{lo, int64(hi)}.negIf(negative)
	return product, b.Hi == 0 && excess|carry == 0 && (product.Hi < 0 == negative || product == Int128{})
}

// QuoRem returns a/b and a%b, truncating as Go does. It panics if b is zero.
func (a Int128) QuoRem(b Int128) (quotient, remainder Int128) {
	quotient, remainder = unsignedQuoRem(a.Abs(), b.Abs())
	return quotient.negIf(a.Hi^b.Hi < 0), remainder.negIf(a.Hi < 0)
}

// unsignedQuoRem divides two magnitudes of at most 2^127.
func unsignedQuoRem(a, b Int128) (quotient, remainder Int128) {
	aHi, bHi := uint64(a.Hi), uint64(b.Hi)
	if bHi == 0 {
		lo, r := bits.Div64(aHi%b.Lo, a.Lo, b.Lo)
		return Int128{lo, int64(aHi / b.Lo)}, Int128{Lo: r}
	}
	// Dividing by the top 64 bits of b gives the quotient or one more.
	dropped := bits.Len64(bHi)
	q, _ := bits.Div64(aHi>>dropped, aHi<<(64-dropped)|a.Lo>>dropped, bHi<<(64-dropped)|b.Lo>>dropped)
	hi, lo := bits.Mul64(q, b.Lo)
	remainder, _ = a.Sub(Int128{lo, int64(hi + q*bHi)})
	if remainder.Hi < 0 {
		remainder, _ = remainder.Add(b)
		q--
	}
	return Int128{Lo: q}, remainder
}

// Neg returns -a. The least value, which no decimal has, stays as it is.
func (a Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, a.Lo, 0)
	return Int128{lo, -a.Hi - int64(borrow)}
}

// Abs returns the magnitude of a, with the same exception as [Int128.Neg].
func (a Int128) Abs() Int128 { return a.negIf(a.Hi < 0) }

func (a Int128) negIf(negative bool) Int128 {
	if negative {
		return a.Neg()
	}
	return a
}

// Less reports whether a < b.
func (a Int128) Less(b Int128) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Compare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Compare(b Int128) int {
	switch {
	case a == b:
		return 0
	case a.Less(b):
		return -1
	}
	return 1
}

// Float64 converts a word by word, as DuckDB does, so past 53 bits the result
// may be the neighbour of the nearest float.
func (a Int128) Float64() float64 {
	if a.Hi == -1 {
		return -float64(math.MaxUint64-a.Lo) - 1
	}
	return float64(a.Lo) + float64(a.Hi)*(1<<64)
}

// Fits reports whether a has at most the given number of decimal digits.
func (a Int128) Fits(digits int) bool {
	a = a.Abs()
	return a.Hi >= 0 && a.Less(powersOfTen[digits])
}

// Pow10 returns 10^n, for n up to MaxNarrowDigits.
func Pow10(n int) int64 { return int64(powersOfTen[n].Lo) }

// WidePow10 returns 10^n, for n up to MaxDigits.
func WidePow10(n int) Int128 { return powersOfTen[n] }

// powersOfTen is written out so that it costs a job nothing at start.
var powersOfTen = [MaxDigits + 1]Int128{
	{1e0, 0}, {1e1, 0}, {1e2, 0}, {1e3, 0}, {1e4, 0}, {1e5, 0}, {1e6, 0}, {1e7, 0}, {1e8, 0}, {1e9, 0},
	{1e10, 0}, {1e11, 0}, {1e12, 0}, {1e13, 0}, {1e14, 0}, {1e15, 0}, {1e16, 0}, {1e17, 0}, {1e18, 0}, {1e19, 0},
	{0x6bc75e2d63100000, 0x5}, {0x35c9adc5dea00000, 0x36},
	{0x19e0c9bab2400000, 0x21e}, {0x02c7e14af6800000, 0x152d},
	{0x1bcecceda1000000, 0xd3c2}, {0x161401484a000000, 0x84595},
	{0xdcc80cd2e4000000, 0x52b7d2}, {0x9fd0803ce8000000, 0x33b2e3c},
	{0x3e25026110000000, 0x204fce5e}, {0x6d7217caa0000000, 0x1431e0fae},
	{0x4674edea40000000, 0xc9f2c9cd0}, {0xc0914b2680000000, 0x7e37be2022},
	{0x85acef8100000000, 0x4ee2d6d415b}, {0x38c15b0a00000000, 0x314dc6448d93},
	{0x378d8e6400000000, 0x1ed09bead87c0}, {0x2b878fe800000000, 0x13426172c74d82},
	{0xb34b9f1000000000, 0xc097ce7bc90715}, {0x00f436a000000000, 0x785ee10d5da46d9},
	{0x098a224000000000, 0x4b3b4ca85a86c47a},
}
