// Package deepcopy copies Go values together with all the memory that could be
// changed through them, unexported fields included. Strings, functions, channels and
// the types that [Shared] describes are not copied.
package deepcopy

import (
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Shared, as the type of a struct's first field, keeps the struct from being copied.
type Shared = shape.Shared

// Of returns a copy of v.
func Of[T any](v T) T {
	For[T]().Detach(&v)
	return v
}

// A Copier copies many values of one type, for one goroutine. It is nil if the type
// is flat, and its methods then do nothing.
type Copier[T any] struct {
	shape *shape.Shape
	walk  Walk
}

// For returns a Copier of T.
func For[T any]() *Copier[T] {
	if p := shape.Of(reflect.TypeFor[T]()); len(p.Mutable) > 0 {
		return &Copier[T]{shape: p}
	}
	return nil
}

// Detach points the references in *v at copies of what they point at. Those that
// were equal stay so, unless they are slices of flat elements. The capacity of a new
// slice is its length.
func (c *Copier[T]) Detach(v *T) {
	if c != nil {
		c.walk.detach(unsafe.Pointer(v), c.shape)
	}
}

// DetachAll detaches each of rows, from the others too.
func (c *Copier[T]) DetachAll(rows []T) {
	for i := 0; c != nil && i < len(rows); i++ {
		c.walk.detach(unsafe.Pointer(&rows[i]), c.shape)
	}
}

// DetachRows is DetachAll for rows of any type.
func (w *Walk) DetachRows(rows wire.Rows) {
	for i := 0; i < rows.Len && len(rows.Shape.Mutable) > 0; i++ {
		w.detach(unsafe.Add(rows.At, uintptr(i)*rows.Shape.Size), rows.Shape)
	}
}

// A Walk works from a list, not by recursion, so a linked list may be of any length.
type Walk struct {
	pending []span                    // copied, but still pointing into the original
	entries []entry                   // to be stored in their maps and interfaces
	copies  map[origin]unsafe.Pointer // within the present value
	spare   map[*shape.Shape]*arena
}

// A span is n values in a row.
type span struct {
	at    unsafe.Pointer
	n     int
	shape *shape.Shape
}

type origin struct {
	at  unsafe.Pointer
	n   int
	typ reflect.Type
}

// Maps and interfaces hold their own copy of a value, so they are given it only when
// it is complete. An interface has no key.
type entry struct{ holder, key, value reflect.Value }

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

func (w *Walk) detach(at unsafe.Pointer, p *shape.Shape) {
	w.visit(span{at, 1, p})
	for len(w.pending) > 0 {
		last := len(w.pending) - 1
		next := w.pending[last]
		w.pending = w.pending[:last]
		w.visit(next)
	}
	for i := len(w.entries) - 1; i >= 0; i-- { // the innermost first
		if e := w.entries[i]; e.key.IsValid() {
			e.holder.SetMapIndex(e.key, e.value)
		} else {
			e.holder.Set(e.value)
		}
	}
	if w.entries = w.entries[:0]; len(w.copies) > 64 {
		w.copies = nil // clearing would take as long for each later value
	} else if len(w.copies) > 0 {
		clear(w.copies)
	}
}

func (w *Walk) visit(s span) {
	for i := range s.n {
		for j := range s.shape.Mutable {
			r := &s.shape.Mutable[j]
			at := unsafe.Add(s.at, uintptr(i)*s.shape.Size+r.Offset)
			switch {
			case *(*unsafe.Pointer)(at) == nil: // the first word of all four kinds
			case r.Kind == shape.Slice:
				header := (*sliceHeader)(at)
				header.data, header.cap = w.array(header.data, header.len, r), header.len
			case r.Kind == shape.Pointer:
				*(*unsafe.Pointer)(at) = w.array(*(*unsafe.Pointer)(at), 1, r)
			case r.Kind == shape.Map:
				*(*unsafe.Pointer)(at) = w.table(reflect.NewAt(r.Type, at).Elem())
			default:
				w.box(reflect.NewAt(r.Type, at).Elem())
			}
		}
	}
}

// array returns a copy of the n elements to which a pointer or a slice refers.
func (w *Walk) array(from unsafe.Pointer, n int, r *shape.Reference) unsafe.Pointer {
	if n == 0 || r.Elem.Size == 0 {
		return from
	}
	flat := len(r.Elem.Mutable) == 0
	remember := !flat || r.Kind == shape.Pointer
	if remember {
		if to, ok := w.copies[origin{from, n, r.Type}]; ok {
			return to
		}
	}
	to := w.allocate(n, r)
	r.Elem.Copy(to, from, n)
	if remember {
		w.remember(origin{from, n, r.Type}, to)
	}
	if !flat {
		w.pending = append(w.pending, span{to, n, r.Elem})
	}
	return to
}

func (w *Walk) remember(o origin, to unsafe.Pointer) {
	if w.copies == nil {
		w.copies = map[origin]unsafe.Pointer{}
	}
	w.copies[o] = to
}

// An arena is an array from which small ones are cut, to spare an allocation for each.
type arena struct {
	at        unsafe.Pointer
	used, len int
}

const arenaBytes = 16 << 10

func (w *Walk) allocate(n int, r *shape.Reference) unsafe.Pointer {
	a := w.spare[r.Elem]
	if a == nil {
		if a = new(arena); w.spare == nil {
			w.spare = map[*shape.Shape]*arena{}
		}
		w.spare[r.Elem] = a
	}
	if a.used+n > a.len {
		a.used, a.len = 0, max(n, min(2*a.len, arenaBytes/int(r.Elem.Size)))
		if r.Elem.Plain() {
			a.at = unsafe.Pointer(&mem.Make[uint64]((a.len*int(r.Elem.Size) + 7) / 8)[0])
		} else {
			a.at = reflect.MakeSlice(reflect.SliceOf(r.Type.Elem()), a.len, a.len).UnsafePointer()
		}
	}
	a.used += n
	return unsafe.Add(a.at, uintptr(a.used-n)*r.Elem.Size)
}

// table returns a copy of a map.
func (w *Walk) table(from reflect.Value) unsafe.Pointer {
	t, n := from.Type(), from.Len()
	o := origin{at: from.UnsafePointer(), typ: t}
	if to, ok := w.copies[o]; ok {
		return to
	}
	to := reflect.MakeMapWithSize(t, n)
	w.remember(o, to.UnsafePointer())
	keys, values := w.scratch(t.Key(), n), w.scratch(t.Elem(), n)
	flat := len(shape.Of(t.Key()).Mutable)+len(shape.Of(t.Elem()).Mutable) == 0
	for i, each := 0, from.MapRange(); each.Next(); i++ {
		e := entry{to, keys.Index(i), values.Index(i)}
		e.key.SetIterKey(each)
		if e.value.SetIterValue(each); flat {
			to.SetMapIndex(e.key, e.value)
		} else {
			w.entries = append(w.entries, e)
		}
	}
	return to.UnsafePointer()
}

// box copies what an interface holds.
func (w *Walk) box(holder reflect.Value) {
	if held := holder.Elem(); len(shape.Of(held.Type()).Mutable) > 0 {
		value := w.scratch(held.Type(), 1).Index(0)
		value.Set(held)
		w.entries = append(w.entries, entry{holder: holder, value: value})
	}
}

// scratch returns a slice for the caller to fill, whose elements will be visited.
func (w *Walk) scratch(t reflect.Type, n int) reflect.Value {
	s := reflect.MakeSlice(reflect.SliceOf(t), n, n)
	w.pending = append(w.pending, span{s.UnsafePointer(), n, shape.Of(t)})
	return s
}
