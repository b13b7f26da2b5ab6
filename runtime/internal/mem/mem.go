// Package mem allocates the large arrays of a query on huge pages.
//
// A short job can spend a third of its time on first touches of 4 KiB pages, and
// the Go heap does not ask for larger ones. So mid-sized arrays without pointers
// are cut from shared slabs that do. A slab is an ordinary Go allocation: the
// collector frees it when the last slice into it has gone.
package mem

import (
	"reflect"
	"sync"
	"unsafe"
)

const (
	hugePage  = 2 << 20
	slabSize  = 4 * hugePage
	smallest  = 16 << 10 // below this, an array is not worth pinning a slab for
	cacheLine = 64
)

var slab struct {
	sync.Mutex
	free []byte
}

// Make is make([]T, n) for an array that may be large.
func Make[T any](n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size < smallest {
		return make([]T, n)
	}
	if size <= hugePage && !hasPointers(reflect.TypeFor[T]()) {
		return unsafe.Slice((*T)(cut(size)), n)
	}
	s := make([]T, n)
	adviseHuge(Bytes(s))
	return s
}

// Grow returns s with room for n more elements, at least doubling it if it must move.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(Make[T](max(len(s)+n, 2*cap(s)))[:0], s...)
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(*new(T))))
}

// View returns b, which must be aligned for T, as values of a type without pointers.
func View[T any](b []byte) []T {
	if len(b) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/int(unsafe.Sizeof(*new(T))))
}

func cut(size int) unsafe.Pointer {
	size = (size + cacheLine - 1) &^ (cacheLine - 1)
	slab.Lock()
	defer slab.Unlock()
	if len(slab.free) < size {
		slab.free = adviseHuge(make([]byte, slabSize))
	}
	p := unsafe.Pointer(&slab.free[0])
	slab.free = slab.free[size:]
	return p
}

// adviseHuge asks for huge pages under b, and returns the part that can have them.
func adviseHuge(b []byte) []byte {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	if len(b) < skip+hugePage {
		return nil
	}
	b = b[skip:]
	b = b[:len(b)&^(hugePage-1)]
	AdviseHuge(b)
	return b
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
