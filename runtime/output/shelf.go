package output

import "sync"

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
