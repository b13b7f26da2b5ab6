package hash

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// A Fork calls f for each of at most so many parts of some work, perhaps side by side.
type Fork func(most int, f func(part, parts int))

const (
	// Each part of an index's build looks at every key, so more do not pay.
	maxParts = 8
	partKeys = 1 << 16
)

// NewIndex indexes rows 1 to len(keys) by their keys.
func NewIndex(keys []int64, memory *mem.Arena, fork Fork) *Index {
	return newIndex(keys, memory, fork, roomy)
}

// NewTightIndex is NewIndex for so few lookups that spare room would cost more than it saves.
func NewTightIndex(keys []int64, memory *mem.Arena, fork Fork) *Index {
	return newIndex(keys, memory, fork, tight)
}

// A fit says whether a structure may take more memory than it needs, for quicker lookups.
type fit uint8

const (
	tight fit = iota
	roomy
)

func newIndex(keys []int64, memory *mem.Arena, fork Fork, f fit) *Index {
	if len(keys) > MaxRows {
		panic(FullError{})
	}
	x := &Index{Keys: newKeySet(keys, memory, f)}
	var places int // in heads or buckets
	if x.Keys.exact {
		x.ranks = mem.MakeIn[uint32](memory, len(x.Keys.words))
		for w, word := range x.Keys.words {
			x.ranks[w] = uint32(places)
			places += bits.OnesCount64(word)
		}
		if places == len(keys) && ascending(keys) {
			return x
		}
		places++
		x.heads = mem.MakeIn[uint32](memory, places)
	} else {
		least := len(keys) + len(keys)/2
		if f == roomy {
			least = max(least, min(4*len(keys), 2*sparseBuckets-1))
		}
		size := bits.Len(uint(least))
		places, x.shift = 1<<size, uint(64-size)
		x.buckets = mem.MakeIn[bucket](memory, places)
	}
	b := &builder{Index: x, keys: keys, memory: memory}
	var spilled [maxParts][]uint32
	fork(min(maxParts, len(keys)/partKeys), func(part, parts int) {
		spilled[part] = b.fill(uint32(part*places/parts), uint32((part+1)*places/parts))
	})
	for _, row := range slices.Concat(spilled[:]...) {
		bucket := x.bucket(keys[row-1])
		bucket.key = keys[row-1]
		b.link(&bucket.head, row)
	}
	return x
}

// A builder chains the rows of an index. Each part of the work owns a range of the
// heads or buckets, and so all rows of a key, which it takes from the last to the first.
type builder struct {
	*Index
	keys   []int64
	memory *mem.Arena
	chains sync.Once // makes next
}

type placed struct{ place, row uint32 }

// fill returns the rows for which there was no bucket before the end of the range.
func (b *builder) fill(start, end uint32) (spilled []uint32) {
	var buffer [256]placed
	for last := len(b.keys); last > 0; last -= len(buffer) {
		n := 0
		for row := last; row > max(0, last-len(buffer)); row-- {
			place := b.place(b.keys[row-1])
			buffer[n%len(buffer)] = placed{place, uint32(row)}
			n += int(key.Bool(place-start < end-start))
		}
		if b.buckets == nil {
			for _, p := range buffer[:n] {
				b.link(&b.heads[p.place], p.row)
			}
			continue
		}
		touch(b.buckets, buffer[:n])
		for _, p := range buffer[:n] {
			k, at := b.keys[p.row-1], p.place
			for at < end && b.buckets[at].head != 0 && b.buckets[at].key != k {
				at++
			}
			if at == end {
				spilled = append(spilled, p.row)
				continue
			}
			b.buckets[at].key = k
			b.link(&b.buckets[at].head, p.row)
		}
	}
	return spilled
}

func (b *builder) place(k int64) uint32 {
	if b.buckets != nil {
		return uint32(key.Mix(0, k) >> (b.shift & 63))
	}
	if b.Keys.complete {
		return uint32(k-b.Keys.Min) + 1
	}
	return b.rank(k)
}

func (b *builder) link(head *uint32, row uint32) {
	if *head != 0 {
		b.chains.Do(func() { b.next = mem.MakeIn[uint32](b.memory, len(b.keys)+1) })
		b.next[row] = *head
	}
	*head = row
}

func ascending(keys []int64) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i-1] >= keys[i] {
			return false
		}
	}
	return true
}
