//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// maskBitsAVX2 is for places that fit 32 bits, and a whole number of words.
func maskBitsAVX2[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64, s *Scratch) {
	words, last := unsafe.Slice(vectorAt[uint32](bitmap, 0), 2*len(bitmap)), uint32(len(bitmap)*64-1)
	if len(words) < 8 { // one register's worth
		words = append(make([]uint32, 0, 8), words...)[:8]
	}
	switch places := s.at[:len(mask)*64]; unsafe.Sizeof(values[0]) {
	case 1: // too rare to be worth vectors, since MaskLookup is quicker
		for i, v := range values[:len(places)] {
			places[i] = uint32(v)
		}
		maskPlaces(mask, places, uint32(offset), last, words, s)
	case 8:
		add, halves := archsimd.BroadcastUint64x4(uint64(offset)), *vectorAt[archsimd.Uint32x8](lowThenHigh[:], 0)
		one, highest := archsimd.BroadcastUint32x4(1), archsimd.BroadcastUint32x4(^uint32(0))
		for i := 0; i < len(places); i += 4 { // a sum with a high half becomes the highest
			sums := vectorAt[archsimd.Uint64x4](values, i).Add(add).AsUint32x8().Permute(halves)
			*vectorAt[archsimd.Uint32x4](places, i) = sums.GetLo().Or(sums.GetHi().Min(one).Add(highest).Xor(highest))
		}
		maskPlaces(mask, places, 0, last, words, s)
	default:
		maskPlaces(mask, values, uint32(offset), last, words, s)
	}
}

var lowThenHigh = [8]uint32{0, 2, 4, 6, 1, 3, 5, 7}

// maskPlaces takes 32 rows at a time. If their places lie in one stretch of 256 bits, as
// those of sorted keys do, a register holds all that they need. If not, it loads a word
// for each. Those are tested at the end, since a vector must wait for scalar stores.
func maskPlaces[T Lane](mask []uint64, values []T, offset, last uint32, bitmap []uint32, s *Scratch) {
	most := archsimd.BroadcastUint32x8(last - offset) // keeps a large sum from wrapping
	add, end := archsimd.BroadcastUint32x8(offset), archsimd.BroadcastUint32x8(last)
	five, low5, beyond := archsimd.BroadcastUint32x8(5), archsimd.BroadcastUint32x8(31), archsimd.BroadcastUint32x8(^uint32(255))
	loaded := vectorAt[[scratchRows]uint32](s.words[:], 0)[:]
	var far uint32
	for i := range len(mask) * 2 {
		a, b := eightAt(values, i*32).Min(most).Add(add).Min(end), eightAt(values, i*32+8).Min(most).Add(add).Min(end)
		c, d := eightAt(values, i*32+16).Min(most).Add(add).Min(end), eightAt(values, i*32+24).Min(most).Add(add).Min(end)
		first := min(int(a.GetLo().GetElem(0)/32), len(bitmap)-8)
		base := archsimd.BroadcastUint32x8(uint32(first * 32))
		if a, b, c, d := a.Sub(base), b.Sub(base), c.Sub(base), d.Sub(base); a.Or(b).Or(c.Or(d)).And(beyond).IsZero() {
			stretch := *vectorAt[archsimd.Uint32x8](bitmap, first)
			*maskPart[uint32](mask, i) &= bitsAt(stretch.Permute(a.ShiftRight(five)), a, low5) | bitsAt(stretch.Permute(b.ShiftRight(five)), b, low5)<<8 |
				bitsAt(stretch.Permute(c.ShiftRight(five)), c, low5)<<16 | bitsAt(stretch.Permute(d.ShiftRight(five)), d, low5)<<24
			continue
		}
		places, words := vectorAt[[4]archsimd.Uint32x8](s.at[:], i*32), vectorAt[[4]archsimd.Uint32x8](loaded, i*32)
		places[0], places[1], places[2], places[3] = a, b, c, d
		words[0], words[1], words[2], words[3] = a.ShiftRight(five), b.ShiftRight(five), c.ShiftRight(five), d.ShiftRight(five)
		load := func(at *uint32) { *at = *vectorAt[uint32](bitmap, int(*at)) }
		for j := i * 32; j < i*32+32; j += 8 {
			w := vectorAt[[8]uint32](loaded, j)
			load(&w[0])
			load(&w[1])
			load(&w[2])
			load(&w[3])
			load(&w[4])
			load(&w[5])
			load(&w[6])
			load(&w[7])
		}
		far |= 1 << (i & 31)
	}
	for ; far != 0; far &= far - 1 {
		i := bits.TrailingZeros32(far)
		w, p := vectorAt[[4]archsimd.Uint32x8](loaded, i*32), vectorAt[[4]archsimd.Uint32x8](s.at[:], i*32)
		*maskPart[uint32](mask, i) &= bitsAt(w[0], p[0], low5) | bitsAt(w[1], p[1], low5)<<8 | bitsAt(w[2], p[2], low5)<<16 | bitsAt(w[3], p[3], low5)<<24
	}
	archsimd.ClearAVXUpperBits()
}

// bitsAt returns, for each of eight words, the bit that the low five bits of a place name.
func bitsAt(words, places, low5 archsimd.Uint32x8) uint32 {
	var zero archsimd.Int32x8
	return uint32(zero.Greater(words.ShiftLeft(low5.AndNot(places)).AsInt32x8()).ToBits())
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
