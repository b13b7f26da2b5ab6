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
	total *Counter // what this is a task's view of, or nil
	sums  `travel:"-"`
}

type sums struct {
	n       atomic.Int64 // through Add
	settled atomic.Int64 // from views, and from copies on a cluster

	mu     sync.Mutex
	copy   uint64           // which copy this is
	strays map[uint64]int64 // what has been settled of each
}

// NewCounter returns a counter at zero.
func NewCounter(c *Ctx) *Counter { return new(Counter) }

// Add adds n.
func (c *Counter) Add(n int64) { c.n.Add(n) }

// Value returns the sum so far. Within a task it is what that task has added.
func (c *Counter) Value() int64 { return c.n.Load() + c.settled.Load() }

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
	entries map[int]ledgerEntry `travel:"-"`
}

type ledgerEntry struct {
	progress int
	added    []Pair[*Counter, int64]
}

// complete is the progress of a task whose reader did not stop it early.
const complete = math.MaxInt

// record counts a task that has ended well, in place of any earlier one at the same
// partition that got less far.
func (l *ledger) record(t *Task, progress int) {
	if len(t.counters) == 0 {
		return
	}
	entry := ledgerEntry{progress: progress}
	for _, view := range t.counters {
		entry.added = append(entry.added, KV(view.total, view.Value()))
	}
	l.enter(t.partition, entry)
}

func (l *ledger) enter(partition int, entry ledgerEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier := l.entries[partition]
	if earlier.progress >= entry.progress {
		return
	}
	for _, added := range entry.added {
		added.Key.settled.Add(added.Value)
	}
	for _, added := range earlier.added {
		added.Key.settled.Add(-added.Value)
	}
	if l.entries == nil {
		l.entries = map[int]ledgerEntry{}
	}
	l.entries[partition] = entry
}
