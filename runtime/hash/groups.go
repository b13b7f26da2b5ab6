// Package hash holds the tables behind joins and aggregates. They keep rows in
// flat arrays and name them by number, with 0 for none. Generated code does what
// depends on a key's type: it computes hashes and compares keys.
package hash

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// MaxRows is the most rows that one table holds.
const MaxRows = 1 << 30

// FullError is the panic of a table that would hold more than MaxRows.
type FullError struct{}

func (FullError) Error() string {
	return "a join or an aggregate needs more than 1,073,741,824 rows in one table"
}

// Groups holds one row of type R for each distinct key. A lookup reads:
//
//	row, slot := groups.Find(hash, groups.Home(hash))
//	for row != 0 && groups.Rows[row].key != key {
//		row, slot = groups.Find(hash, slot+1)
//	}
//	if row == 0 {
//		row = groups.Insert(hash, slot)
//		groups.Rows[row].key = key
//	}
type Groups[R any] struct {
	slots
	Rows []R // in order of insertion, from 1
}

// slots is the part of Groups that is the same for every row type: open addressing
// with linear probing, at most half full.
type slots struct {
	table  []slot
	shift  uint32
	Hashes []uint32 // parallel to Rows
}

type slot struct{ hash, row uint32 }

const minSlots = 64

// Reset empties the table and makes room for the given number of groups. It keeps
// its memory for reuse. A new Groups must be reset before use.
func (g *Groups[R]) Reset(expected int) {
	clear(g.Rows)
	g.Rows = mem.Grow(g.Rows[:0], expected+1)[:1]
	g.Hashes = mem.Grow(g.Hashes[:0], expected+1)[:1]
	g.resize(max(minSlots, 2<<bits.Len(uint(expected))))
}

// Home returns the slot at which the search for a hash starts.
func (s *slots) Home(hash uint32) uint32 { return hash >> (s.shift & 31) }

// Find returns the first row with the hash from the given slot on, and its slot.
// If there is none it returns row 0 and the slot for Insert.
func (s *slots) Find(hash, from uint32) (row, slot uint32) {
	for ; ; from++ {
		from &= uint32(len(s.table) - 1)
		if entry := s.table[from]; entry.hash == hash || entry.row == 0 {
			return entry.row, from
		}
	}
}

// Insert adds a zero row at the slot that Find returned. It may move Rows.
func (g *Groups[R]) Insert(hash, slot uint32) (row uint32) {
	n := len(g.Rows)
	if n == cap(g.Rows) {
		g.Rows = mem.Grow(g.Rows, 1)
		g.Hashes = mem.Grow(g.Hashes, cap(g.Rows)-n)
	}
	g.Rows, g.Hashes = g.Rows[:n+1], append(g.Hashes, hash)
	g.table[slot].hash, g.table[slot].row = hash, uint32(n)
	if 2*n > len(g.table) {
		g.grow()
	}
	return uint32(n)
}

func (s *slots) grow() {
	if len(s.Hashes) > MaxRows {
		panic(FullError{})
	}
	s.resize(min(4*len(s.table), 2*MaxRows))
	mask := uint32(len(s.table) - 1)
	for row := 1; row < len(s.Hashes); row++ {
		at := s.Home(s.Hashes[row])
		for s.table[at].row != 0 {
			at = (at + 1) & mask
		}
		s.table[at] = slot{s.Hashes[row], uint32(row)}
	}
}

func (s *slots) resize(n int) {
	if n <= cap(s.table) {
		s.table = s.table[:n]
		clear(s.table)
	} else {
		s.table = mem.Make[slot](n)
	}
	s.shift = uint32(32 - bits.TrailingZeros(uint(n)))
}
