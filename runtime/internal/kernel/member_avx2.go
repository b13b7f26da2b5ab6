//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

// maskBitsAVX2 is for places that fit 32 bits, and a whole number of words.
func maskBitsAVX2[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64, s *Scratch) {
	places, words := s.at[:len(mask)*64], unsafe.Slice(vectorAt[uint32](bitmap, 0), 2*len(bitmap))
	if len(words) < 8 { // one register's worth
		words = append(make([]uint32, 0, 8), words...)[:8]
	}
	findPlacesAVX2(places, values, offset, uint32(len(bitmap)*64-1))
	near := maskNearBitsAVX2(mask, places, words)
	maskFarBitsAVX2(mask[near:], places[near*64:], words, s)
	archsimd.ClearAVXUpperBits()
}

func findPlacesAVX2[T Lane](places []uint32, values []T, offset int64, last uint32) {
	if size := unsafe.Sizeof(values[0]); size == 1 || size == 8 { // too rare to be worth vectors
		for i, v := range values[:len(places)] {
			places[i] = uint32(min(uint64(v)+uint64(offset), uint64(last)))
		}
		return
	}
	most := archsimd.BroadcastUint32x8(last - uint32(offset)) // keeps a large sum from wrapping
	add, end := archsimd.BroadcastUint32x8(uint32(offset)), archsimd.BroadcastUint32x8(last)
	for i := 0; i < len(places); i += 16 {
		to := vectorAt[[2]archsimd.Uint32x8](places, i)
		to[0], to[1] = eightAt(values, i).Min(most).Add(add).Min(end), eightAt(values, i+8).Min(most).Add(add).Min(end)
	}
}

// bitsAt returns, for each of eight words, the bit that the low five bits of a place name.
func bitsAt(words, places, low5 archsimd.Uint32x8) uint32 {
	var zero archsimd.Int32x8
	return uint32(zero.Greater(words.ShiftLeft(low5.AndNot(places)).AsInt32x8()).ToBits())
}

// maskNearBitsAVX2 does the leading words of the mask in which each 32 places lie in one
// stretch of 256 bits, as sorted keys do. It returns their number.
func maskNearBitsAVX2(mask []uint64, places, bitmap []uint32) int {
	five, low5, beyond := archsimd.BroadcastUint32x8(5), archsimd.BroadcastUint32x8(31), archsimd.BroadcastUint32x8(^uint32(255))
	for i := range len(mask) * 2 {
		first := min(int(places[i*32]/32), len(bitmap)-8)
		base, p := archsimd.BroadcastUint32x8(uint32(first*32)), vectorAt[[4]archsimd.Uint32x8](places, i*32)
		a, b, c, d := p[0].Sub(base), p[1].Sub(base), p[2].Sub(base), p[3].Sub(base)
		if !a.Or(b).Or(c.Or(d)).And(beyond).IsZero() {
			return i / 2
		}
		stretch := *vectorAt[archsimd.Uint32x8](bitmap, first)
		*maskPart[uint32](mask, i) &= bitsAt(stretch.Permute(a.ShiftRight(five)), a, low5) | bitsAt(stretch.Permute(b.ShiftRight(five)), b, low5)<<8 |
			bitsAt(stretch.Permute(c.ShiftRight(five)), c, low5)<<16 | bitsAt(stretch.Permute(d.ShiftRight(five)), d, low5)<<24
	}
	return len(mask)
}

func maskFarBitsAVX2(mask []uint64, places, bitmap []uint32, s *Scratch) {
	loaded := vectorAt[[scratchRows]uint32](s.words[:], 0)[:len(places)]
	five := archsimd.BroadcastUint32x8(5)
	for i := 0; i < len(places); i += 16 {
		to, p := vectorAt[[2]archsimd.Uint32x8](loaded, i), vectorAt[[2]archsimd.Uint32x8](places, i)
		to[0], to[1] = p[0].ShiftRight(five), p[1].ShiftRight(five)
	}
	loadEach(loaded, &bitmap[0], loaded)
	low5 := archsimd.BroadcastUint32x8(31)
	for i := range len(mask) * 2 {
		w, p := vectorAt[[4]archsimd.Uint32x8](loaded, i*32), vectorAt[[4]archsimd.Uint32x8](places, i*32)
		*maskPart[uint32](mask, i) &= bitsAt(w[0], p[0], low5) | bitsAt(w[1], p[1], low5)<<8 | bitsAt(w[2], p[2], low5)<<16 | bitsAt(w[3], p[3], low5)<<24
	}
}

// testBloomVector tests the words that MaskBloom has loaded: all of them, or none.
func testBloomVector(mask []uint64, rows int, s *Scratch) (done int) {
	if !hasAVX2 {
		return 0
	}
	low6, first, next := archsimd.BroadcastUint64x4(63), archsimd.BroadcastUint64x4(20), archsimd.BroadcastUint64x4(6)
	for ; done < rows; done += 8 {
		h, w := vectorAt[[2]archsimd.Uint64x4](s.hashes[:], done), vectorAt[[2]archsimd.Uint64x4](s.words[:], done)
		*maskPart[uint8](mask, done>>3) &= patternsIn(w[0], h[0].ShiftRight(first), next, low6) | patternsIn(w[1], h[1].ShiftRight(first), next, low6)<<4
	}
	archsimd.ClearAVXUpperBits()
	return done
}

// patternsIn returns a bit for each of four words that has the three bits which h names.
func patternsIn(words, h, six, low6 archsimd.Uint64x4) uint8 {
	second := h.ShiftRight(six)
	all := words.ShiftRight(h.And(low6)).And(words.ShiftRight(second.And(low6))).And(words.ShiftRight(second.ShiftRight(six).And(low6)))
	return archsimd.Int64x4{}.Greater(all.ShiftLeft(low6).AsInt64x4()).ToBits()
}
