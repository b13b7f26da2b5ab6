package hash

import (
	"math/bits"
	"slices"
)

// Bitmap returns the bits of an exact set, of which the first stands for Min and the
// last is clear. It returns nil for a set that is a Bloom filter.
func (s *KeySet) Bitmap() []uint64 {
	if !s.exact {
		return nil
	}
	return s.words
}

// Filter returns the words of a set that has no Bitmap, for kernel.MaskBloom.
func (s *KeySet) Filter() []uint64 { return s.words }

// MayHold reports false only if k is not in the set.
func (s *KeySet) MayHold(k int64) bool {
	if s.exact {
		d := s.position(k)
		return s.words[d/64]>>(d%64)&1 != 0
	}
	word, pattern := s.bloom(k)
	return s.Min <= k && k <= s.Max && s.words[word]&pattern == pattern
}

// MayHoldAny reports false only if no key lies in [lo, hi].
func (s *KeySet) MayHoldAny(lo, hi int64) bool {
	if keys, ok := s.Near(lo, hi); ok {
		return slices.ContainsFunc(keys, func(k int64) bool { return lo <= k && k <= hi })
	}
	lo, hi = max(lo, s.Min), min(hi, s.Max)
	return lo <= hi && (!s.exact || s.finds(lo, hi, 0))
}

// HoldsAll reports true only if every integer in [lo, hi] is a key.
func (s *KeySet) HoldsAll(lo, hi int64) bool {
	return s.exact && s.Min <= lo && lo <= hi && hi <= s.Max && (s.complete || !s.finds(lo, hi, ^uint64(0)))
}

// finds reports whether the bitmap differs from the background anywhere from key lo to key hi.
func (s *KeySet) finds(lo, hi int64, background uint64) bool {
	for at, last := uint64(lo-s.Min), uint64(hi-s.Min); at <= last; at += 64 - at%64 {
		if rest := (s.words[at/64] ^ background) >> (at % 64); rest != 0 {
			return at+uint64(bits.TrailingZeros64(rest)) <= last
		}
	}
	return false
}
