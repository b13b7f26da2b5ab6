package output

import (
	"sync"

	"github.com/rddc/rddc/runtime/internal/spill"
)

// A parcel is some bytes on their way from a task to the driver, in memory or spilled.
type parcel struct {
	data    []byte
	spilled *spill.Extent
}

func (p *parcel) store(space *spill.Space) error {
	stored, err := space.Store(p.data)
	freeBuffer(p.data)
	p.data, p.spilled = nil, &stored
	return err
}

// open shows the bytes to use, and then frees them.
func (p parcel) open(use func([]byte) error) (err error) {
	if p.spilled != nil {
		if p.data, err = p.spilled.AppendTo(newBuffer()); err != nil {
			return err
		}
	}
	defer freeBuffer(p.data)
	return use(p.data)
}

var buffers sync.Pool

func newBuffer() []byte {
	if b, ok := buffers.Get().(*[]byte); ok {
		return (*b)[:0]
	}
	return nil
}

func freeBuffer(b []byte) {
	if cap(b) >= 256<<10 {
		buffers.Put(&b)
	}
}

// A shelf keeps what tasks have finished with. A sync.Pool would not do: under a memory
// limit the collector empties it every few milliseconds, and it holds one for each core.
type shelf[T any] struct {
	mu    sync.Mutex
	items []T
}

func (s *shelf[T]) take(fresh func() T) (item T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.items) == 0 {
		return fresh()
	}
	item, s.items = s.items[len(s.items)-1], s.items[:len(s.items)-1]
	return item
}

func (s *shelf[T]) give(item T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items = append(s.items, item)
}
