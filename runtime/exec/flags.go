package exec

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// joinFlags say which rows of a join's tables have found a partner. They belong to the exchange
// and outlive a lost table, whose rows are numbered the same when it is rebuilt. All attempts
// share them: each sets only flags that the one which commits sets too.
type joinFlags struct {
	mu      sync.Mutex
	byTable map[int][]atomic.Uint32
}

// Flag records that a row has found a partner, and reports whether it is the first.
func (x *JoinTable) Flag(row uint32) bool {
	word, bit := &x.flags[row/32], uint32(1)<<(row%32)
	return word.Load()&bit == 0 && word.Or(bit)&bit == 0
}

// of returns a bit for each of so many rows of a table.
func (f *joinFlags) of(table, rows int) []atomic.Uint32 { return f.words(table, rows/32+1) }

func (f *joinFlags) words(table, n int) []atomic.Uint32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byTable == nil {
		f.byTable = map[int][]atomic.Uint32{}
	}
	if f.byTable[table] == nil {
		f.byTable[table] = make([]atomic.Uint32, n)
	}
	return f.byTable[table]
}

// set returns the words of those tables that have any flag.
func (f *joinFlags) set() flagWords {
	f.mu.Lock()
	defer f.mu.Unlock()
	set := flagWords{}
	for table, flags := range f.byTable {
		words := make([]uint32, len(flags))
		for i := range flags {
			words[i] = flags[i].Load()
		}
		if slices.Max(words) != 0 {
			set[table] = words
		}
	}
	return set
}

type flagWords map[int][]uint32

// Report implements travel.Tally.
func (f *joinFlags) Report() any {
	if set := f.set(); len(set) > 0 {
		return set
	}
	return nil
}

// Merge implements travel.Tally.
func (f *joinFlags) Merge(report any) {
	for table, words := range report.(flagWords) {
		flags := f.words(table, len(words))
		for i, word := range words {
			flags[i].Or(word)
		}
	}
}

// Pack implements travel.Traveller. A copy starts clear: the one stage that reads flags
// carries those that it needs.
func (f *joinFlags) Pack() (travel.Luggage, error) { return clearFlags{}, nil }

type clearFlags struct{}

func (clearFlags) Unpack(context.Context) (any, error) { return new(joinFlags), nil }
