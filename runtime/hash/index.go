package hash

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// An Index finds the rows of a join table that have a given integer key. A key of
// any other type is indexed by its hash, and the caller compares the real keys.
//
// Dense keys need no hashing: a key's rank in the bitmap numbers it. Rows with the
// same key are chained in their order.
type Index struct {
	Keys *KeySet

	ranks   []uint32 // for each word of an exact set, the keys before it
	heads   []uint32 // the first row of each rank; nil if that is the rank plus one
	buckets []bucket // in place of ranks, if the set is not exact
	shift   uint
	next    []uint32 // nil if no key repeats
}

type bucket struct {
	key  int64
	head uint32
}

// NewIndex indexes rows 1 to len(keys) by their keys.
func NewIndex(keys []int64) *Index {
	if len(keys) > MaxRows {
		panic(FullError{})
	}
	x := &Index{Keys: NewKeySet(keys)}
	if x.Keys.exact {
		x.ranks = mem.Make[uint32](len(x.Keys.words))
		distinct := 0
		for w, word := range x.Keys.words {
			x.ranks[w] = uint32(distinct)
			distinct += bits.OnesCount64(word)
		}
		if ascending(keys) {
			return x
		}
		x.heads = mem.Make[uint32](distinct + 1)
	} else {
		size := bits.Len(uint(len(keys) + len(keys)/2))
		x.buckets, x.shift = mem.Make[bucket](1<<size), uint(64-size)
	}
	for i := len(keys) - 1; i >= 0; i-- {
		var head *uint32
		if x.Keys.exact {
			head = &x.heads[x.rank(keys[i])]
		} else {
			b := x.bucket(keys[i])
			b.key, head = keys[i], &b.head
		}
		if *head != 0 {
			if x.next == nil {
				x.next = mem.Make[uint32](len(keys) + 1)
			}
			x.next[i+1] = *head
		}
		*head = uint32(i + 1)
	}
	return x
}

func ascending(keys []int64) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i-1] >= keys[i] {
			return false
		}
	}
	return true
}

// rank returns the place of k among the distinct keys, from 1, or 0 if it is none.
func (x *Index) rank(k int64) uint32 {
	d := x.Keys.position(k)
	upTo := x.Keys.words[d/64] << (63 - d%64)
	return (x.ranks[d/64] + uint32(bits.OnesCount64(upTo))) & uint32(int64(upTo)>>63)
}

// bucket returns the bucket that holds k, or the empty one where it belongs.
func (x *Index) bucket(k int64) *bucket {
	for at := key.Mix(0, k) >> (x.shift & 63); ; at++ {
		if b := &x.buckets[at&uint64(len(x.buckets)-1)]; b.key == k || b.head == 0 {
			return b
		}
	}
}

// First returns the first row with the key, or 0.
func (x *Index) First(k int64) uint32 {
	switch {
	case x.buckets != nil:
		return x.bucket(k).head
	case x.heads != nil:
		return x.heads[x.rank(k)]
	}
	return x.rank(k)
}

// FirstOfEach returns First of each key, in rows. In loops of their own, the cache
// misses of many keys overlap.
func (x *Index) FirstOfEach(keys []int64, rows []uint32) []uint32 {
	rows = rows[:len(keys)]
	if x.buckets != nil {
		for i, k := range keys {
			rows[i] = x.bucket(k).head
		}
		return rows
	}
	for i, k := range keys {
		rows[i] = x.rank(k)
	}
	if x.heads != nil {
		for i, rank := range rows {
			rows[i] = x.heads[rank]
		}
	}
	return rows
}

// Next returns the row after the given one that has the same key, or 0.
func (x *Index) Next(row uint32) uint32 {
	if int(row) < len(x.next) {
		return x.next[row]
	}
	return 0
}
