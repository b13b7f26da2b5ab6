package scratch

import (
	"container/list"
	"sync"
	"sync/atomic"
)

// A Cache holds the extents that a process has used last.
type Cache struct {
	Limit int64 // in bytes

	mu     sync.Mutex
	held   int64
	byKey  map[extentKey]*list.Element
	recent list.List // of *extent, the latest first
}

type extentKey struct {
	copy   Copy
	number int64
}

type extent struct {
	key   extentKey
	size  int64
	used  atomic.Bool
	ready chan struct{}
	data  []byte
	err   error
}

func (e *extent) wait() error {
	<-e.ready
	return e.err
}

func (e *extent) firstUse() bool { return !e.used.Load() && !e.used.Swap(true) }

// get starts to fetch an extent that it does not have.
func (c *Cache) get(key extentKey, size int64, fetch func() ([]byte, error)) *extent {
	c.mu.Lock()
	defer c.mu.Unlock()
	if found := c.byKey[key]; found != nil {
		c.recent.MoveToFront(found)
		return found.Value.(*extent)
	}
	size += 1 << 10 // its record
	for c.held += size; c.held > c.Limit && c.recent.Len() > 0; {
		c.drop(c.recent.Back().Value.(*extent))
	}
	if c.byKey == nil {
		c.byKey = map[extentKey]*list.Element{}
	}
	e := &extent{key: key, size: size, ready: make(chan struct{})}
	c.byKey[key] = c.recent.PushFront(e)
	go func() {
		defer close(e.ready)
		if e.data, e.err = fetch(); e.err != nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.drop(e)
		}
	}()
	return e
}

func (c *Cache) drop(e *extent) {
	if found := c.byKey[e.key]; found != nil && found.Value == e {
		c.recent.Remove(found)
		delete(c.byKey, e.key)
		c.held -= e.size
	}
}

// Clear frees all.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Init()
	c.byKey, c.held = nil, 0
}
