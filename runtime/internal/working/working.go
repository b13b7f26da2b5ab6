// Package working holds a task's own copy of the values that it changes in a table. However
// often a key changes, the table is then read and written once for it.
package working

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// A Set numbers keys as they come, and fetches the value of each that is new to it.
type Set[K comparable, V any] struct {
	// By number.
	Rows   []uint32 // in the table, or keyed.Missing
	Values []rdd.Null[V]

	numbers keyed.Table[K]
	copier  *deepcopy.Copier[V]
	find    func(rows []uint32, keys []K) []uint32
	value   func(row uint32) V
}

// Begin starts on a table, given by how it appends the rows of keys and by the value of a row.
// K must be a type that can be a key.
func (s *Set[K, V]) Begin(find func(rows []uint32, keys []K) []uint32, value func(row uint32) V) {
	if s.numbers == nil {
		hasher, _ := keyed.HasherFor[K]()
		s.numbers, s.copier = hasher.NewTable(), deepcopy.For[V]()
	}
	s.numbers.Reset(false)
	s.find, s.value = find, value
}

// End lets go of the table and the values, and keeps the set's memory for the next.
func (s *Set[K, V]) End() {
	clear(s.Values)
	s.Rows, s.Values, s.find, s.value = s.Rows[:0], s.Values[:0], nil, nil
}

// Keys returns the keys by number.
func (s *Set[K, V]) Keys() []K { return s.numbers.Keys() }

// Fetch returns the number of each key.
func (s *Set[K, V]) Fetch(keys keyed.Column[K]) []uint32 {
	numbers, known := s.numbers.Insert(keys), len(s.Rows)
	added := s.numbers.Keys()[known:]
	s.Rows = s.find(mem.Grow(s.Rows, len(added)), added)
	s.Values = mem.Grow(s.Values, len(added))[:len(s.Rows)]
	for i := known; i < len(s.Rows); i++ {
		if s.Rows[i] != keyed.Missing {
			s.Values[i] = rdd.Some(s.value(s.Rows[i]))
			s.copier.Detach(&s.Values[i].V)
		}
	}
	return numbers
}
