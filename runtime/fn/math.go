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
