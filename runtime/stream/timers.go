package stream

import (
	"cmp"
	"slices"
	"sort"
)

// A timer says to look at a key when its stamp's time has come.
type timer[K any] struct {
	stamp int64
	key   K
}

// timers is a priority queue whose versions share memory: sorted runs, none empty, which
// never change. Each run was less than half the one before when it was made, so they are few.
type timers[K any] [][]timer[K]

// with returns the version that also has the added ones. It takes the slice.
func (ts timers[K]) with(added []timer[K]) timers[K] {
	if len(added) == 0 {
		return ts
	}
	for ; len(ts) > 0 && len(ts[len(ts)-1]) <= 2*len(added); ts = ts[:len(ts)-1] {
		added = slices.Concat(ts[len(ts)-1], added)
	}
	slices.SortFunc(added, func(a, b timer[K]) int { return cmp.Compare(a.stamp, b.stamp) })
	return append(slices.Clip(ts), added)
}

// upTo returns the keys with stamps up to a time, and the version without them.
func (ts timers[K]) upTo(time int64) (keys []K, rest timers[K]) {
	for _, run := range ts {
		n := sort.Search(len(run), func(i int) bool { return run[i].stamp > time })
		for _, t := range run[:n] {
			keys = append(keys, t.key)
		}
		if n < len(run) {
			rest = append(rest, run[n:])
		}
	}
	return keys, rest
}

func (ts timers[K]) earliest() int64 {
	first := int64(never)
	for _, run := range ts {
		first = min(first, run[0].stamp)
	}
	return first
}

func (ts timers[K]) count() (n int) {
	for _, run := range ts {
		n += len(run)
	}
	return n
}
