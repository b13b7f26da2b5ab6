package indexed

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/internal/keyed"
)

// A Table is one partition of a Dataset: distinct keys and their values, in rows that are
// numbered from 0. It never changes, and is safe for concurrent use. The zero Table is empty.
//
// Tables are for libraries that define operators of their own. Whatever their methods
// return refers to the table's memory, and is read-only.
type Table[K comparable, V any] struct {
	index[K]
	values vector[V]
}

// An index is open addressing with linear probing, at most two thirds full.
type index[K comparable] struct {
	slots vector[slot]
	keys  vector[K]
}

// A slot has the low half of a key's hash, as partitions go by the high half.
type slot struct{ hash, rowPlusOne uint32 }

const (
	// Missing is the row of a key that a Table does not have.
	Missing = math.MaxUint32

	// MaxRows is the most keys that one partition holds.
	MaxRows = 1 << 30

	batchRows = 1024
)

// Len returns the number of keys.
func (t *Table[K, V]) Len() int { return t.keys.n }

// Key returns the key of a row.
func (t *Table[K, V]) Key(row uint32) K { return *t.keys.at(int(row)) }

// Value returns the value of a row.
func (t *Table[K, V]) Value(row uint32) V { return *t.values.at(int(row)) }

// Keys returns the keys by row. It copies them only if a sparse edit has changed some.
func (t *Table[K, V]) Keys() []K { return t.keys.all() }

// Values is like Keys.
func (t *Table[K, V]) Values() []V { return t.values.all() }

// Read fills keys and values from some rows, and returns them.
func (t *Table[K, V]) Read(keys []K, values []V, rows []uint32) ([]K, []V) {
	t.keys.pick(keys, rows)
	t.values.pick(values, rows)
	return keys, values
}

// WithValues returns a table that shares the keys and the index of t, and has the given
// value for each row. It keeps the slice.
func WithValues[K comparable, V, U any](t *Table[K, V], values []U) *Table[K, U] {
	if len(values) != t.Len() {
		panic(fmt.Sprintf("indexed: %d values for a table of %d keys", len(values), t.Len()))
	}
	return &Table[K, U]{index: t.index, values: vectorOf(values)}
}

// Find appends the row of each key to rows, or Missing.
func (t *Table[K, V]) Find(rows []uint32, keys []K) []uint32 {
	hasher := hasherFor[K]()
	var hashes []uint64
	for batch := range slices.Chunk(keys, batchRows) {
		hashes = hasher.Hash(keyed.ColumnOf[K](batch), hashes)
		t.touch(hashes)
		for i, hash := range hashes {
			_, row := t.probe(hasher, uint32(hash), &batch[i])
			rows = append(rows, row)
		}
	}
	return rows
}

func hasherFor[K comparable]() *keyed.Hasher[K] {
	hasher, err := keyed.HasherFor[K]()
	if err != nil {
		panic(err) // a Dataset has reported it before any task runs
	}
	return hasher
}

func (x *index[K]) home(hash uint32) int {
	return int(hash >> (32 - bits.TrailingZeros(uint(x.slots.n))))
}

func (x *index[K]) next(at int) int { return (at + 1) & (x.slots.n - 1) }

// touch loads the home slots in a loop of its own, so that the cache misses overlap.
//
//go:noinline
func (x *index[K]) touch(hashes []uint64) (sum uint32) {
	for i := 0; x.slots.n > 0 && i < len(hashes); i++ {
		sum += x.slots.at(x.home(uint32(hashes[i]))).hash
	}
	return sum
}

// probe returns the slot and the row of a key, or the slot for it and Missing.
func (x *index[K]) probe(hasher *keyed.Hasher[K], hash uint32, key *K) (at int, row uint32) {
	if x.slots.n == 0 {
		return 0, Missing
	}
	for at = x.home(hash); ; at = x.next(at) {
		s := *x.slots.at(at)
		if s.rowPlusOne == 0 {
			return at, Missing
		}
		if s.hash == hash {
			if own := x.keys.at(int(s.rowPlusOne - 1)); *own == *key || hasher.Equal(own, key) {
				return at, s.rowPlusOne - 1
			}
		}
	}
}
