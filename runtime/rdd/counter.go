package rdd

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// A Counter is a sum that tasks add to and the driver reads. Each partition of a
// dataset counts once, however often it is attempted or recomputed.
type Counter struct {
	_     deepcopy.Shared
	n     atomic.Int64
	total *Counter // what this is a task's view of, or nil
}

// NewCounter returns a counter at zero.
func NewCounter(c *Ctx) *Counter { return new(Counter) }

// Add adds n.
func (c *Counter) Add(n int64) { c.n.Add(n) }

// Value returns the sum so far. Within a task it is what that task has added.
func (c *Counter) Value() int64 { return c.n.Load() }

// In returns the task's own view of the counter, whose sum is added to the counter's
// when the partition is done. Generated code calls it on each counter that a function
// captures. With a nil task it returns c.
func (c *Counter) In(t *Task) *Counter {
	if t == nil {
		return c
	}
	if c.total != nil {
		c = c.total
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, view := range t.counters {
		if view.total == c {
			return view
		}
	}
	view := &Counter{total: c}
	t.counters = append(t.counters, view)
	return view
}

// A ledger is what each partition of one dataset has added to counters. It belongs to
// the dataset, so a counter does not grow with the rounds of a loop.
type ledger struct {
	mu      sync.Mutex
	entries map[int]ledgerEntry
}

type ledgerEntry struct {
	progress int
	views    []*Counter
}

// complete is the progress of a task whose reader did not stop it early.
const complete = math.MaxInt

// record counts a task that has ended well, in place of any earlier one at the same
// partition that got less far.
func (l *ledger) record(t *Task, progress int) {
	if len(t.counters) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier := l.entries[t.partition]
	if earlier.progress >= progress {
		return
	}
	for _, view := range t.counters {
		view.total.Add(view.Value())
	}
	for _, view := range earlier.views {
		view.total.Add(-view.Value())
	}
	if l.entries == nil {
		l.entries = map[int]ledgerEntry{}
	}
	l.entries[t.partition] = ledgerEntry{progress, t.counters}
}
