package mem

import (
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/shape"
)

// An Arena lends arrays that all die at once. The next to borrow it finds its memory
// mapped, and likely still in the core's cache. It is for one goroutine.
type Arena struct {
	stocks  map[*shape.Shape]*stock
	backing func(bytes int) []byte
}

// ArenaOver returns an arena that takes each array from backing, and is never released.
// If that memory is not the heap's, the arrays must not keep anything alive.
func ArenaOver(backing func(bytes int) []byte) *Arena { return &Arena{backing: backing} }

var arenas = sync.Pool{New: func() any { return &Arena{stocks: map[*shape.Shape]*stock{}} }}

// NewArena returns an empty arena.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Release gives up the arena and all that it has lent.
func (a *Arena) Release() {
	for elem, s := range a.stocks {
		elem.Clear(s.at, s.used)
		s.used = 0
	}
	arenas.Put(a)
}

// Disown lets all that it has lent so far outlive its release.
func (a *Arena) Disown() { clear(a.stocks) }

func (a *Arena) array(elem *shape.Shape, n int) unsafe.Pointer {
	if a.backing != nil {
		return unsafe.Pointer(&a.backing(n * int(elem.Size))[0])
	}
	s := a.stocks[elem]
	if s == nil {
		s = new(stock)
		a.stocks[elem] = s
	}
	if s.used+n > s.len {
		s.used, s.len = 0, s.len+s.len/2+n
		s.at = Array(nil, elem, s.len)
	}
	return s.cut(elem, n)
}
