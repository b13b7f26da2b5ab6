// Package mem allocates the large arrays of a query on huge pages.
//
// A short job can spend a third of its time on first touches of 4 KiB pages, and
// the Go heap does not ask for larger ones. So mid-sized arrays are cut from slabs
// that do. A slab is an ordinary Go array: the collector frees it when the last
// slice into it has gone.
package mem

import (
	"reflect"
	"sync"
	"unsafe"
	"weak"

	"github.com/rddc/rddc/runtime/internal/shape"
)

const (
	hugePage = 2 << 20
	slabSize = 4 * hugePage

	// Smaller arrays are not worth a slab. Types without pointers all share one, so for
	// them it pays sooner.
	smallestPlain = 16 << 10
	smallestTyped = 128 << 10

	cacheLine = 64
)

// slabs holds the unused end of each element type's slab, until the next collection.
var slabs struct {
	sync.Mutex
	free map[reflect.Type]weak.Pointer[any]
}

// Make is make([]T, n) for an array that may be large.
func Make[T any](n int) []T {
	switch size := n * sizeOf[T](); {
	case size > hugePage:
		s := make([]T, n)
		onHugePages(s)
		return s
	case size >= smallestPlain && shape.Of(reflect.TypeFor[T]()).Plain():
		return View[T](cut[byte]((size + cacheLine - 1) &^ (cacheLine - 1)))[:n:n]
	case size >= smallestTyped && sizeOf[T]() < smallestTyped:
		return cut[T](n)
	}
	return make([]T, n)
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// Grow returns s with room for n more elements, at least doubling it if it must move.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(Make[T](max(len(s)+n, 2*cap(s)))[:0], s...)
}

// Bytes returns the memory of s.
func Bytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[T]())
}

// View returns b, which must be aligned for T, as values of a type without pointers.
func View[T any](b []byte) []T {
	if len(b) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/sizeOf[T]())
}

func cut[T any](n int) []T {
	slabs.Lock()
	defer slabs.Unlock()
	slab := slabs.free[reflect.TypeFor[T]()].Value()
	if slab == nil || len((*slab).([]T)) < n {
		slab = new(any(onHugePages(make([]T, slabSize/sizeOf[T]()))))
		if slabs.free == nil {
			slabs.free = map[reflect.Type]weak.Pointer[any]{}
		}
		slabs.free[reflect.TypeFor[T]()] = weak.Make(slab)
	}
	free := (*slab).([]T)
	*slab = free[n:]
	return free[:n:n]
}

// onHugePages asks for huge pages under s, and returns the part that can have them.
func onHugePages[T any](s []T) []T {
	b := Bytes(s)
	start := min(int(-uintptr(unsafe.Pointer(&b[0]))%hugePage), len(b))
	end := start + (len(b)-start)&^(hugePage-1)
	AdviseHuge(b[start:end])
	return s[start/sizeOf[T]() : end/sizeOf[T]()]
}
