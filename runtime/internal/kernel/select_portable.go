//go:build !(goexperiment.simd && amd64)

package kernel

type vectorScratch struct{} //nolint:unused // only the vector kernels need more room

func maskRangeVector[T Lane]([]uint64, []T, T, T) (done int)                     { return 0 }
func maskLookupVector([]uint64, []uint8, *[256]bool) (done int)                  { return 0 }
func maskBitsVector[T Lane]([]uint64, []T, int64, []uint64, *Scratch) (done int) { return 0 }
func maskBloomVector(_, _, _ []uint64, _ uint, _ *Scratch) (done int)            { return 0 }
func positionsVector([]uint16, []uint64) (n int, ok bool)                        { return 0, false }
func compactVector([]uint16, []uint64) (done, n int)                             { return 0, 0 }
func widenVector[T Lane]([]int64, []T, int64, []uint64) (done, n int)            { return 0, 0 }
func subtractVector[T Lane](_, _, _ []T) (done int)                              { return 0 }
func unpackPlaneVector(_, _ []uint8, _ int, _ uint64) (done int)                 { return 0 }
func addMultipleVector(_, _ []int64, _ int) (done int)                           { return 0 }
func floatKeysVector([]int64, []float64) (done int)                              { return 0 }
func testBloomVector([]uint64, int, *Scratch) (done int)                         { return 0 }
func countBelowVector([]uint32, uint32) (n int)                                  { return 0 }

func sight(out *[64]sighting, text []byte, at int, needle string) (n, next int) {
	return sightPortable(out, text, at, needle)
}

// NearBits returns a span such that MaskBits is several times quicker for 64 values within it.
func NearBits() uint64 { return 0 }
