package kernel

import "math/bits"

// Scratch is memory for the kernels that look values up in a table. Go's vectors have
// no gather, so these compute all addresses with vectors, load in a bare loop whose
// cache misses overlap, and test what was loaded with vectors again.
type Scratch struct {
	hashes, words [scratchRows]uint64
	vectorScratch //nolint:unused // empty where there are no vectors
}

const scratchRows = 1024

// MaskBits clears the bit of each value for which bit offset+value of the bitmap is
// clear. The sum may wrap. All places outside the bitmap share its last bit.
func MaskBits[T Lane](mask []uint64, values []T, offset int64, bitmap []uint64, s *Scratch) {
	var padding [64]T
	for w := maskBitsVector(mask, values[:min(len(values), scratchRows)], offset, bitmap, s) / 64; w*64 < len(values); w++ {
		if word := wordOf(values, w, &padding); maskBitsVector(mask[w:], word[:], offset, bitmap, s) == 0 {
			mask[w] &= bitsOf(word, uint64(offset), bitmap)
		}
	}
}

func bitsOf[T Lane](values *[64]T, offset uint64, bitmap []uint64) (found uint64) {
	last := uint64(len(bitmap))*64 - 1
	test := func(v T) uint64 {
		at := uint64(v) + offset
		at = last ^ (at^last)&-bit(at < last) // min would be a branch, since a load depends on it
		return bit(*vectorAt[uint64](bitmap, int(at/64))&(1<<(at%64)) != 0)
	}
	for i := 60; i >= 0; i -= 4 {
		v := vectorAt[[4]T](values[:], i)
		found = found<<4 + (test(v[3])*2+test(v[2]))*4 + (test(v[1])*2 + test(v[0]))
	}
	return found
}

const goldenRatio = 0x9E3779B97F4A7C15

// Bloom returns a key's word, and its bits there, in a Bloom filter of 2^(64-shift) words.
func Bloom(key uint64, shift uint) (word, pattern uint64) {
	h := key * goldenRatio
	return h >> (shift & 63), 1<<(h>>20%64) | 1<<(h>>26%64) | 1<<(h>>32%64)
}

// MaskBloom clears the bit of each of up to 1,024 keys that is not in a Bloom filter,
// whose length is a power of two from 2 to 2^32.
func MaskBloom(mask, keys, filter []uint64, s *Scratch) {
	shift := uint(bits.LeadingZeros64(uint64(len(filter) - 1)))
	done := maskBloomVector(mask, keys, filter, shift, s)
	mask, keys = mask[done/64:], keys[done:]
	hashes, words := s.hashes[:len(keys)], s.words[:len(keys)]
	loadBloom(s, keys, filter, shift)
	if testBloomVector(mask, len(keys), s) > 0 {
		return
	}
	for w := 0; w*64 < len(keys); w++ {
		var passed uint64
		for i := min(w*64+64, len(keys)) - 1; i >= w*64; i-- {
			h, word := hashes[i], words[i]
			passed = passed*2 + word>>(h>>20%64)&(word>>(h>>26%64))&(word>>(h>>32%64))&1
		}
		mask[w] &= passed
	}
}

// loadBloom notes each key's hash and its word of the filter.
//
//go:noinline
func loadBloom(s *Scratch, keys, filter []uint64, shift uint) {
	load := func(key uint64) (hash, word uint64) {
		hash = key * goldenRatio
		return hash, *vectorAt[uint64](filter, int(hash>>(shift&63)))
	}
	i := 0
	for ; i+4 <= len(keys); i += 4 {
		k, h, w := vectorAt[[4]uint64](keys, i), vectorAt[[4]uint64](s.hashes[:], i), vectorAt[[4]uint64](s.words[:], i)
		h[0], w[0] = load(k[0])
		h[1], w[1] = load(k[1])
		h[2], w[2] = load(k[2])
		h[3], w[3] = load(k[3])
	}
	for ; i < len(keys); i++ {
		s.hashes[i], s.words[i] = load(keys[i])
	}
}
