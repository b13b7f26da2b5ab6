package jsonl

import (
	"bytes"
	"slices"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/value"
)

// The functions of this file pass over a line and fill its rows. Each returns where its
// value ends, or else a negative position once it has set s.fault.

func (s *splitter) fail(fault *textfile.Fault) int {
	s.fault = fault
	return -1
}

func (s *splitter) failSyntax(text []byte, at int) int {
	return s.fail(syntaxFault(text, int(s.rows.starts[len(s.rows.starts)-1]), at))
}

func (s *splitter) object(text []byte, start int, in *scope, row []span) int {
	for at, previous := start, &in.first; ; {
		lead, k := at, previous.next
		switch {
		case k != nil && k.beginsAt(text, at) && (len(k.text) <= keyBytes || bytes.HasPrefix(text[at:], []byte(k.text))):
			at = jsontoken.SkipSpace(text, at+len(k.text))
		case text[at] == '}' && at != start:
			return at + 1
		default:
			if k, at = s.nextKey(text, at, at == start, in, previous); k == nil {
				return at
			}
		}

		end, kind := 0, jsontoken.Bare
		switch c := text[at]; { // the usual values are spared a call
		case k.inner != nil:
			if k.column >= 0 && row[k.column].kind != jsontoken.Missing {
				k = s.second(k, row)
			}
			if end, kind = s.nested(text, at, k.inner, row); s.fault != nil {
				return end
			}
		case c == '"':
			end, kind = jsontoken.SkipString(text, at)
		case c-'0' <= 9:
			end = jsontoken.SkipNumber(text, at)
		default:
			end, kind = jsontoken.SkipValue(text, at, in.depth)
		}
		if end < 0 {
			return s.failSyntax(text, ^end)
		}
		if k.column >= 0 {
			value := &row[k.column]
			if value.kind != jsontoken.Missing && (value.exact == k.exact || s.table.Inferred) {
				return s.fail(textfile.Faultf(at, "column %q has a second value, under the key %s", s.parts[k.column].Name, textfile.Excerpt(nameIn(text[lead:at]))))
			}
			if value.kind == jsontoken.Missing || k.exact {
				*value = span{uint32(at), uint32(end), kind, k.exact}
			}
		}
		at, previous = end, k
	}
}

// nextKey reads a key that was not predicted. It returns none at the object's end.
func (s *splitter) nextKey(text []byte, at int, first bool, in *scope, previous *key) (k *key, end int) {
	name, end := skipMember(text, at, first)
	if end < 0 {
		return nil, s.failSyntax(text, ^end)
	}
	if name == nil {
		return nil, end
	}
	k, remembered := s.keyFor(in, text[at:end], name)
	if remembered {
		previous.next = k
	}
	if k.column == unknown && s.table.Inferred && in.read {
		return nil, s.fail(textfile.Faultf(at, "the key %s is not in the first rows, from which the table's columns "+
			"were inferred; declare the columns, to read it or to pass over it", textfile.Excerpt(nameIn(text[at:end]))))
	}
	return k, end
}

// second prepares for another value of a struct or a list. One under a field's exact name
// replaces all that the first has given, and any other is passed over.
func (s *splitter) second(k *key, row []span) *key {
	if !k.exact || len(k.inner.Path) > 0 {
		return &key{column: k.column, exact: k.exact, inner: &scope{depth: k.inner.depth}}
	}
	for i, part := range s.parts {
		if part.Root != k.inner.Root || len(part.Path) == 0 {
			continue
		}
		if row[i] = (span{}); part.Repeats() {
			n, _ := slices.BinarySearch(s.parents, uint16(len(s.rows.starts)-1))
			s.parents = s.parents[:n]
			s.elements.truncate(n, len(s.columns))
		}
	}
	return k
}

// nested passes a value where a struct or a list is expected. It may also return ^p for
// wrong syntax at p.
func (s *splitter) nested(text []byte, at int, in *scope, row []span) (int, jsontoken.Kind) {
	switch c := text[at]; {
	case c == '{' && in.Type.Kind == value.Struct:
		return s.object(text, at, in, row), jsontoken.Nested
	case c == '[' && in.Type.Kind == value.List:
		return s.array(text, at, in, row), jsontoken.Nested
	}
	end, kind := jsontoken.SkipValue(text, at, in.depth-1)
	if end >= 0 && kind != jsontoken.Null && in.read {
		return s.fail(textfile.Faultf(at, "column %q: %s does not fit %.100s", in.Name, textfile.Excerpt(string(text[at:end])), in.Type)), kind
	}
	return end, kind
}

// array adds a row for each element, if they are read. It may also return ^p for wrong syntax at p.
func (s *splitter) array(text []byte, at int, in *scope, row []span) int {
	if at = jsontoken.SkipSpace(text, at+1); text[at] == ']' {
		return at + 1
	}
	for k := &in.elements; ; {
		if in.read {
			row, s.parents = s.elements.add(at, len(s.columns)), append(s.parents, uint16(len(s.rows.starts)-1))
		}
		var end int
		var kind jsontoken.Kind
		if k.inner != nil {
			end, kind = s.nested(text, at, k.inner, row)
		} else {
			end, kind = jsontoken.SkipValue(text, at, in.depth)
		}
		if end < 0 {
			return end
		}
		if k.column >= 0 {
			row[k.column] = span{uint32(at), uint32(end), kind, true}
		}
		switch at = jsontoken.SkipSpace(text, end); text[at] {
		case ']':
			return at + 1
		case ',':
			at = jsontoken.SkipSpace(text, at+1)
		default:
			return ^at
		}
	}
}
