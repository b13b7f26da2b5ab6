// Package mem allocates the large arrays of a query on huge pages.
//
// A short job can spend a third of its time on first touches of 4 KiB pages, and
// the Go heap does not ask for larger ones. So mid-sized arrays are cut from slabs
// that do. A slab is an ordinary Go array: the collector frees it when the last
// slice into it has gone.
package mem

import (
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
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

// One array keeps its whole slab alive, so they may take only so many bytes in all.
var slabBytes, maxSlabBytes atomic.Int64

func init() { maxSlabBytes.Store(2 << 30) }

// LimitSlabs bounds the memory that slabs can waste.
func LimitSlabs(bytes int64) { maxSlabBytes.Store(bytes) }

// Make is make([]T, n) for an array that may be large.
func Make[T any](n int) []T {
	switch size := n * sizeOf[T](); {
	case size > hugePage:
		s := make([]T, n)
		onHugePages(s)
		return s
	case size >= smallestPlain && shape.Of(reflect.TypeFor[T]()).Plain():
		if s := cut[byte]((size + cacheLine - 1) &^ (cacheLine - 1)); s != nil {
			return View[T](s)[:n:n]
		}
	case size >= smallestTyped && sizeOf[T]() < smallestTyped:
		if s := cut[T](n); s != nil {
			return s
		}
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

// cut returns nil if there may be no more slabs.
func cut[T any](n int) []T {
	slabs.Lock()
	defer slabs.Unlock()
	slab := slabs.free[reflect.TypeFor[T]()].Value()
	if slab == nil || len((*slab).([]T)) < n {
		if slabBytes.Load()+slabSize > maxSlabBytes.Load() {
			return nil
		}
		all := make([]T, slabSize/sizeOf[T]())
		slabBytes.Add(slabSize)
		runtime.AddCleanup(&all[0], func(size int64) { slabBytes.Add(-size) }, slabSize)
		slab = new(any(onHugePages(all)))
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
