package hash

import (
	"math"
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A KeySet tells quickly that an integer is not among a join's keys. It is an exact
// bitmap if the keys lie close enough together, and otherwise a Bloom filter.
type KeySet struct {
	Min, Max int64 // Min > Max if the set is empty

	words    []uint64
	exact    bool
	complete bool // holds every integer from Min to Max
	shift    uint // from a hash to its word of the Bloom filter
	zones    zones
}

// dense reports whether a bitmap is the better form for n keys across the span.
// While it fits the last cache it wins even when nearly empty.
func dense(n int, span uint64, f fit) bool {
	return span <= 128*uint64(n) || f == roomy && span <= min(1024*uint64(n)+1<<20, 1<<27)
}

// NewKeySet returns the set of the keys, which may repeat.
func NewKeySet(keys []int64) *KeySet { return newKeySet(keys, nil, roomy) }

func newKeySet(keys []int64, memory *mem.Arena, f fit) *KeySet {
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	for _, k := range keys {
		lo, hi = min(lo, k), max(hi, k)
	}
	s := &KeySet{Min: lo, Max: hi}
	if s.exact = dense(len(keys), s.span(), f); !s.exact {
		size := bits.Len(uint(len(keys) / 4)) // at least 16 bits for each key
		s.words, s.shift = mem.MakeIn[uint64](memory, 2<<size), uint(63-size)
		for _, k := range keys {
			word, pattern := s.bloom(k)
			s.words[word] |= pattern
		}
		if f == roomy && worthZones(len(keys), s.span()) {
			s.zones = newZones(keys, lo, s.span(), memory)
		}
		return s
	}
	s.words = mem.MakeIn[uint64](memory, int((s.span()+1)/64+1))
	for _, k := range keys {
		d := uint64(k - lo)
		s.words[d/64] |= 1 << (d % 64)
	}
	distinct := 0
	for _, word := range s.words {
		distinct += bits.OnesCount64(word)
	}
	s.complete = uint64(distinct) == s.span()+1
	return s
}

func (s *KeySet) span() uint64 { return uint64(s.Max - s.Min) }

// position returns k's bit in the bitmap. All keys out of range share a clear one.
func (s *KeySet) position(k int64) uint64 { return min(uint64(k-s.Min), s.span()+1) }

func (s *KeySet) bloom(k int64) (word, pattern uint64) { return kernel.Bloom(uint64(k), s.shift) }

// Exact reports whether the set is a bitmap, which holds no key but its own.
func (s *KeySet) Exact() bool { return s.exact }

// Complete reports whether every integer from Min to Max is in the set.
func (s *KeySet) Complete() bool { return s.complete }
