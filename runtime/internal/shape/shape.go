// Package shape finds where the values of a Go type refer to other memory, unexported
// fields included. Copying and encoding both work from that.
package shape

import (
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/key"
)

// A Shape lists the references in a value of one type.
type Shape struct {
	Type reflect.Type
	Size uintptr

	References []Reference
	Mutable    []Reference // those that lead to memory which can change

	slice reflect.Type // of such values
}

// Plain reports whether the type has no reference at all.
func (s *Shape) Plain() bool { return len(s.References) == 0 }

// Make returns a new array of n values.
func (s *Shape) Make(n int) unsafe.Pointer {
	if s.Plain() {
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (n*int(s.Size)+7)/8)))
	}
	return reflect.MakeSlice(s.slice, n, n).UnsafePointer()
}

// Clear sets n values to zero.
func (s *Shape) Clear(at unsafe.Pointer, n int) {
	if s.Plain() || n == 0 {
		clear(s.bytes(at, n))
	} else {
		reflect.SliceAt(s.Type, at, n).Clear()
	}
}

// Copy copies n values. The two places may overlap.
func (s *Shape) Copy(to, from unsafe.Pointer, n int) {
	if s.Plain() || n == 0 {
		copy(s.bytes(to, n), s.bytes(from, n))
	} else {
		reflect.Copy(reflect.SliceAt(s.Type, to, n), reflect.SliceAt(s.Type, from, n))
	}
}

func (s *Shape) bytes(at unsafe.Pointer, n int) []byte {
	return unsafe.Slice((*byte)(at), uintptr(n)*s.Size)
}

// A Kind is a kind of reference. The first word of each is nil if it refers to nothing.
type Kind uint8

// The kinds. Those from Pointer on are mutable.
const (
	String Kind = iota
	Text        // a key.Text
	Opaque      // a word that means something only as it is, such as a function or a channel
	Pointer
	Slice
	Map
	Interface
)

// A Reference is a place in a value.
type Reference struct {
	Offset uintptr
	Kind   Kind
	Type   reflect.Type
	Elem   *Shape // of a pointer, slice or map
}

var shapes sync.Map // reflect.Type to a complete *Shape

// Of returns the shape of a type.
func Of(t reflect.Type) *Shape {
	if s, ok := shapes.Load(t); ok {
		return s.(*Shape)
	}
	s, _ := shapes.LoadOrStore(t, survey{}.shape(t))
	return s.(*Shape)
}

// A survey holds the shapes under way, to which a recursive type refers.
type survey map[reflect.Type]*Shape

func (started survey) shape(t reflect.Type) *Shape {
	if started[t] == nil {
		s := &Shape{Type: t, Size: t.Size(), slice: reflect.SliceOf(t)}
		started[t] = s
		s.References = started.references(t, false)
		for _, r := range s.References {
			if r.Kind >= Pointer {
				s.Mutable = append(s.Mutable, r)
			}
		}
	}
	return started[t]
}

var kinds = map[reflect.Kind]Kind{
	reflect.String: String, reflect.Pointer: Pointer, reflect.Slice: Slice, reflect.Map: Map, reflect.Interface: Interface,
	reflect.Func: Opaque, reflect.Chan: Opaque, reflect.UnsafePointer: Opaque,
}

func (started survey) references(t reflect.Type, opaque bool) (all []Reference) {
	opaque = opaque || shared(t)
	add := func(references []Reference, offset uintptr) {
		for _, r := range references {
			r.Offset += offset
			all = append(all, r)
		}
	}
	switch kind, refers := kinds[t.Kind()]; {
	case t == reflect.TypeFor[key.Text]():
		return []Reference{{Kind: Text}}
	case refers && opaque && kind == Interface:
		return []Reference{{Kind: Opaque}, {Kind: Opaque, Offset: t.Size() / 2}}
	case refers && opaque:
		return []Reference{{Kind: Opaque}}
	case kind == Pointer || kind == Slice || kind == Map:
		return []Reference{{Kind: kind, Type: t, Elem: started.shape(t.Elem())}}
	case refers:
		return []Reference{{Kind: kind, Type: t}}
	case t.Kind() == reflect.Array:
		inner := started.references(t.Elem(), opaque)
		for i := 0; i < t.Len() && inner != nil; i++ {
			add(inner, uintptr(i)*t.Elem().Size())
		}
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			add(started.references(t.Field(i).Type, opaque), t.Field(i).Offset)
		}
	}
	return all
}

// Shared, as the type of a struct's first field, says that the struct stands for
// something with an identity. Neither it nor a pointer to it is followed.
type Shared struct{}

// shared reports whether values of t never change, or mean something only as the
// original. The standard library's types go by name, so as not to link them.
func shared(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		if t.Implements(reflect.TypeFor[error]()) { // errors.Is compares addresses
			return true
		}
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return false
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	switch t.PkgPath() + "." + name {
	case "time.Location", "regexp.Regexp", "strings.Replacer", "unique.Handle", "reflect.rtype", "os.File", "log.Logger", "log/slog.Logger":
		return true
	}
	return t.PkgPath() == "context" || t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Shared]()
}
