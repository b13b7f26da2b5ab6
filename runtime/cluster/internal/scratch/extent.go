package scratch

import (
	"container/list"
	"slices"
	"sync"
	"sync/atomic"
)

// Sections are small and requests are dear, so they are fetched an extent at a time.
func (f *file) extentBytes() int64 {
	return min(max(f.end/32/pageBytes, firstRequest/pageBytes), 64) * pageBytes
}

// read fills data from the sections. It also starts to fetch what is likely to be read next:
// the same buckets of the neighbours, or else what follows.
func (f *file) read(data []byte, at int64, bucketed bool) error {
	for size := f.extentBytes(); len(data) > 0; {
		e := f.extent(at / size)
		if e.firstUse() {
			go f.readAhead(at, bucketed)
		}
		if err := e.wait(); err != nil {
			return err
		}
		n := copy(data, e.data[at%size:])
		data, at = data[n:], at+int64(n)
	}
	return nil
}

func (f *file) readAhead(at int64, bucketed bool) {
	if next := at/f.extentBytes() + 1; !bucketed && next*f.extentBytes() < f.end {
		f.extent(next)
	}
	if neighbours := f.object.Neighbours.Load(); bucketed && neighbours != nil {
		for _, o := range *neighbours {
			if other := o.open.Load(); other != nil && other.end > 0 {
				other.extent(int64(float64(at)/float64(f.end)*float64(other.end)) / other.extentBytes()) // buckets are about equal
			}
		}
	}
}

func (f *file) extent(number int64) *extent {
	from := number * f.extentBytes()
	to := min(from+f.extentBytes(), f.end)
	return f.object.store.Cache.get(extentKey{f.Copy, number}, to-from, func() ([]byte, error) {
		data, err := f.object.store.get(f.Copy, from, to)
		if err == nil {
			err = f.verify(data, from)
		}
		return data, err
	})
}

func (f *file) verify(data []byte, at int64) error {
	sums := f.Sums[at/pageBytes:]
	for page := range slices.Chunk(data, pageBytes) {
		if pageSum(page) != sums[0] {
			return errBadCopy
		}
		sums = sums[1:]
	}
	return nil
}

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
