package deepcopy

import (
	"reflect"
	"unsafe"
)

// An origin is what a reference leads to.
type origin struct {
	at  unsafe.Pointer
	n   int
	typ reflect.Type
}

// A memo has the copy of each origin. Most values have too few to be worth hashing.
type memo struct {
	first [8]struct {
		origin
		copy unsafe.Pointer
	}
	n    int
	rest map[origin]unsafe.Pointer
}

func (m *memo) find(o origin) (unsafe.Pointer, bool) {
	for i := range m.first[:m.n] {
		if m.first[i].origin == o {
			return m.first[i].copy, true
		}
	}
	if len(m.rest) == 0 {
		return nil, false
	}
	to, ok := m.rest[o]
	return to, ok
}

func (m *memo) add(o origin, to unsafe.Pointer) {
	if m.n < len(m.first) {
		m.first[m.n].origin, m.first[m.n].copy = o, to
		m.n++
		return
	}
	if m.rest == nil {
		m.rest = map[origin]unsafe.Pointer{}
	}
	m.rest[o] = to
}

func (m *memo) reset() {
	if m.n = 0; len(m.rest) > 64 {
		m.rest = nil // clearing would take as long for each later value
	} else if len(m.rest) > 0 {
		clear(m.rest)
	}
}
