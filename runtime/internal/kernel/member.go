package kernel

import "math/bits"

// Scratch is memory for the kernels that look values up in a table. Go's vectors have
// no gather, so these compute all addresses with vectors, load in a bare loop whose
// cache misses overlap, and test what was loaded with vectors again.
type Scratch struct {
	at    [scratchRows]uint32
	words [scratchRows]uint64
	bits  [scratchRows]uint8
}

const scratchRows = 1024

// MaskBits clears the bit of each value for which bit offset+value of the bitmap is
// clear. The sum may wrap. All places outside the bitmap share its last bit.
func MaskBits[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64, s *Scratch) {
	done := maskBitsVector(mask, values[:min(len(values), scratchRows)], offset, bitmap, s)
	maskBits(mask[done/64:], values[done:], offset, bitmap)
}

func maskBits[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64) {
	last := uint64(len(bitmap))*64 - 1
	for w := 0; len(values) > 0; w++ {
		word := values[:min(64, len(values))]
		var passed uint64
		for i := len(word) - 1; i >= 0; i-- {
			at := min(uint64(word[i])+uint64(offset), last)
			passed = passed<<1 | bit(bitmap[at/64]&(1<<(at%64)) != 0)
		}
		mask[w] &= passed
		values = values[len(word):]
	}
}

const goldenRatio = 0x9E3779B97F4A7C15

// Bloom returns a key's word, and its bits there, in a Bloom filter of 2^(64-shift) words.
func Bloom(key uint64, shift uint) (word, pattern uint64) {
	h := key * goldenRatio
	return h >> (shift & 63), 1<<(h>>20%64) | 1<<(h>>26%64) | 1<<(h>>32%64)
}

// MaskBloom clears the bit of each key that is not in a Bloom filter, whose length is
// a power of two from 2 to 2^32.
func MaskBloom(mask, keys, filter []uint64, s *Scratch) {
	shift := uint(bits.LeadingZeros64(uint64(len(filter) - 1)))
	done := maskBloomVector(mask, keys[:min(len(keys), scratchRows)], filter, shift, s)
	maskBloom(mask[done/64:], keys[done:], filter, shift)
}

func maskBloom(mask, keys, filter []uint64, shift uint) {
	for w := 0; len(keys) > 0; w++ {
		word := keys[:min(64, len(keys))]
		var passed uint64
		for i := len(word) - 1; i >= 0; i-- {
			at, pattern := Bloom(word[i], shift)
			passed = passed<<1 | bit(filter[at]&pattern == pattern)
		}
		mask[w] &= passed
		keys = keys[len(word):]
	}
}
