package fn

import "math"

// Degrees converts from radians.
func Degrees(x float64) float64 { return x * (180 / math.Pi) }

// Radians converts from degrees.
func Radians(x float64) float64 { return x * (math.Pi / 180) }

// Cot returns the cotangent.
func Cot(x float64) float64 { return 1 / math.Tan(x) }

// LogGamma returns the logarithm of the magnitude of the gamma function.
func LogGamma(x float64) float64 {
	log, _ := math.Lgamma(x)
	return log
}
