package fn

import (
	"math"
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

// GCD returns the greatest common divisor, which is not negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return AbsInt64(a)
}

// LCM returns the least common multiple, which is not negative.
func LCM(a, b int64) int64 {
	if a == 0 || b == 0 {
		return 0
	}
	return AbsInt64(MulInt64(a/GCD(a, b), b))
}

// Factorial returns n!, and fails if that is not a BIGINT.
func Factorial(n int32) int64 {
	if n < 0 || n > 20 {
		panic(errorf("factorial takes a number from 0 to 20, not %d", n))
	}
	product := int64(1)
	for i := range int64(n) {
		product *= i + 1
	}
	return product
}

// BitCount returns how many bits of n are set, among those of the mask.
func BitCount(n, mask int64) int8 { return int8(bits.OnesCount64(uint64(n & mask))) }

// PositiveMod returns Spark's pmod: the remainder, plus b if it is negative.
func PositiveMod(a, b int64) int64 {
	rest := ModInt64(a, b)
	if rest < 0 && b > 0 {
		return rest + b
	}
	return rest
}

// FloorDiv returns a / b rounded down.
func FloorDiv(a, b float64) float64 { return math.Floor(a / b) }

// FloorMod returns what [FloorDiv] leaves, which has the sign of b.
func FloorMod(a, b float64) float64 { return a - float64(b*FloorDiv(a, b)) }

// Even rounds away from zero to an even number.
func Even(x float64) float64 {
	whole := math.Ceil(math.Abs(x))
	return math.Copysign(finiteOr(whole+math.Mod(whole, 2), whole), x)
}

// RoundEvenFloat64To is [RoundFloat64To] with halves to the even neighbour.
func RoundEvenFloat64To(x float64, places int32) float64 {
	return floatTo(x, int(places), math.RoundToEven)
}

// RoundEvenInt is [RoundInt] with halves to the even neighbour.
func RoundEvenInt(n int64, places int32, t value.Type) int64 {
	return roundInt(n, places, t, RoundEvenWide)
}

// RoundEvenDecimal is [RoundDecimal] with halves to the even neighbour.
func RoundEvenDecimal(v, unit int64) int64 {
	if cut := v / unit; cut%2 == 0 && AbsDecimal(v%unit) == unit/2 {
		return cut
	}
	return RoundDecimal(v, unit)
}

// RoundEvenWide is [RoundWide] with halves to the even neighbour.
func RoundEvenWide(v value.Int128, digits int) value.Int128 {
	unit := value.WidePow10(digits)
	if cut, rest := v.QuoRem(unit); cut.Lo%2 == 0 && rest.Abs() == SubWide(unit, rest.Abs()) {
		return cut
	}
	return RoundWide(v, digits)
}

// RoundEvenWideToTens is [RoundWideToTens] with halves to the even neighbour.
func RoundEvenWideToTens(v value.Int128, scale, zeros int) value.Int128 {
	return roundToTens(v, scale, zeros, RoundEvenWide)
}

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// IsInf reports whether x is infinite.
func IsInf(x float64) bool { return math.IsInf(x, 0) }

// QuotientUnlessZero returns a / b, or NULL if b is zero.
func QuotientUnlessZero(a, b float64) (float64, bool) { return a / b, b != 0 }

// WidthBucket returns which of n equal buckets from first to last x is in, counting from 1: 0 before
// them and n+1 after. It is NULL if there are no such buckets.
func WidthBucket(x, first, last float64, n int64) (int64, bool) {
	if n <= 0 || n == math.MaxInt64 || math.IsNaN(x) || first == last || !IsFinite(first) || !IsFinite(last) {
		return 0, false
	}
	if first > last {
		x, first, last = -x, -first, -last
	}
	switch {
	case x < first:
		return 0, true
	case x >= last:
		return n + 1, true
	}
	return int64(float64(n)*(x-first)/(last-first)) + 1, true
}
