//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"slices"
	"unsafe"
)

// An unpacking brings the bytes of each value into a lane of twice the width of the
// result, and shifts the value to the bottom of it.
type unpacking struct{ bytes, shifts byteTable }

func unpackings(laneBytes int) (byWidth [17]unpacking) {
	for width := range byWidth {
		for lane := range 64 / laneBytes {
			byWidth[width].shifts[lane*laneBytes] = uint8(lane * width % 8)
			for i := range laneBytes {
				byWidth[width].bytes[lane*laneBytes+i] = uint8(lane*width/8 + i)
			}
		}
	}
	return byWidth
}

var (
	toBytes, toShorts = unpackings(2), unpackings(4)
	lowBytes          = bytesOf(func(i int) int { return 2 * i })
	lowShorts         = bytesOf(func(i int) int { return 2*i - i%2 })
)

// unpackVector lets its last vector overlap the one before, so it does all or nothing.
func unpackVector[T uint8 | uint16](dst []T, src []byte, width int) bool {
	lanes := 64 / int(unsafe.Sizeof(dst[0]))
	if !hasAVX512 || len(dst) < lanes {
		return unpackAVX2(dst, src, width)
	}
	how, low, mask := &toBytes[width], lowBytes.load(), archsimd.BroadcastUint8x64(uint8(1<<width-1))
	if lanes == 32 {
		how, low, mask = &toShorts[width], lowShorts.load(), archsimd.BroadcastUint16x32(uint16(1<<width-1)).AsUint8x64()
	}
	bytes, shifts := how.bytes.load(), how.shifts.load()
	for next := 0; next < len(dst); next += lanes {
		i := min(next, len(dst)-lanes)
		at := i >> 3 * width
		a := vectorAt[archsimd.Uint8x64](src, at).Permute(bytes)
		b := vectorAt[archsimd.Uint8x64](src, at+lanes/16*width).Permute(bytes)
		if lanes == 64 {
			a, b = a.AsUint16x32().ShiftRight(shifts.AsUint16x32()).AsUint8x64(), b.AsUint16x32().ShiftRight(shifts.AsUint16x32()).AsUint8x64()
		} else {
			a, b = a.AsUint32x16().ShiftRight(shifts.AsUint32x16()).AsUint8x64(), b.AsUint32x16().ShiftRight(shifts.AsUint32x16()).AsUint8x64()
		}
		*vectorAt[archsimd.Uint8x64](dst, i) = a.ConcatPermute(b, low).And(mask)
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func highestVector[T uint8 | uint16 | uint32](codes []T) (done int, highest T) {
	lanes := 64 / int(unsafe.Sizeof(highest))
	if !hasAVX512 {
		return highestAVX2(codes)
	}
	var most archsimd.Uint8x64
	for ; done+lanes <= len(codes); done += lanes {
		switch v := *vectorAt[archsimd.Uint8x64](codes, done); lanes {
		case 64:
			most = most.Max(v)
		case 32:
			most = most.AsUint16x32().Max(v.AsUint16x32()).AsUint8x64()
		default:
			most = most.AsUint32x16().Max(v.AsUint32x16()).AsUint8x64()
		}
	}
	var each [64]T
	*vectorAt[archsimd.Uint8x64](each[:], 0) = most
	archsimd.ClearAVXUpperBits()
	return done, slices.Max(each[:lanes])
}

func extremesVector(values []int64) (done int, least, most int64) {
	if !hasAVX512 || len(values) < 16 {
		return extremesAVX2(values)
	}
	lo, hi := *vectorAt[archsimd.Int64x8](values, 0), *vectorAt[archsimd.Int64x8](values, 0)
	for ; done+16 <= len(values); done += 16 {
		v := vectorAt[[2]archsimd.Int64x8](values, done)
		lo, hi = lo.Min(v[0].Min(v[1])), hi.Max(v[0].Max(v[1]))
	}
	var each [16]int64
	*vectorAt[archsimd.Int64x8](each[:], 0), *vectorAt[archsimd.Int64x8](each[:], 8) = lo, hi
	archsimd.ClearAVXUpperBits()
	return done, slices.Min(each[:8]), slices.Max(each[8:])
}

func widenSignedVector(out []int64, values []int32) (done int) {
	if !hasAVX512 {
		return widenSignedAVX2(out, values)
	}
	for ; done+8 <= len(values); done += 8 {
		*vectorAt[archsimd.Int64x8](out, done) = vectorAt[archsimd.Int32x8](values, done).ExtendToInt64()
	}
	archsimd.ClearAVXUpperBits()
	return done
}
