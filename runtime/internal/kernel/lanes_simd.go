//go:build goexperiment.simd && amd64

package kernel

import (
	"math"
	"simd/archsimd"
	"unsafe"
)

func subtractVector[T Lane](out, a, b []T) (done int) {
	if !hasAVX2 {
		return 0
	}
	for step := 32 / int(unsafe.Sizeof(a[0])); done+step <= len(a); done += step {
		switch unsafe.Sizeof(a[0]) {
		case 1:
			*vectorAt[archsimd.Uint8x32](out, done) = vectorAt[archsimd.Uint8x32](a, done).Sub(*vectorAt[archsimd.Uint8x32](b, done))
		case 2:
			*vectorAt[archsimd.Uint16x16](out, done) = vectorAt[archsimd.Uint16x16](a, done).Sub(*vectorAt[archsimd.Uint16x16](b, done))
		case 4:
			*vectorAt[archsimd.Uint32x8](out, done) = vectorAt[archsimd.Uint32x8](a, done).Sub(*vectorAt[archsimd.Uint32x8](b, done))
		default:
			*vectorAt[archsimd.Uint64x4](out, done) = vectorAt[archsimd.Uint64x4](a, done).Sub(*vectorAt[archsimd.Uint64x4](b, done))
		}
	}
	archsimd.ClearAVXUpperBits()
	return done
}

func floatKeysVector(out []int64, values []float64) (done int) {
	if !hasAVX512 {
		return floatKeysAVX2(out, values)
	}
	highest, infinity := archsimd.BroadcastInt64x8(math.MaxInt64), archsimd.BroadcastInt64x8(0x7FF<<52)
	for ; done+8 <= len(values); done += 8 {
		v := *vectorAt[archsimd.Int64x8](values, done)
		size, sign := v.And(highest), v.ShiftAllRight(63)
		isNaN := infinity.Sub(size).ShiftAllRight(63)
		*vectorAt[archsimd.Int64x8](out, done) = size.Xor(sign).Sub(sign).Or(isNaN).Xor(isNaN).Or(isNaN.And(highest))
	}
	archsimd.ClearAVXUpperBits()
	return done
}

func floatKeysAVX2(out []int64, values []float64) (done int) {
	if !hasAVX2 {
		return 0
	}
	var zero archsimd.Int64x4
	highest, infinity := archsimd.BroadcastInt64x4(math.MaxInt64), archsimd.BroadcastInt64x4(0x7FF<<52)
	for ; done+4 <= len(values); done += 4 {
		v := *vectorAt[archsimd.Int64x4](values, done)
		size, sign := v.And(highest), zero.Greater(v).ToInt64x4()
		isNaN := size.Greater(infinity).ToInt64x4()
		*vectorAt[archsimd.Int64x4](out, done) = size.Xor(sign).Sub(sign).AndNot(isNaN).Or(isNaN.And(highest))
	}
	archsimd.ClearAVXUpperBits()
	return done
}

func unpackPlaneVector(plane, packed []uint8, shift int, keep uint64) (done int) {
	if !hasAVX2 {
		return 0
	}
	by, kept := archsimd.BroadcastUint64x4(uint64(shift)), archsimd.BroadcastUint64x4(keep)
	for ; done < len(plane); done += 32 {
		*vectorAt[archsimd.Uint64x4](plane, done) = vectorAt[archsimd.Uint64x4](packed, done).ShiftRight(by).And(kept)
	}
	archsimd.ClearAVXUpperBits()
	return done
}

func addMultipleVector(sums, digits []int64, factor int) (done int) {
	if !hasAVX2 {
		return 0
	}
	by := archsimd.BroadcastUint32x8(uint32(factor))
	for ; done+8 <= len(sums); done += 8 {
		to, from := vectorAt[[2]archsimd.Uint32x8](sums, done), vectorAt[[2]archsimd.Uint32x8](digits, done)
		to[0], to[1] = from[0].Mul(by).Add(to[0]), from[1].Mul(by).Add(to[1])
	}
	archsimd.ClearAVXUpperBits()
	return done
}
