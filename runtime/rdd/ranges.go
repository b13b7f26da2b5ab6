package rdd

import (
	"sort"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// An order sorts rows by a comparison, which may be a user's.
type order struct {
	compare func(a, b unsafe.Pointer) int
	rank    func(unsafe.Pointer) int64 // a cheap summary: a row of lower rank comes first
}

const (
	rangeRows       = 1 << 17 // about how many rows one task sorts
	maxRanges       = 8192
	samplesPerRange = 32
)

// bounds cuts rows into ranges that one task each can sort. It returns the first row of
// each range but the lowest.
func (o *order) bounds(k kind, space *spill.Space, blocks []*spill.Block) wire.Rows {
	n, bytes := 0, 0
	for _, b := range blocks {
		n, bytes = n+b.Len(), bytes+b.Bytes(b.Len())
	}
	ranges := min(max(n/rangeRows, space.Parts(4*bytes)), maxRanges, n/samplesPerRange)
	if ranges < 2 {
		return k.none()
	}
	var sample buffer
	step, at := n/(ranges*samplesPerRange), 0
	for _, b := range blocks {
		for ; at < b.Len(); at += step {
			sample.add(b.Rows(at, at+1, wire.Rows{}))
		}
		at -= b.Len()
	}
	sorted, chosen := o.sort(sample.Rows, nil, func() {}), make([]ranksort.Entry, ranges-1)
	for i := range chosen {
		chosen[i] = sorted[(i+1)*len(sorted)/ranges]
	}
	return (&picker{kind: k}).at(sample.Rows, chosen)
}

// sort returns the order of the rows, in the memory of entries if that has room. Now and
// then it calls poll.
func (o *order) sort(rows wire.Rows, entries []ranksort.Entry, poll func()) []ranksort.Entry {
	entries = mem.Grow(entries[:0], rows.Len)[:rows.Len]
	for i := range entries {
		entries[i] = ranksort.Entry{Rank: o.rank(rowAt(rows, i)), Row: i}
	}
	compared := 0
	ranksort.Sort(entries, func(i, j int) int {
		if compared++; compared%batchRows == 0 {
			poll()
		}
		return o.compare(rowAt(rows, i), rowAt(rows, j))
	})
	return entries
}

// router sends each row to its range.
func (o *order) router(bounds wire.Rows) router {
	ranks := make([]int64, bounds.Len)
	for i := range ranks {
		ranks[i] = o.rank(rowAt(bounds, i))
	}
	return func(rows wire.Rows, targets []uint16) []uint16 {
		for i := range rows.Len {
			row := rowAt(rows, i)
			rank := o.rank(row)
			target := ranksort.CountBelow(ranks, rank)
			if target < len(ranks) && ranks[target] == rank {
				tied := target
				target += sort.Search(len(ranks)-tied, func(b int) bool {
					return rank < ranks[tied+b] || o.compare(row, rowAt(bounds, tied+b)) < 0
				})
			}
			targets = append(targets, uint16(target))
		}
		return targets
	}
}
