package fn

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/value"
)

// Decimals arrive unscaled, and the compiler has aligned their scales. So the
// scales that these functions take serve only to word an error.

// maxNarrow is the greatest unscaled value of a narrow decimal.
const maxNarrow = 1e18 - 1

// AddDecimal returns a + b, which the operands' precisions keep from overflowing.
func AddDecimal(a, b int64) int64 { return a + b }

// SubDecimal returns a - b, which the operands' precisions keep from overflowing.
func SubDecimal(a, b int64) int64 { return a - b }

// MulDecimal returns a * b, which the operands' precisions keep from overflowing.
func MulDecimal(a, b int64) int64 { return a * b }

// MulDecimalChecked returns a * b, and fails if that has more than 18 digits.
func MulDecimalChecked(a, b int64, aScale, bScale int) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	// The first test is the cheap one, and settles it unless an operand is negative.
	if (hi != 0 || lo > maxNarrow) && (int64(hi)-a>>63&b-b>>63&a != int64(lo)>>63 || lo+maxNarrow > 2*maxNarrow) {
		panic(badProduct{a, b, aScale, bScale})
	}
	return int64(lo)
}

type badProduct struct {
	a, b           int64
	aScale, bScale int
}

func (badProduct) fromQuery() {}

func (e badProduct) Error() string {
	t := value.DecimalOf(value.MaxNarrowDigits, e.aScale+e.bScale)
	a, b := showDecimal(value.Widen(e.a), e.aScale), showDecimal(value.Widen(e.b), e.bScale)
	return overflowf(t, "%s * %s", a, b).Error() + "; cast an operand to a DECIMAL of more than 18 digits"
}

// MulDecimalToWide returns a * b in two words.
func MulDecimalToWide(a, b int64) value.Int128 { return value.Product(a, b) }

// ModDecimal returns a % b, and fails if b is zero.
func ModDecimal(a, b int64, scale int) int64 {
	if b == 0 {
		panic(zeroModulus(showDecimal(value.Widen(a), scale)))
	}
	return a % b
}

func zeroModulus(dividend string) Error { return errorf("division by zero: %s %% 0", dividend) }

// NegDecimal returns -a.
func NegDecimal(a int64) int64 { return -a }

// AbsDecimal returns the magnitude of a.
func AbsDecimal(a int64) int64 { return max(a, -a) }

// AddWide returns a + b, which the operands' precisions keep from overflowing.
func AddWide(a, b value.Int128) value.Int128 {
	sum, _ := a.Add(b)
	return sum
}

// SubWide returns a - b, which the operands' precisions keep from overflowing.
func SubWide(a, b value.Int128) value.Int128 {
	difference, _ := a.Sub(b)
	return difference
}

// MulWide returns a * b, which the operands' precisions keep from overflowing.
func MulWide(a, b value.Int128) value.Int128 {
	hi, lo := bits.Mul64(a.Lo, b.Lo)
	return value.Int128{Lo: lo, Hi: int64(hi) + a.Hi*int64(b.Lo) + b.Hi*int64(a.Lo)}
}

// AddWideChecked returns a + b, and fails if that has more than 38 digits.
func AddWideChecked(a, b value.Int128, scale int) value.Int128 {
	sum, ok := a.Add(b)
	if !ok || !sum.Fits(value.MaxDigits) {
		panic(overflowf(widest(scale), "%s + %s", showDecimal(a, scale), showDecimal(b, scale)))
	}
	return sum
}

// SubWideChecked returns a - b, and fails if that has more than 38 digits.
func SubWideChecked(a, b value.Int128, scale int) value.Int128 {
	difference, ok := a.Sub(b)
	if !ok || !difference.Fits(value.MaxDigits) {
		panic(overflowf(widest(scale), "%s - %s", showDecimal(a, scale), showDecimal(b, scale)))
	}
	return difference
}

// MulWideChecked returns a * b, and fails if that has more than 38 digits.
func MulWideChecked(a, b value.Int128, aScale, bScale int) value.Int128 {
	product, ok := a.Mul(b)
	if !ok || !product.Fits(value.MaxDigits) {
		panic(overflowf(widest(aScale+bScale), "%s * %s", showDecimal(a, aScale), showDecimal(b, bScale)))
	}
	return product
}

func widest(scale int) value.Type { return value.DecimalOf(value.MaxDigits, scale) }

// ModWide returns a % b, and fails if b is zero.
func ModWide(a, b value.Int128, scale int) value.Int128 {
	if b == (value.Int128{}) {
		panic(zeroModulus(showDecimal(a, scale)))
	}
	_, remainder := a.QuoRem(b)
	return remainder
}

// ModDecimalsAsFloat64 returns a % b for decimals that no one DECIMAL type holds.
// Unlike the remainder of floats it fails if b is zero.
func ModDecimalsAsFloat64(a, b float64) float64 {
	if b == 0 {
		panic(zeroModulus(show(a)))
	}
	return ModFloat64(a, b)
}

// NegWide returns -a.
func NegWide(a value.Int128) value.Int128 { return a.Neg() }

// AbsWide returns the magnitude of a.
func AbsWide(a value.Int128) value.Int128 { return a.Abs() }
