package mem

import (
	"reflect"
	"sync"
	"unsafe"
)

// An Arena lends arrays that all die at once. The next to borrow it finds its memory
// mapped, and likely still in the core's cache. It is for one goroutine.
type Arena struct {
	stocks  map[reflect.Type]*stock
	backing func(bytes int) []byte
}

// ArenaOver returns an arena that takes each array from backing, and is never released.
// If that memory is not the heap's, the arrays must not keep anything alive.
func ArenaOver(backing func(bytes int) []byte) *Arena { return &Arena{backing: backing} }

// A stock is the array from which those of one element type are cut.
type stock struct {
	at        unsafe.Pointer
	used, len int
}

var arenas = sync.Pool{New: func() any { return &Arena{stocks: map[reflect.Type]*stock{}} }}

// NewArena returns an empty arena.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Release gives up the arena and all that it has lent.
func (a *Arena) Release() {
	for t, s := range a.stocks {
		if s.used > 0 {
			reflect.SliceAt(t, s.at, s.used).Clear()
			s.used = 0
		}
	}
	arenas.Put(a)
}

// MakeIn is Make in an arena, unless that is nil.
func MakeIn[T any](a *Arena, n int) []T {
	if a == nil || n*sizeOf[T]() == 0 {
		return Make[T](n)
	}
	if a.backing != nil {
		return View[T](a.backing(n * sizeOf[T]()))
	}
	s := a.stock(reflect.TypeFor[T]())
	if s.used+n > s.len {
		s.used, s.len = 0, s.len+s.len/2+n
		s.at = unsafe.Pointer(&Make[T](s.len)[0])
	}
	s.used += n
	return unsafe.Slice((*T)(s.at), s.used)[s.used-n:]
}

func (a *Arena) stock(t reflect.Type) *stock {
	if a.stocks[t] == nil {
		a.stocks[t] = new(stock)
	}
	return a.stocks[t]
}
