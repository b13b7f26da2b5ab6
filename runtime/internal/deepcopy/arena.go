package deepcopy

import (
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
)

// An arena is an array from which small ones are cut, to spare an allocation for each.
type arena struct {
	elem      *shape.Shape
	at        unsafe.Pointer
	used, len int

	// Reflection copies between these two, which would cost more to make than a short copy does.
	to, from           sliceHeader
	toValue, fromValue reflect.Value
}

const arenaBytes = 16 << 10

func (w *Walk) arenaFor(elem *shape.Shape) *arena {
	for _, a := range w.arenas {
		if a.elem == elem {
			return a
		}
	}
	a := &arena{elem: elem}
	if !elem.Plain() {
		slice := reflect.SliceOf(elem.Type)
		a.toValue, a.fromValue = reflect.NewAt(slice, unsafe.Pointer(&a.to)).Elem(), reflect.NewAt(slice, unsafe.Pointer(&a.from)).Elem()
	}
	w.arenas = append(w.arenas, a)
	return a
}

// clone returns a shallow copy of n values.
func (a *arena) clone(from unsafe.Pointer, n int) unsafe.Pointer {
	size := int(a.elem.Size)
	if a.used+n > a.len {
		a.used, a.len = 0, max(n, min(2*a.len, arenaBytes/size))
		if a.elem.Plain() {
			a.at = unsafe.Pointer(&mem.Make[uint64]((a.len*size + 7) / 8)[0])
		} else {
			a.at = reflect.MakeSlice(a.toValue.Type(), a.len, a.len).UnsafePointer()
		}
	}
	to := unsafe.Add(a.at, a.used*size)
	if a.used += n; a.elem.Plain() {
		a.elem.Copy(to, from, n)
	} else {
		a.to, a.from = sliceHeader{to, n, n}, sliceHeader{from, n, n}
		reflect.Copy(a.toValue, a.fromValue)
	}
	return to
}
