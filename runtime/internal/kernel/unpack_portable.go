//go:build !(goexperiment.simd && amd64)

package kernel

func unpackVector[T uint8 | uint16]([]T, []byte, int) bool            { return false }
func highestVector[T uint8 | uint16 | uint32]([]T) (done int, most T) { return 0, 0 }
func extremesVector(values []int64) (done int, least, most int64)     { return 0, values[0], values[0] }
func widenSignedVector([]int64, []int32) (done int)                   { return 0 }
