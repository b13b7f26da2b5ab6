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
	free map[*shape.Shape]weak.Pointer[stock]
}

// A stock is an array from which smaller ones are cut.
type stock struct {
	at        unsafe.Pointer
	used, len int
}

func (s *stock) cut(elem *shape.Shape, n int) unsafe.Pointer {
	s.used += n
	return unsafe.Add(s.at, uintptr(s.used-n)*elem.Size)
}

// One array keeps its whole slab alive, so they may take only so many bytes in all.
var slabBytes, maxSlabBytes atomic.Int64

func init() { maxSlabBytes.Store(2 << 30) }

// LimitSlabs bounds the memory that slabs can waste.
func LimitSlabs(bytes int64) { maxSlabBytes.Store(bytes) }

// Make is make([]T, n) for an array that may be large.
func Make[T any](n int) []T { return MakeIn[T](nil, n) }

// Whole is Make for an array that may outlive the query, and so is not cut from a slab.
func Whole[T any](n int) []T {
	array := make([]T, n)
	if size := n * sizeOf[T](); size > hugePage {
		onHugePages(unsafe.Pointer(unsafe.SliceData(array)), size)
	}
	return array
}

// MakeIn is Make in an arena, unless that is nil.
func MakeIn[T any](a *Arena, n int) []T {
	if a == nil && n*sizeOf[T]() < smallestPlain {
		return make([]T, n)
	}
	return unsafe.Slice((*T)(Array(a, shape.Of(reflect.TypeFor[T]()), n)), n)
}

// Array is MakeIn for a type that is known only by its shape.
func Array(a *Arena, elem *shape.Shape, n int) (at unsafe.Pointer) {
	switch size := n * int(elem.Size); {
	case a != nil && size > 0:
		return a.array(elem, n)
	case size > hugePage:
		at = elem.Make(n)
		onHugePages(at, size)
	case size >= smallestPlain && elem.Plain():
		at = cut(shape.Of(reflect.TypeFor[[cacheLine]byte]()), (size+cacheLine-1)/cacheLine)
	case size >= smallestTyped && elem.Size < smallestTyped:
		at = cut(elem, n)
	}
	if at == nil {
		return elem.Make(n)
	}
	return at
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
func cut(elem *shape.Shape, n int) unsafe.Pointer {
	slabs.Lock()
	defer slabs.Unlock()
	slab, size := slabs.free[elem].Value(), int(elem.Size)
	if slab == nil || slab.used+n > slab.len {
		if slabBytes.Load()+slabSize > maxSlabBytes.Load() {
			return nil
		}
		at := elem.Make(slabSize / size)
		slabBytes.Add(slabSize)
		runtime.AddCleanup((*byte)(at), func(size int64) { slabBytes.Add(-size) }, slabSize)
		onHugePages(at, slabSize/size*size)
		skipped := int(-uintptr(at)%hugePage) / size // they likely share a page with small objects
		if slab = (&stock{at, skipped, slabSize / size}); slabs.free == nil {
			slabs.free = map[*shape.Shape]weak.Pointer[stock]{}
		}
		slabs.free[elem] = weak.Make(slab)
	}
	return slab.cut(elem, n)
}

// AdviseHuge asks the system to back a mapping with huge pages.
func AdviseHuge(b []byte) { adviseHuge(uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b))) }

// onHugePages asks for huge pages under some bytes. The first and the last page may also hold their
// neighbours in the heap, which are often more such arrays.
func onHugePages(at unsafe.Pointer, size int) {
	start := uintptr(at) &^ (hugePage - 1)
	adviseHuge(start, (uintptr(at)+uintptr(size)-start+hugePage-1)&^(hugePage-1))
}
