package hash

import (
	"math/bits"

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
		touchHomes(x.buckets, x.shift, keys)
		for i, k := range keys {
			rows[i] = x.bucket(k).head
		}
		return rows
	}
	if lo, span := x.Keys.Min, x.Keys.span(); x.Keys.complete {
		for i, k := range keys {
			rows[i] = uint32((k - lo + 1) & -key.Bool(uint64(k-lo) <= span))
		}
	} else {
		for i, k := range keys {
			rows[i] = x.rank(k)
		}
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

// Repeats reports whether any key has several rows.
func (x *Index) Repeats() bool { return x.next != nil }

// NextOfEach returns Next of those rows that have one, in next, which may be the rows
// themselves. Some key must repeat.
func (x *Index) NextOfEach(rows, next []uint32) []uint32 {
	next = next[:len(rows)]
	for i, row := range rows {
		next[i] = x.next[row]
	}
	n := 0
	for _, row := range next {
		next[n] = row
		n += int(key.Bool(row != 0))
	}
	return next[:n]
}
