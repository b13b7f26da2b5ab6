package rdd

import (
	"slices"
	"sort"

	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// An order sorts rows by a comparison, which may be a user's.
type order[R any] struct {
	compare func(a, b *R) int
	rank    func(*R) int64 // a cheap summary: a row of lower rank comes first
}

const (
	rangeRows       = 1 << 17 // about how many rows one task sorts
	maxRanges       = 8192
	samplesPerRange = 32
)

// bounds cuts rows into ranges that one task each can sort. It returns the first row of
// each range but the lowest.
func (o *order[R]) bounds(space *spill.Space, blocks []*spill.Block) (bounds []R) {
	n, bytes := 0, 0
	for _, b := range blocks {
		n, bytes = n+b.Len(), bytes+b.Bytes(b.Len())
	}
	ranges := min(max(n/rangeRows, space.Parts(4*bytes)), maxRanges, n/samplesPerRange)
	if ranges < 2 {
		return nil
	}
	var sample []R
	step, at := n/(ranges*samplesPerRange), 0
	for _, b := range blocks {
		for ; at < b.Len(); at += step {
			sample = append(sample, spill.Read[R](b, at, at+1, nil)...)
		}
		at -= b.Len()
	}
	slices.SortStableFunc(sample, func(a, b R) int { return o.compare(&a, &b) })
	for i := 1; i < ranges; i++ {
		bounds = append(bounds, sample[i*len(sample)/ranges])
	}
	return bounds
}

// router sends each row to its range.
func (o *order[R]) router(bounds []R) router[R] {
	ranks := make([]int64, len(bounds))
	for i := range bounds {
		ranks[i] = o.rank(&bounds[i])
	}
	return func(rows []R, targets []uint16) []uint16 {
		for i := range rows {
			rank := o.rank(&rows[i])
			target := ranksort.CountBelow(ranks, rank)
			if target < len(ranks) && ranks[target] == rank {
				tied := target
				target += sort.Search(len(ranks)-tied, func(b int) bool {
					return rank < ranks[tied+b] || o.compare(&rows[i], &bounds[tied+b]) < 0
				})
			}
			targets = append(targets, uint16(target))
		}
		return targets
	}
}
