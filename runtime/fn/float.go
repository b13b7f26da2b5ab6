package fn

import "math"

// AddFloat32 returns a + b.
func AddFloat32(a, b float32) float32 { return a + b }

// AddFloat64 returns a + b.
func AddFloat64(a, b float64) float64 { return a + b }

// SubFloat32 returns a - b.
func SubFloat32(a, b float32) float32 { return a - b }

// SubFloat64 returns a - b.
func SubFloat64(a, b float64) float64 { return a - b }

// MulFloat32 returns a * b.
func MulFloat32(a, b float32) float32 { return float32(a * b) }

// MulFloat64 returns a * b.
func MulFloat64(a, b float64) float64 { return float64(a * b) }

// QuoFloat32 returns a / b.
func QuoFloat32(a, b float32) float32 { return a / b }

// QuoFloat64 returns a / b.
func QuoFloat64(a, b float64) float64 { return a / b }

// DivFloat32 returns a / b, and fails if b is zero.
func DivFloat32(a, b float32) float32 { return a / divisor(a, b) }

// DivFloat64 returns a / b, and fails if b is zero.
func DivFloat64(a, b float64) float64 { return a / divisor(a, b) }

func divisor[T float32 | float64](a, b T) T {
	if b == 0 {
		panic(errorf("division by zero: %s // %s", show(a), show(b)))
	}
	return b
}

// ModFloat32 returns the remainder of a / b, with the sign of a.
func ModFloat32(a, b float32) float32 { return float32(math.Mod(float64(a), float64(b))) }

// ModFloat64 returns the remainder of a / b, with the sign of a.
func ModFloat64(a, b float64) float64 { return math.Mod(a, b) }

// NegFloat32 returns -a.
func NegFloat32(a float32) float32 { return -a }

// NegFloat64 returns -a.
func NegFloat64(a float64) float64 { return -a }

// AbsFloat32 returns the magnitude of a.
func AbsFloat32(a float32) float32 { return float32(math.Abs(float64(a))) }

// AbsFloat64 returns the magnitude of a.
func AbsFloat64(a float64) float64 { return math.Abs(a) }
