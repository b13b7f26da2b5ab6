//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

func maskRangeVector[T Lane](mask []uint64, values []T, lo, span T) (done int) {
	if !hasAVX512 {
		return maskRangeAVX2(mask, values, lo, span)
	}
	mask = mask[:len(values)/64]
	switch unsafe.Sizeof(lo) {
	case 1:
		lo, span := archsimd.BroadcastUint8x64(uint8(lo)), archsimd.BroadcastUint8x64(uint8(span))
		for w := range mask {
			mask[w] &= vectorAt[archsimd.Uint8x64](values, w*64).Sub(lo).LessEqual(span).ToBits()
		}
	case 2:
		lo, span := archsimd.BroadcastUint16x32(uint16(lo)), archsimd.BroadcastUint16x32(uint16(span))
		for w := range mask {
			v := vectorAt[[2]archsimd.Uint16x32](values, w*64)
			mask[w] &= uint64(v[0].Sub(lo).LessEqual(span).ToBits()) | uint64(v[1].Sub(lo).LessEqual(span).ToBits())<<32
		}
	case 4:
		lo, span := archsimd.BroadcastUint32x16(uint32(lo)), archsimd.BroadcastUint32x16(uint32(span))
		for i := range len(mask) * 4 {
			*maskPart[uint16](mask, i) &= vectorAt[archsimd.Uint32x16](values, i*16).Sub(lo).LessEqual(span).ToBits()
		}
	default:
		lo, span := archsimd.BroadcastUint64x8(uint64(lo)), archsimd.BroadcastUint64x8(uint64(span))
		for i := range len(mask) * 8 {
			*maskPart[uint8](mask, i) &= vectorAt[archsimd.Uint64x8](values, i*8).Sub(lo).LessEqual(span).ToBits()
		}
	}
	archsimd.ClearAVXUpperBits()
	return len(mask) * 64
}

// maskPart returns the i-th run of as many bits as P has.
func maskPart[P uint8 | uint16 | uint32](mask []uint64, i int) *P {
	return (*P)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(mask)), i*int(unsafe.Sizeof(P(0)))))
}

func maskLookupVector(mask []uint64, codes []uint8, table *[256]bool) (done int) {
	if !hasAVX512 {
		return maskLookupAVX2(mask, codes, table)
	}
	quarters := vectorAt[[4]archsimd.Uint8x64](table[:], 0)
	a, b, c, d := quarters[0], quarters[1], quarters[2], quarters[3]
	one, half := archsimd.BroadcastUint8x64(1), archsimd.BroadcastUint8x64(128)
	mask = mask[:len(codes)/64]
	for w := range mask {
		v := *vectorAt[archsimd.Uint8x64](codes, w*64)
		low := v.Less(half).ToBits()
		mask[w] &= a.ConcatPermute(b, v).Equal(one).ToBits()&low | c.ConcatPermute(d, v).Equal(one).ToBits()&^low
	}
	archsimd.ClearAVXUpperBits()
	return len(mask) * 64
}

var firstPositions = [32]uint16{
	0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
	16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
}

func positionsVector(out []uint16, mask []uint64) (n int, ok bool) {
	if !hasAVX512 {
		return positionsAVX2(out, mask)
	}
	next, step := *vectorAt[archsimd.Uint16x32](firstPositions[:], 0), archsimd.BroadcastUint16x32(32)
	for i := range len(mask) * 2 {
		half := *maskPart[uint32](mask, i)
		*vectorAt[archsimd.Uint16x32](out, n) = next.Compress(archsimd.Mask16x32FromBits(half))
		n, next = n+bits.OnesCount32(half), next.Add(step)
	}
	archsimd.ClearAVXUpperBits()
	return n, true
}

func compactVector(rows []uint16, keep []uint64) (done, n int) {
	if !hasAVX512 {
		return compactAVX2(rows, keep)
	}
	keep = keep[:len(rows)/64]
	for ; done < len(keep)*64; done += 32 {
		kept := *maskPart[uint32](keep, done>>5)
		*vectorAt[archsimd.Uint16x32](rows, n) = vectorAt[archsimd.Uint16x32](rows, done).Compress(archsimd.Mask16x32FromBits(kept))
		n += bits.OnesCount32(kept)
	}
	archsimd.ClearAVXUpperBits()
	return done, n
}

// widenVector widens the leading values that the mask selects, or all if it is nil.
// It returns how many it read and how many it wrote.
func widenVector[T Lane](out []int64, values []T, base int64, mask []uint64) (done, n int) {
	if !hasAVX512 {
		return widenAVX2(out, values, base, mask)
	}
	out = out[:len(values)]
	offset := archsimd.BroadcastUint64x8(uint64(base))
	end := len(values) - max(8, 16/int(unsafe.Sizeof(values[0]))) // the narrowest load is 16 bytes
	for ; done <= end; done += 8 {
		var wide archsimd.Uint64x8
		switch unsafe.Sizeof(values[0]) {
		case 1:
			wide = vectorAt[archsimd.Uint8x16](values, done).ExtendLo8ToUint64()
		case 2:
			wide = vectorAt[archsimd.Uint16x8](values, done).ExtendToUint64()
		case 4:
			wide = vectorAt[archsimd.Uint32x8](values, done).ExtendToUint64()
		default:
			wide = *vectorAt[archsimd.Uint64x8](values, done)
		}
		if mask == nil {
			*vectorAt[archsimd.Uint64x8](out, n) = wide.Add(offset)
			n += 8
			continue
		}
		selected := *maskPart[uint8](mask, done>>3)
		*vectorAt[archsimd.Uint64x8](out, n) = wide.Add(offset).Compress(archsimd.Mask64x8FromBits(selected))
		n += bits.OnesCount8(selected)
	}
	archsimd.ClearAVXUpperBits()
	return done, n
}
