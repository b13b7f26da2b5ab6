package hash

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// zones hold the keys of a Bloom filter by range. A table that is sorted or clustered by
// the key has blocks that each meet few of them, and so can be tested exactly after all.
type zones struct {
	keys   []int64
	starts []uint32 // where each zone starts among the keys, and the last ends
	shift  uint     // from a key less the minimum to its zone
}

// worthZones reports whether a block of some table could be narrow beside n keys across
// the span, and a copy of them is small.
func worthZones(n int, span uint64) bool { return n <= 1<<12 || n <= 1<<22 && span < 1<<36 }

func newZones(keys []int64, lo int64, span uint64, memory *mem.Arena) zones {
	z := zones{keys: mem.MakeIn[int64](memory, len(keys)), shift: uint(max(0, bits.Len64(span)-12))}
	next := make([]uint32, span>>z.shift+3) // a counting sort, after which next is the starts
	for _, k := range keys {
		next[uint64(k-lo)>>z.shift+2]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	for _, k := range keys {
		at := &next[uint64(k-lo)>>z.shift+1]
		z.keys[*at] = k
		*at++
	}
	z.starts = next
	return z
}

// Near returns the keys from lo to hi, in any order and with some others, if the set is
// a Bloom filter that knows them.
func (s *KeySet) Near(lo, hi int64) (keys []int64, ok bool) {
	z := &s.zones
	if lo, hi = max(lo, s.Min), min(hi, s.Max); z.starts == nil || lo > hi {
		return nil, z.starts != nil
	}
	return z.keys[z.starts[uint64(lo-s.Min)>>z.shift]:z.starts[uint64(hi-s.Min)>>z.shift+1]], true
}
