package value

import (
	"strconv"
	"strings"
	"sync"
)

// MaxDepth is how deep lists, structs and maps may nest. Whoever makes a type of
// what users wrote checks [Type.Depth] against it.
const MaxDepth = 64

// A Field is a part of a struct. Those of a tuple, such as row(1, 2), have no names.
type Field struct {
	Name string
	Type Type
}

// A shape is what a nested type is made of. There is one for each spelling, which is
// why nested types compare with ==.
type shape struct {
	spelling string
	elem     Type
	fields   []Field
	depth    int
	kind     Kind
}

var shapes sync.Map // by spelling

func nestedType(kind Kind, s shape) Type {
	s.kind = kind
	known, _ := shapes.LoadOrStore(s.spelling, &s)
	return Type{Kind: kind, shape: known.(*shape)}
}

// ListOf returns the type elem[].
func ListOf(elem Type) Type {
	return nestedType(List, shape{spelling: elem.String() + "[]", elem: elem, depth: elem.Depth() + 1})
}

// MapOf returns the type MAP(key, value).
func MapOf(key, value Type) Type {
	entry := StructOf(Field{"key", key}, Field{"value", value})
	return nestedType(Map, shape{"MAP(" + key.String() + ", " + value.String() + ")", entry, entry.Fields(), entry.Depth(), Map})
}

// StructOf returns the type of a struct with the given fields.
func StructOf(fields ...Field) Type {
	s, word, spelled := shape{fields: append([]Field(nil), fields...), depth: 1}, "TUPLE(", make([]string, len(fields))
	for i, f := range fields {
		s.depth, spelled[i] = max(s.depth, f.Type.Depth()+1), f.Type.String()
		if f.Name != "" {
			word, spelled[i] = "STRUCT(", quoteName(f.Name)+" "+spelled[i]
		}
	}
	s.spelling = word + strings.Join(spelled, ", ") + ")"
	return nestedType(Struct, s)
}

func inName(c byte) bool { return c|0x20-'a' < 26 || c == '_' || isDigit(c) }

func quoteName(name string) string {
	if in := (scanner{name}); in.takeWhile(inName) == name && !isDigit(name[0]) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// IsNested reports whether t is a list, a struct or a map.
func (t Type) IsNested() bool { return t.shape != nil }

// IsTuple reports whether t is a struct whose fields have no names.
func (t Type) IsTuple() bool { return t.Kind == Struct && strings.HasPrefix(t.shape.spelling, "TUPLE") }

// Elem returns the type of a list's elements, or of a map's entries, which are structs
// of a key and a value.
func (t Type) Elem() Type { return t.shape.elem }

// Fields returns the fields of a struct, or a map's key and value. They must not be changed.
func (t Type) Fields() []Field { return t.shape.fields }

// FieldNamed returns the index of the field with the name, in any case, or -1.
func (t Type) FieldNamed(name string) int {
	for i, f := range t.Fields() {
		if strings.EqualFold(f.Name, name) {
			return i
		}
	}
	return -1
}

// ItemType returns the type of the item at an index in a nested value of type t.
func (t Type) ItemType(index int) Type {
	if t.Kind == Struct {
		return t.shape.fields[index].Type
	}
	return t.shape.elem
}

// Depth returns how many nested types there are around t's innermost part.
func (t Type) Depth() int {
	if t.shape == nil {
		return 0
	}
	return t.shape.depth
}

// Contains reports whether t, or a type anywhere inside it, passes the test.
func (t Type) Contains(test func(Type) bool) bool {
	if test(t) || t.Kind == List && t.Elem().Contains(test) {
		return true
	}
	if t.IsNested() {
		for _, f := range t.Fields() {
			if f.Type.Contains(test) {
				return true
			}
		}
	}
	return false
}

// GoString keeps addresses out of what %#v prints, of which the cache makes keys.
func (t Type) GoString() string { return strconv.Quote(t.String()) }
