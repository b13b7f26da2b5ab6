//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

type vectorScratch struct {
	at   [scratchRows]uint32
	bits [scratchRows]uint8
}

func maskBitsVector[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64, s *Scratch) (done int) {
	size := int64(len(bitmap)) * 64
	if !hasAVX2 || len(values) < 64 || size > 1<<30 || unsafe.Sizeof(values[0]) < 8 && (offset < -1<<30 || offset >= size) {
		return 0 // the places might not fit 32 bits
	}
	mask = mask[:len(values)/64]
	if !hasAVX512 {
		maskBitsAVX2(mask, values, offset, bitmap, s)
		return len(mask) * 64
	}
	places := s.at[:len(mask)*64]
	findPlaces(places, values, offset, uint32(size-1))
	if near := maskNearBits(mask, places, bitmap); near < len(mask) {
		maskFarBits(mask[near:], places[near*64:], bitmap, s)
	}
	archsimd.ClearAVXUpperBits()
	return len(places)
}

// findPlaces fills places with offset plus each value, or with last if that is outside [0, last].
func findPlaces[T Lane](places []uint32, values []T, offset int64, last uint32) {
	if unsafe.Sizeof(values[0]) == 8 {
		offset, last := archsimd.BroadcastUint64x8(uint64(offset)), archsimd.BroadcastUint64x8(uint64(last))
		for i := 0; i < len(places); i += 8 {
			*vectorAt[archsimd.Uint32x8](places, i) = truncateTo32(vectorAt[archsimd.Uint64x8](values, i).Add(offset).Min(last))
		}
		return
	}
	most := archsimd.BroadcastUint32x16(last - uint32(offset)) // keeps a large sum from wrapping
	add, end := archsimd.BroadcastUint32x16(uint32(offset)), archsimd.BroadcastUint32x16(last)
	for i := 0; i < len(places); i += 16 {
		var v archsimd.Uint32x16
		switch unsafe.Sizeof(values[0]) {
		case 1:
			v = vectorAt[archsimd.Uint8x16](values, i).ExtendToUint32()
		case 2:
			v = vectorAt[archsimd.Uint16x16](values, i).ExtendToUint32()
		default:
			v = *vectorAt[archsimd.Uint32x16](values, i)
		}
		*vectorAt[archsimd.Uint32x16](places, i) = v.Min(most).Add(add).Min(end)
	}
}

// maskNearBits does the leading words of the mask whose 64 places lie in one stretch of
// 1,024 bits, as sorted keys do. Two registers hold that much. It returns their number.
func maskNearBits(mask []uint64, places []uint32, bitmap []uint64) int {
	var padded [16]uint64
	if len(bitmap) < len(padded) {
		copy(padded[:], bitmap)
		bitmap = padded[:]
	}
	one, reach := archsimd.BroadcastUint32x16(1), archsimd.BroadcastUint32x16(1023)
	five := archsimd.BroadcastUint32x16(5)
	for w := range mask {
		first := min(max(int(places[w*64]/64)-2, 0), len(bitmap)-len(padded))
		base, p := archsimd.BroadcastUint32x16(uint32(first*64)), vectorAt[[4]archsimd.Uint32x16](places, w*64)
		a, b, c, d := p[0].Sub(base), p[1].Sub(base), p[2].Sub(base), p[3].Sub(base)
		if a.Or(b).Or(c.Or(d)).Greater(reach).ToBits() != 0 {
			return w
		}
		lo, hi := *vectorAt[archsimd.Uint32x16](bitmap, first), *vectorAt[archsimd.Uint32x16](bitmap, first+8)
		mask[w] &= uint64(lo.ConcatPermute(hi, a.ShiftRight(five)).RotateRight(a).And(one).Equal(one).ToBits()) |
			uint64(lo.ConcatPermute(hi, b.ShiftRight(five)).RotateRight(b).And(one).Equal(one).ToBits())<<16 |
			uint64(lo.ConcatPermute(hi, c.ShiftRight(five)).RotateRight(c).And(one).Equal(one).ToBits())<<32 |
			uint64(lo.ConcatPermute(hi, d.ShiftRight(five)).RotateRight(d).And(one).Equal(one).ToBits())<<48
	}
	return len(mask)
}

// bitOfByte has bit i%8 set in byte i.
var bitOfByte = [8]uint64{
	0x8040201008040201, 0x8040201008040201, 0x8040201008040201, 0x8040201008040201,
	0x8040201008040201, 0x8040201008040201, 0x8040201008040201, 0x8040201008040201,
}

// maskFarBits loads one byte of the bitmap for each place, and overwrites the places.
func maskFarBits(mask []uint64, places []uint32, bitmap []uint64, s *Scratch) {
	three := archsimd.BroadcastUint32x16(3)
	for i := 0; i < len(places); i += 16 {
		p := vectorAt[archsimd.Uint32x16](places, i)
		*vectorAt[archsimd.Uint8x16](s.bits[:], i) = truncateTo8(*p)
		*p = p.ShiftRight(three)
	}
	loaded := vectorAt[[scratchRows]uint8](s.words[:], 0)[:]
	loadEach(loaded, vectorAt[uint8](bitmap, 0), places)
	table := *vectorAt[archsimd.Uint8x64](bitOfByte[:], 0)
	for w := range mask {
		wanted := table.Permute(*vectorAt[archsimd.Uint8x64](s.bits[:], w*64))
		mask[w] &= vectorAt[archsimd.Uint8x64](loaded, w*64).And(wanted).Equal(wanted).ToBits()
	}
}

// loadEach sets out[i] to table[at[i]], for a multiple of 8 elements and without checks.
func loadEach[T uint8 | uint64](out []T, table *T, at []uint32) {
	from := unsafe.Slice(table, 1)
	for i := 0; i < len(at); i += 8 {
		to, at := vectorAt[[8]T](out, i), vectorAt[[8]uint32](at, i)
		to[0] = *vectorAt[T](from, int(at[0]))
		to[1] = *vectorAt[T](from, int(at[1]))
		to[2] = *vectorAt[T](from, int(at[2]))
		to[3] = *vectorAt[T](from, int(at[3]))
		to[4] = *vectorAt[T](from, int(at[4]))
		to[5] = *vectorAt[T](from, int(at[5]))
		to[6] = *vectorAt[T](from, int(at[6]))
		to[7] = *vectorAt[T](from, int(at[7]))
	}
}

func maskBloomVector(mask, keys, filter []uint64, shift uint, s *Scratch) (done int) {
	if !hasAVX512 {
		return 0
	}
	mask = mask[:len(keys)/64]
	done = len(mask) * 64
	ratio, toWord := archsimd.BroadcastUint64x8(goldenRatio), archsimd.BroadcastUint64x8(uint64(shift))
	for i := 0; i < done; i += 8 {
		*vectorAt[archsimd.Uint32x8](s.at[:], i) = truncateTo32(vectorAt[archsimd.Uint64x8](keys, i).Mul(ratio).ShiftRight(toWord))
	}
	loadEach(s.words[:], &filter[0], s.at[:done])
	ratio, one := archsimd.BroadcastUint64x8(goldenRatio), archsimd.BroadcastUint64x8(1)
	for i := 0; i < done; i += 8 {
		h, word := vectorAt[archsimd.Uint64x8](keys, i).Mul(ratio), *vectorAt[archsimd.Uint64x8](s.words[:], i)
		all := word.RotateRight(h.ShiftAllRight(20)).And(word.RotateRight(h.ShiftAllRight(26))).And(word.RotateRight(h.ShiftAllRight(32)))
		*maskPart[uint8](mask, i>>3) &= all.And(one).Equal(one).ToBits()
	}
	archsimd.ClearAVXUpperBits()
	return done
}

// NearBits returns a span such that MaskBits is several times quicker for 64 values within it.
func NearBits() uint64 {
	if hasAVX512 {
		return 768
	}
	return 384 * bit(hasAVX2)
}
