package keyed

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// Missing is the number of a key that a Table does not have.
const Missing = math.MaxUint32

// A Table numbers distinct keys from 0, in the order in which it first sees them. The
// caller keeps its values in arrays under those numbers.
type Table[K comparable] interface {
	// Reset empties the table, and must be called first. If clone is set, the strings in
	// new keys are copied, so that they do not hold on to the text they were cut from.
	Reset(clone bool)

	// Insert returns the number of each key, adding those that are new. The result is
	// valid until the next call of Insert or Find.
	Insert(keys Column[K]) []uint32

	// Find is like Insert, but gives Missing for a new key.
	Find(keys Column[K]) []uint32

	// Keys returns the keys by number. The slice is valid until Insert or Reset.
	Keys() []K
}

// NewTable returns a table for one goroutine.
func (h *Hasher[K]) NewTable() Table[K] {
	if len(h.fields) == 1 && h.fields[0].kind == reflect.String && h.fields[0].size == unsafe.Sizeof(*new(K)) {
		return stringsAs[K]{new(stringTable)}
	}
	return &generalTable[K]{hasher: h}
}

type generalTable[K comparable] struct {
	hasher  *Hasher[K]
	groups  hash.Groups[K]
	text    mem.Texts
	clone   bool
	hashes  []uint64
	numbers []uint32
}

func (t *generalTable[K]) Reset(clone bool) {
	t.groups.Reset(len(t.groups.Rows)) // the last task's size is the best guess
	t.clone = clone
}

func (t *generalTable[K]) Keys() []K                      { return t.groups.Rows[1:] }
func (t *generalTable[K]) Insert(keys Column[K]) []uint32 { return t.number(keys, true) }
func (t *generalTable[K]) Find(keys Column[K]) []uint32   { return t.number(keys, false) }

func (t *generalTable[K]) number(keys Column[K], insert bool) []uint32 {
	t.hashes, t.numbers = t.hasher.Hash(keys, t.hashes), slices.Grow(t.numbers[:0], keys.n)[:keys.n]
	groups, numbers := &t.groups, t.numbers
	groups.Touch(t.hashes)
	for i, wide := range t.hashes {
		hash, key := uint32(wide), keys.at(i)
		row, slot := groups.Find(hash, groups.Home(hash))
		for row != 0 && groups.Rows[row] != *key && !t.hasher.Equal(&groups.Rows[row], key) {
			row, slot = groups.Find(hash, slot+1)
		}
		if row == 0 && insert {
			row = groups.Insert(hash, slot)
			if groups.Rows[row] = *key; t.clone {
				cloneFields(&t.text, t.hasher.fields, unsafe.Pointer(&groups.Rows[row]))
			}
		}
		numbers[i] = row - 1
	}
	return numbers
}
