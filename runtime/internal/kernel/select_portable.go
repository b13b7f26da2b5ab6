//go:build !(goexperiment.simd && amd64)

package kernel

func maskRangeVector[T Lane]([]uint64, []T, T, T) (done int)          { return 0 }
func maskLookupVector([]uint64, []uint8, []bool) (done int)           { return 0 }
func positionsVector([]uint16, []uint64) (n int, ok bool)             { return 0, false }
func compactVector([]uint16, []bool) (done, n int)                    { return 0, 0 }
func widenVector[T Lane]([]int64, []T, int64, []uint64) (done, n int) { return 0, 0 }
func indexVector(_, _ []byte) (at int, found bool)                    { return 0, false }
