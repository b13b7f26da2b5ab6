// Package spill keeps the rows that pass between tasks within a limit of memory. Those
// that come while there is room stay as they are, and the others go to files.
package spill

import (
	"cmp"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// The shares of the limit. The rest is for reading files, and for garbage.
const (
	keptShare = 0.25
	taskShare = 0.45 // of all running tasks together
)

// No machine's default limit is lower, so a job that holds little need not look it up.
const leastDefault = 64 << 20

// DefaultLimit is most of what the machine or the container has, or else GOMEMLIMIT.
var DefaultLimit = sync.OnceValue(func() int64 {
	machine, _ := memlimit.FromSystem() // either is 0 if there is none
	container, _ := memlimit.FromCgroup()
	has := min(cmp.Or(machine, math.MaxInt64), cmp.Or(container, math.MaxInt64))
	return max(leastDefault, min(int64(has/4*3), goLimit))
})

var goLimit = debug.SetMemoryLimit(-1)

// A Budget is the memory that some jobs share. The zero Budget has the default limit.
type Budget struct {
	Limit int64

	// Grown, unless nil, is told each time that much more is held.
	Grown func(held int64)

	held, written atomic.Int64
}

func (b *Budget) within(bytes int64, share float64) bool {
	if b.Limit == 0 {
		return float64(bytes) <= leastDefault*share || float64(bytes) <= float64(DefaultLimit())*share
	}
	return float64(bytes) <= float64(b.Limit)*share
}

// Tasks returns for how many tasks at once a limit is divided. It is not the number of
// workers, because how work is cut shows in the order of rows and in sums of floats.
func Tasks(limit int64) int { return max(2, int(math.Sqrt(float64(limit>>25)))) }

// Fits reports whether each task may use so many bytes.
func (b *Budget) Fits(bytes int) bool {
	fits := func(limit int64) bool { return float64(bytes)*float64(Tasks(limit)) <= float64(limit)*taskShare }
	if b.Limit == 0 {
		return fits(leastDefault) || fits(DefaultLimit())
	}
	return fits(b.Limit)
}

// Parts returns into how many parts a task's work must be cut, if it needs so many bytes.
func (b *Budget) Parts(bytes int) int {
	parts := 1
	for !b.Fits(bytes / parts) {
		parts *= 2
	}
	return parts
}

// Holds reports whether so many bytes could be kept, if nothing else were.
func (b *Budget) Holds(bytes int) bool { return b.within(int64(bytes), keptShare) }

// Written returns how many bytes have gone to files.
func (b *Budget) Written() int64 { return b.written.Load() }

const growthStep = 64 << 20

// A Lease is a part of a budget, which is given back when the Lease is collected.
type Lease struct{ budget *Budget }

// Lease returns nil if there is no room for so many bytes.
func (s *Space) Lease(bytes int) *Lease {
	b, share := s.Budget, keptShare
	if !b.within(s.spilled.Load(), 1) { // what stays in memory is then too little to matter
		share /= 4
	}
	held := b.held.Add(int64(bytes))
	if !b.within(held, share) {
		b.held.Add(-int64(bytes))
		return nil
	}
	if b.Grown != nil && held/growthStep > (held-int64(bytes))/growthStep {
		b.Grown(held)
	}
	lease := &Lease{b}
	runtime.AddCleanup(lease, func(bytes int64) { b.held.Add(-bytes) }, int64(bytes))
	return lease
}
