package rdd

import (
	"cmp"
	"maps"
	"math/rand/v2"
)

// This file brings home what tasks on a cluster have counted. See package travel.

// A strayCount is what one copy of a counter was given outside any task's view.
type strayCount struct {
	copy uint64
	n    int64
}

// Report is for the runtime.
func (c *Counter) Report() any {
	if c.n.Load() == 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.copy = cmp.Or(c.copy, rand.Uint64())
	return strayCount{c.copy, c.n.Load()}
}

// Merge is for the runtime.
func (c *Counter) Merge(report any) {
	stray := report.(strayCount)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.strays == nil {
		c.strays = map[uint64]int64{}
	}
	if earlier := c.strays[stray.copy]; max(stray.n, -stray.n) > max(earlier, -earlier) {
		c.settled.Add(stray.n - earlier)
		c.strays[stray.copy] = stray.n
	}
}

// Report implements travel.Tally.
func (l *ledger) Report() any {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == 0 {
		return nil
	}
	return maps.Clone(l.entries)
}

// CallsUsersCode implements travel.Impure, since each operator has a ledger.
func (*ledger) CallsUsersCode() {}

// Merge implements travel.Tally.
func (l *ledger) Merge(report any) {
	for partition, entry := range report.(map[int]ledgerEntry) {
		l.enter(partition, entry)
	}
}
