package jsonl

import (
	"strings"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/value"
)

const (
	maxStructFields = 200 // an object with more is taken for a map
	maxShapeDepth   = 32
)

// A shape is what the values at one place in the lines have been.
type shape struct {
	conventions cell.Conventions
	depth       int

	scalar  *cell.Guess
	element *shape // of arrays

	objects bool
	names   []string
	fields  map[string]*shape // by name in lower case; nil once the keys cannot be fields
	last    int               // the number of the latest object to have this field
}

func (s *shape) child() *shape {
	return &shape{conventions: s.conventions.Nested(), depth: s.depth + 1}
}

// add takes a value of a checked text into account. Seen counts the objects so far.
func (s *shape) add(text []byte, v jsontoken.Value, seen *int) {
	switch token := text[v.Start:v.End]; {
	case v.Kind == jsontoken.Null:
	case v.Kind != jsontoken.Nested || s.depth == maxShapeDepth:
		if s.scalar == nil {
			s.scalar = cell.GuessType(s.conventions)
		}
		if token[0] == '"' {
			s.scalar.AddString(string(jsontoken.Content(token)))
		} else {
			s.scalar.Add(string(token))
		}
	case token[0] == '[':
		if s.element == nil {
			s.element = s.child()
		}
		for _, element := range jsontoken.Members(text, v.Start) {
			s.element.add(text, element, seen)
		}
	default:
		s.addObject(text, v.Start, seen)
	}
}

func (s *shape) addObject(text []byte, at int, seen *int) {
	if !s.objects {
		s.objects, s.fields = true, map[string]*shape{}
	}
	*seen++
	object := *seen
	for key, v := range jsontoken.Members(text, at) {
		name := string(jsontoken.Content(key))
		field := s.fields[strings.ToLower(name)]
		if s.fields == nil || name == "" || field == nil && len(s.names) == maxStructFields || field != nil && field.last == object {
			s.names, s.fields = nil, nil
			return
		}
		if field == nil {
			field = s.child()
			s.names, s.fields[strings.ToLower(name)] = append(s.names, name), field
		}
		field.last = object
		field.add(text, v, seen)
	}
}

// Type is VARCHAR where values of different kinds meet.
func (s *shape) Type() value.Type {
	text := value.Type{Kind: value.Varchar}
	switch arrays, scalars := s.element != nil, s.scalar != nil; {
	case scalars && !arrays && !s.objects:
		return s.scalar.Type()
	case scalars, arrays == s.objects:
		return text
	case arrays:
		return value.ListOf(s.element.Type())
	case len(s.names) == 0:
		return value.MapOf(text, value.Type{Kind: value.JSON})
	}
	var fields []value.Field
	for _, name := range s.names {
		fields = append(fields, value.Field{Name: name, Type: s.fields[strings.ToLower(name)].Type()})
	}
	return value.StructOf(fields...)
}
