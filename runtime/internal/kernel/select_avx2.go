//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// AVX2 compares only signed lanes. To compare v-lo with a span without signs, both have
// their top bit flipped, which for v-lo is part of the subtraction.

func maskRangeAVX2[T Lane](mask []uint64, values []T, lo, span T) (done int) {
	if !hasAVX2 {
		return 0
	}
	mask = mask[:len(values)/64]
	top := ^(^T(0) >> 1)
	switch lo, span = lo^top, span^top; unsafe.Sizeof(lo) {
	case 1:
		lo, span := archsimd.BroadcastInt8x32(int8(lo)), archsimd.BroadcastInt8x32(int8(span))
		for w := range mask {
			v := vectorAt[[2]archsimd.Int8x32](values, w*64)
			mask[w] &^= uint64(v[0].Sub(lo).Greater(span).ToBits()) | uint64(v[1].Sub(lo).Greater(span).ToBits())<<32
		}
	case 2:
		lo, span := archsimd.BroadcastInt16x16(int16(lo)), archsimd.BroadcastInt16x16(int16(span))
		low, order := archsimd.BroadcastInt16x16(0xFF), *vectorAt[archsimd.Int8x32](evenThenOdd[:], 0)
		quarters := *vectorAt[archsimd.Uint32x8](middleQuartersSwapped[:], 0)
		var zero archsimd.Int8x32
		for i := range len(mask) * 2 { // Go has no instruction that packs these lanes into bytes
			v := vectorAt[[2]archsimd.Int16x16](values, i*32)
			a, b := v[0].Sub(lo).Greater(span).ToInt16x16(), v[1].Sub(lo).Greater(span).ToInt16x16()
			packed := a.And(low).Or(b.ShiftAllLeft(8)).AsInt8x32().PermuteOrZeroGrouped(order).AsInt32x8().Permute(quarters)
			*maskPart[uint32](mask, i) &^= zero.Greater(packed.AsInt8x32()).ToBits()
		}
	case 4:
		lo, span := archsimd.BroadcastInt32x8(int32(lo)), archsimd.BroadcastInt32x8(int32(span))
		for i := range len(mask) * 2 {
			v := vectorAt[[4]archsimd.Int32x8](values, i*32)
			*maskPart[uint32](mask, i) &^= uint32(v[0].Sub(lo).Greater(span).ToBits()) | uint32(v[1].Sub(lo).Greater(span).ToBits())<<8 |
				uint32(v[2].Sub(lo).Greater(span).ToBits())<<16 | uint32(v[3].Sub(lo).Greater(span).ToBits())<<24
		}
	default:
		lo, span := archsimd.BroadcastInt64x4(int64(lo)), archsimd.BroadcastInt64x4(int64(span))
		for i := range len(mask) * 8 {
			v := vectorAt[[2]archsimd.Int64x4](values, i*8)
			*maskPart[uint8](mask, i) &^= v[0].Sub(lo).Greater(span).ToBits() | v[1].Sub(lo).Greater(span).ToBits()<<4
		}
	}
	archsimd.ClearAVXUpperBits()
	return len(mask) * 64
}

var (
	evenThenOdd = [32]int8{
		0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15,
		0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15,
	}
	middleQuartersSwapped = [8]uint32{0, 1, 4, 5, 2, 3, 6, 7}
)

// maskLookupAVX2 folds each half of the table into 16 bytes. A code's low four bits then
// choose a byte, and its next three a bit there.
func maskLookupAVX2(mask []uint64, codes []uint8, table *[256]bool) (done int) {
	if !hasAVX2 || len(codes) < 64 {
		return 0
	}
	lower, upper := *vectorAt[archsimd.Uint8x16](table[:], 7*16), *vectorAt[archsimd.Uint8x16](table[:], 7*16+128)
	for row := 6; row >= 0; row-- {
		lower = lower.Add(lower).Or(*vectorAt[archsimd.Uint8x16](table[:], row*16))
		upper = upper.Add(upper).Or(*vectorAt[archsimd.Uint8x16](table[:], row*16+128))
	}
	var zero archsimd.Uint8x32
	below, above := zero.SetLo(lower).SetHi(lower), zero.SetLo(upper).SetHi(upper)
	oneBit, top, seven := *vectorAt[archsimd.Uint8x32](bitOfByte[:], 0), archsimd.BroadcastInt8x32(-128), archsimd.BroadcastInt8x32(7)
	four := archsimd.BroadcastUint32x8(4)
	mask = mask[:len(codes)/64]
	for i := range len(mask) * 2 {
		v := *vectorAt[archsimd.Int8x32](codes, i*32)
		found := below.PermuteOrZeroGrouped(v).Or(above.PermuteOrZeroGrouped(v.Xor(top))) // a negative index gives zero
		wanted := oneBit.PermuteOrZeroGrouped(v.AsUint32x8().ShiftRight(four).AsInt8x32().And(seven))
		*maskPart[uint32](mask, i) &= found.And(wanted).Equal(wanted).ToBits()
	}
	archsimd.ClearAVXUpperBits()
	return len(mask) * 64
}

// placesOf returns the places of the bits that are set in a byte.
func placesOf(b uint8) archsimd.Uint16x8 { return *vectorAt[archsimd.Uint16x8](setBits[:], int(b)) }

func positionsAVX2(out []uint16, mask []uint64) (n int, ok bool) {
	if !hasAVX2 {
		return 0, false
	}
	if len(mask) == 16 {
		var used [2]uint64
		if findUsedBytes(&used, mask); bits.OnesCount64(used[0])+bits.OnesCount64(used[1]) <= 40 {
			return positionsInBytes(out, positionsInBytes(out, 0, mask, 0, used[0]), mask, 64, used[1]), true
		}
	}
	base, step := placesOf(0), archsimd.BroadcastUint16x8(8)
	for i := range len(mask) * 4 {
		a, b := *maskPart[uint8](mask, 2*i), *maskPart[uint8](mask, 2*i+1)
		*vectorAt[archsimd.Uint16x8](out, n) = placesOf(a).Add(base)
		n, base = n+int(setCounts[a]), base.Add(step)
		*vectorAt[archsimd.Uint16x8](out, n) = placesOf(b).Add(base)
		n, base = n+int(setCounts[b]), base.Add(step)
	}
	return n, true
}

// findUsedBytes sets a bit for each byte of 16 words that is not zero. A result in a
// register could be computed after the upper bits have been cleared, and dirty them again.
//
//go:noinline
func findUsedBytes(used *[2]uint64, mask []uint64) {
	var zero archsimd.Uint8x32
	m := vectorAt[[4]archsimd.Uint8x32](mask, 0)
	used[0] = ^(uint64(m[0].Equal(zero).ToBits()) | uint64(m[1].Equal(zero).ToBits())<<32)
	used[1] = ^(uint64(m[2].Equal(zero).ToBits()) | uint64(m[3].Equal(zero).ToBits())<<32)
	archsimd.ClearAVXUpperBits()
}

// positionsInBytes visits only the bytes of the mask, counted from a start, that have a bit in used.
func positionsInBytes(out []uint16, n int, mask []uint64, start int, used uint64) int {
	for ; used != 0; used &= used - 1 {
		i := start + bits.TrailingZeros64(used)
		n = appendPositions(out, n, i, *maskPart[uint8](mask, i))
	}
	return n
}

func compactAVX2(rows []uint16, keep []uint64) (done, n int) {
	if !hasAVX2 {
		return 0, 0
	}
	toBytes, second := archsimd.BroadcastUint16x8(0x0202), archsimd.BroadcastUint16x8(0x0100)
	for ; done+64 <= len(rows); done += 64 {
		for i, word := done, keep[done/64]; i < done+64; i, word = i+8, word>>8 {
			bytes := placesOf(uint8(word)).Mul(toBytes).Add(second).AsInt8x16()
			*vectorAt[archsimd.Uint8x16](rows, n) = vectorAt[archsimd.Uint8x16](rows, i).PermuteOrZero(bytes)
			n += int(setCounts[uint8(word)])
		}
	}
	return done, n
}

// eightAt returns eight lanes of up to four bytes. It reads at least 16 bytes.
func eightAt[T Lane](values []T, i int) archsimd.Uint32x8 {
	at := unsafe.Add(unsafe.Pointer(unsafe.SliceData(values)), uintptr(i)*unsafe.Sizeof(values[0]))
	if unsafe.Sizeof(values[0]) == 1 {
		return (*archsimd.Uint8x16)(at).ExtendLo8ToUint32()
	}
	if unsafe.Sizeof(values[0]) == 2 {
		return (*archsimd.Uint16x8)(at).ExtendToUint32()
	}
	return *(*archsimd.Uint32x8)(at)
}

func widenAVX2[T Lane](out []int64, values []T, base int64, mask []uint64) (done, n int) {
	if !hasAVX2 || unsafe.Sizeof(values[0]) == 8 {
		return 0, 0
	}
	out = out[:len(values)]
	offset := archsimd.BroadcastUint64x4(uint64(base))
	end := len(values) - max(8, 16/int(unsafe.Sizeof(values[0])))
	if mask != nil {
		var zero archsimd.Uint32x8
		for ; done <= end; done += 8 {
			selected := *maskPart[uint8](mask, done>>3)
			v, to := eightAt(values, done).Permute(*vectorAt[archsimd.Uint32x8](widePlaces[:], int(selected))), vectorAt[[2]archsimd.Uint64x4](out, n)
			to[0], to[1] = v.InterleaveLoGrouped(zero).AsUint64x4().Add(offset), v.InterleaveHiGrouped(zero).AsUint64x4().Add(offset)
			n += int(setCounts[selected])
		}
		archsimd.ClearAVXUpperBits()
		return done, n
	}
	for ; done+4 <= end; done += 8 {
		to := vectorAt[[2]archsimd.Uint64x4](out, done)
		switch unsafe.Sizeof(values[0]) {
		case 1:
			to[0] = vectorAt[archsimd.Uint8x16](values, done).ExtendLo4ToUint64().Add(offset)
			to[1] = vectorAt[archsimd.Uint8x16](values, done+4).ExtendLo4ToUint64().Add(offset)
		case 2:
			to[0] = vectorAt[archsimd.Uint16x8](values, done).ExtendLo4ToUint64().Add(offset)
			to[1] = vectorAt[archsimd.Uint16x8](values, done+4).ExtendLo4ToUint64().Add(offset)
		default:
			to[0] = vectorAt[archsimd.Uint32x4](values, done).ExtendToUint64().Add(offset)
			to[1] = vectorAt[archsimd.Uint32x4](values, done+4).ExtendToUint64().Add(offset)
		}
	}
	archsimd.ClearAVXUpperBits()
	return done, done
}

// widePlaces is setBits in the order from which interleaving, which keeps to each half
// of a register, makes two vectors in row order.
var widePlaces = func() (places [256][8]uint32) {
	for b := range places {
		for i, from := range middleQuartersSwapped {
			places[b][i] = uint32(setBits[b][from])
		}
	}
	return places
}()
