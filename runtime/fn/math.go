package fn

import (
	"cmp"
	"math"
)

// Sign returns -1, 0 or 1 as x is negative, zero or positive; 0 for NaN.
func Sign(x float64) int8 {
	if math.IsNaN(x) {
		return 0
	}
	return int8(cmp.Compare(x, 0))
}

// IsNaN reports whether x is not a number.
func IsNaN(x float64) bool { return math.IsNaN(x) }

// Pi returns π.
func Pi() float64 { return math.Pi }

// Sqrt returns the square root of x.
func Sqrt(x float64) float64 { return math.Sqrt(x) }

// Pow returns x to the power y.
func Pow(x, y float64) float64 { return math.Pow(x, y) }

// Exp returns e to the power x.
func Exp(x float64) float64 { return math.Exp(x) }

// Ln returns the natural logarithm of x.
func Ln(x float64) float64 { return math.Log(x) }

// Log2 returns the binary logarithm of x. Unlike math.Log2 it stays accurate near 1.
func Log2(x float64) float64 {
	if 0.5 < x && x < 2 {
		return math.Log(x) / math.Ln2
	}
	return math.Log2(x)
}

// Log10 returns the decimal logarithm of x. Unlike math.Log10 it is exact for
// powers of ten, which floor(log10(x)) depends on.
func Log10(x float64) float64 {
	log := math.Log(x) / math.Ln10
	if n := math.Round(log); math.Abs(n) <= 308 && math.Pow10(int(n)) == x {
		return n
	}
	return log
}

// Log returns the logarithm of x to a base.
func Log(base, x float64) float64 { return Log10(x) / Log10(base) }
