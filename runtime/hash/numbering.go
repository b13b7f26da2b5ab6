package hash

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// A Numbering gives each distinct key a number, a batch of keys at a time. Keys
// within a chosen range need no hashing: their number is their distance from its
// start. The others are numbered from there on, in the order in which they appear.
type Numbering struct {
	base    int64
	span    uint64
	present []uint64 // one bit for each key of the range

	buckets []bucket // each head is a number plus one
	shift   uint
	hashed  int
	settled bool // few keys of the last batch were fresh
}

// A Move takes a row from one place to another.
type Move struct{ To, From uint32 }

// Reset forgets all keys, sets the range, and makes room for so many keys outside it.
// It keeps its memory for reuse. A new Numbering must be reset before use.
func (n *Numbering) Reset(base int64, span, expected int) {
	n.base, n.span, n.hashed, n.settled = base, uint64(span), 0, false
	n.present = cleared(n.present, (span+63)/64)
	n.resize(n.buckets, max(minSlots, 2<<bits.Len(uint(expected))))
}

func cleared[T any](spare []T, n int) []T {
	if n > cap(spare) {
		return mem.Make[T](n)
	}
	clear(spare[:n])
	return spare[:n]
}

func (n *Numbering) resize(spare []bucket, size int) {
	n.buckets, n.shift = cleared(spare, size), uint(64-bits.TrailingZeros(uint(size)))
}

// Len returns a number above all that have been given.
func (n *Numbering) Len() int { return int(n.span) + n.hashed }

// Hashed returns how many keys lie outside the range.
func (n *Numbering) Hashed() int { return n.hashed }

// Present returns a bit for each key of the range, set if the key has appeared.
func (n *Numbering) Present() []uint64 { return n.present }

// Number returns a move from the place of each key to its number: in fresh where the
// key first appears, and otherwise in known. Both must have room for all the keys.
func (n *Numbering) Number(keys []int64, fresh, known []Move) (_, _ []Move) {
	fresh, known = fresh[:len(keys)], known[:len(keys)]
	if most := max(n.hashed+len(keys), min(4*n.hashed, sparseBuckets/2)); 2*most > len(n.buckets) {
		n.grow(most)
	}
	if n.span == 0 {
		touchHomes(n.buckets, n.shift, keys)
		var f int
		if n.settled {
			f = n.find(keys, fresh, known)
		} else {
			f = n.hash(keys, 0, fresh, known)
		}
		n.settled = f < len(keys)/16
		return fresh[:f], known[:len(keys)-f]
	}
	f, base, span, present := 0, n.base, n.span, n.present
	for i, k := range keys {
		d := uint64(k - base)
		if d >= span {
			f += n.hash(keys[i:i+1], i, fresh[f:], known[i-f:])
			continue
		}
		word, move := present[d/64], Move{uint32(d), uint32(i)}
		present[d/64], fresh[f], known[i-f] = word|1<<(d%64), move, move
		f += int(^word >> (d % 64) & 1)
	}
	return fresh[:f], known[:len(keys)-f]
}

// A table of up to this many buckets is kept nearly empty, since each collision is a
// mispredicted branch and the room costs nothing.
const sparseBuckets = 1 << 14

// find is hash for keys that are nearly all known.
func (n *Numbering) find(keys []int64, fresh, known []Move) (f int) {
	buckets, shift := n.buckets, n.shift&63
	for i, k := range keys {
		at := key.Mix(0, k) >> shift
		for buckets[at].key != k && buckets[at].head != 0 {
			at = (at + 1) & uint64(len(buckets)-1)
		}
		if head := buckets[at].head; head != 0 {
			known[i-f] = Move{head - 1, uint32(i)}
		} else {
			f += n.hash(keys[i:i+1], i, fresh[f:], known[i-f:])
		}
	}
	return f
}

// hash numbers the keys that start at the given place, and returns how many were fresh.
func (n *Numbering) hash(keys []int64, first int, fresh, known []Move) (f int) {
	buckets, shift, next := n.buckets, n.shift&63, uint32(n.Len())+1
	for i, k := range keys {
		at := key.Mix(0, k) >> shift
		b := &buckets[at]
		// Whether a key is fresh is hard to predict, and whether it collides is not.
		for key.Bool(b.key != k)&key.Bool(b.head != 0) != 0 {
			at = (at + 1) & uint64(len(buckets)-1)
			b = &buckets[at]
		}
		isFresh := uint32(key.Bool(b.head == 0))
		head := b.head | (next+uint32(f))&-isFresh
		move := Move{head - 1, uint32(first + i)}
		b.key, b.head, fresh[f], known[i-f] = k, head, move, move
		f += int(isFresh)
	}
	n.hashed += f
	return f
}

func (n *Numbering) grow(keys int) {
	if keys > MaxRows {
		panic(FullError{})
	}
	old := n.buckets
	size := max(2*len(old), 2<<bits.Len(uint(keys)))
	if n.hashed == 0 {
		n.resize(old, size)
		return
	}
	n.resize(nil, size)
	for _, b := range old {
		if b.head != 0 {
			at := key.Mix(0, b.key) >> (n.shift & 63)
			for n.buckets[at].head != 0 {
				at = (at + 1) & uint64(len(n.buckets)-1)
			}
			n.buckets[at] = b
		}
	}
}
