package indexed

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// An Editor makes a new version of a Table, at a cost in proportion to what it changes.
// It is for one goroutine.
type Editor[K comparable, V any] struct {
	table  Table[K, V]
	hasher *keyed.Hasher[K]
	hashes []uint64
}

// Edit starts a new version of t, which itself stays as it is.
func (t *Table[K, V]) Edit() *Editor[K, V] {
	e := &Editor[K, V]{table: *t, hasher: hasherFor[K]()}
	e.fork()
	return e
}

func (e *Editor[K, V]) fork() {
	e.table.slots.fork()
	e.table.keys.fork()
	e.table.values.fork()
}

// Table returns the version that has been made. Later edits do not reach it.
func (e *Editor[K, V]) Table() *Table[K, V] {
	table := e.table
	e.fork()
	return &table
}

// Set gives each of the rows its value.
func (e *Editor[K, V]) Set(rows []uint32, values []V) {
	e.table.values.expect(len(rows), 0)
	for i, row := range rows {
		e.table.values.set(int(row), values[i])
	}
}

// Insert appends the row of each key to rows. A new key gets the next row, and the zero value.
func (e *Editor[K, V]) Insert(rows []uint32, keys []K) []uint32 {
	t := &e.table
	for batch := range slices.Chunk(keys, batchRows) {
		if most := t.Len() + len(batch); 3*most > 2*t.slots.n {
			e.rehash(most)
		}
		e.hashes = e.hasher.Hash(keyed.ColumnOf[K](batch), e.hashes)
		t.touch(e.hashes)
		for i, hash := range e.hashes {
			at, row := t.probe(e.hasher, uint32(hash), &batch[i])
			if row == Missing {
				row = uint32(t.Len())
				t.slots.set(at, slot{uint32(hash), row + 1})
				t.keys.push(batch[i])
				t.values.push(*new(V))
				e.hasher.Clone(t.keys.at(int(row)))
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// Grow makes room for n new keys, which saves moving the others while they are inserted.
func (e *Editor[K, V]) Grow(n int) {
	t := &e.table
	if 3*(t.Len()+n) > 2*t.slots.n {
		e.rehash(t.Len() + n)
	}
	t.slots.expect(n, 0)
	t.keys.expect(0, n)
	t.values.expect(0, n)
}

func (e *Editor[K, V]) rehash(rows int) {
	if rows > MaxRows {
		panic(fmt.Errorf("a partition of an indexed dataset holds at most %d keys; give it more partitions", MaxRows))
	}
	t := &e.table
	old, slots := t.slots.all(), mem.Make[slot](1<<bits.Len(uint(rows+rows/2+1)))
	t.slots = vectorOf(slots)
	for _, s := range old {
		if s.rowPlusOne != 0 {
			at := t.home(s.hash)
			for slots[at].rowPlusOne != 0 {
				at = t.next(at)
			}
			slots[at] = s
		}
	}
}

// Delete removes those of the keys that are there. The last row takes the place of each.
func (e *Editor[K, V]) Delete(keys []K) {
	t := &e.table
	for i := range keys {
		at, row := e.find(keys[i : i+1])
		if row == Missing {
			continue
		}
		e.vacate(at)
		if last := uint32(t.Len() - 1); row != last {
			moved := []K{t.Key(last)}
			at, _ = e.find(moved)
			t.slots.set(at, slot{t.slots.at(at).hash, row + 1})
			t.keys.set(int(row), moved[0])
			t.values.set(int(row), t.Value(last))
		}
		t.keys.pop()
		t.values.pop()
	}
	if t.slots.n > 16*max(t.Len(), batchRows) { // give back the memory of a state that has expired
		e.rehash(t.Len())
		t.keys.flatten(0)
		t.values.flatten(0)
	}
}

func (e *Editor[K, V]) find(key []K) (at int, row uint32) {
	e.hashes = e.hasher.Hash(keyed.ColumnOf[K](key), e.hashes)
	return e.table.probe(e.hasher, uint32(e.hashes[0]), &key[0])
}

// vacate empties a slot, and moves back those that a search would no longer reach.
func (e *Editor[K, V]) vacate(hole int) {
	t := &e.table
	mask := t.slots.n - 1
	for at := t.next(hole); t.slots.at(at).rowPlusOne != 0; at = t.next(at) {
		if s := *t.slots.at(at); (at-t.home(s.hash))&mask >= (at-hole)&mask {
			t.slots.set(hole, s)
			hole = at
		}
	}
	t.slots.set(hole, slot{})
}
