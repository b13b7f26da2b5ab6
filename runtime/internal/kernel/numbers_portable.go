//go:build !(goexperiment.simd && amd64)

package kernel

// ShortNumbers reads none without vector instructions.
func ShortNumbers(_, _ []int64, _ []byte, _, _ []uint32, _ byte) int { return 0 }
