// Package deepcopy copies Go values together with all the memory that could be
// changed through them, unexported fields included. Strings, functions, channels and
// the types that [Shared] describes are not copied.
package deepcopy

import (
	"reflect"
	"unsafe"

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
	pending []span  // copied, but still pointing into the original
	entries []entry // to be stored in their maps and interfaces
	copies  memo    // within the present value
	arenas  []*arena
	holders []*holder
}

// A span is n values in a row.
type span struct {
	at    unsafe.Pointer
	n     int
	shape *shape.Shape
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
	w.entries = w.entries[:0]
	w.copies.reset()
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
				*(*unsafe.Pointer)(at) = w.table(*(*unsafe.Pointer)(at), w.holderFor(r))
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
		if to, ok := w.copies.find(origin{from, n, r.Type}); ok {
			return to
		}
	}
	to := w.arenaFor(r.Elem).clone(from, n)
	if remember {
		w.copies.add(origin{from, n, r.Type}, to)
	}
	if !flat {
		w.pending = append(w.pending, span{to, n, r.Elem})
	}
	return to
}

// A holder shows maps of one type, and their entries, to reflection with no allocation for each.
type holder struct {
	table, key, value reflect.Value
	flat              bool
}

func (w *Walk) holderFor(r *shape.Reference) *holder {
	for _, h := range w.holders {
		if h.table.Type() == r.Type {
			return h
		}
	}
	h := &holder{reflect.New(r.Type).Elem(), reflect.New(r.Type.Key()).Elem(), reflect.New(r.Type.Elem()).Elem(), len(shape.Of(r.Type.Key()).Mutable)+len(r.Elem.Mutable) == 0}
	w.holders = append(w.holders, h)
	return h
}

// table returns a copy of a map.
func (w *Walk) table(from unsafe.Pointer, h *holder) unsafe.Pointer {
	t := h.table.Type()
	if to, ok := w.copies.find(origin{at: from, typ: t}); ok {
		return to
	}
	*(*unsafe.Pointer)(unsafe.Pointer(h.table.UnsafeAddr())) = from
	n := h.table.Len()
	to := reflect.MakeMapWithSize(t, n)
	if w.copies.add(origin{at: from, typ: t}, to.UnsafePointer()); n == 0 {
		return to.UnsafePointer()
	}
	if h.flat {
		for each := h.table.MapRange(); each.Next(); {
			h.key.SetIterKey(each)
			h.value.SetIterValue(each)
			to.SetMapIndex(h.key, h.value)
		}
		return to.UnsafePointer()
	}
	keys, values := w.scratch(t.Key(), n), w.scratch(t.Elem(), n)
	for i, each := 0, h.table.MapRange(); each.Next(); i++ {
		e := entry{to, keys.Index(i), values.Index(i)}
		e.key.SetIterKey(each)
		e.value.SetIterValue(each)
		w.entries = append(w.entries, e)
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
