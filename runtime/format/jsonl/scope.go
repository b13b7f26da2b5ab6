package jsonl

import (
	"slices"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A scope is a place in the lines at which objects or arrays are expected: the line itself,
// or a part of the table that is a struct or a list.
type scope struct {
	table.Part
	number int
	depth  int  // of the values inside
	read   bool // some wanted part lies inside

	keys  map[string]*key // by their text
	first key             // its next is the key that objects begin with
	spare key             // stands for a key that is not remembered

	elements key // of a list
}

// chooseColumns gives a row a column for each wanted part, and then for each struct or list around one.
func (s *splitter) chooseColumns(wanted []int) {
	s.columns, s.parts, s.wanted = slices.Clone(wanted), nil, len(wanted)
	for i := 0; i < len(s.columns); i++ {
		part := table.PartOf(s.table.Fields, s.columns[i])
		s.parts = append(s.parts, part)
		for outer, steps := part.Root, part.Path; len(steps) > 0; steps = steps[1:] {
			if !slices.Contains(s.columns, outer) {
				s.columns = append(s.columns, outer)
			}
			outer = table.PartIn(s.table.Fields, outer, steps[0])
		}
	}
}

// meaningOf returns a key that leads to the part with a number.
func (s *splitter) meaningOf(number int, exact bool) key {
	k := key{column: max(slices.Index(s.columns, number), unwanted), exact: exact, inner: s.scopes[number]}
	if k.inner != nil {
		return k
	}
	// A value that is not read is still entered if it has keys, which are quicker predicted than parsed.
	part, read := table.PartOf(s.table.Fields, number), k.column >= s.wanted
	if t := part.Type; read || t.Kind == value.Struct || t.Kind == value.List && t.Elem().Kind == value.Struct {
		k.inner = &scope{Part: part, number: number, depth: len(part.Path) + 2, read: read, keys: map[string]*key{}}
		if s.scopes[number] = k.inner; t.Kind == value.List {
			k.inner.elements = s.meaningOf(table.PartIn(s.table.Fields, number, table.Elements), true)
		}
	}
	return k
}

// meaningIn returns the key for a name in a scope.
func (s *splitter) meaningIn(in *scope, name []byte) key {
	if in != &s.line {
		if index := in.Type.FieldNamed(string(name)); index >= 0 {
			return s.meaningOf(table.PartIn(s.table.Fields, in.number, index), true)
		}
		return key{column: unknown}
	}
	field, exact := s.exact[string(name)]
	known := exact
	if !known {
		s.lower = appendLower(s.lower[:0], name)
		field, known = s.folded[string(s.lower)]
	}
	if !known {
		return key{column: unknown}
	}
	return s.meaningOf(field, exact)
}
