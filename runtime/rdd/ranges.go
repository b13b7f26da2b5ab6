package rdd

import (
	"slices"
	"sort"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// An order sorts rows by a comparison, which may be a user's.
type order[R any] struct {
	compare func(a, b *R) int
	rank    func(*R) int64 // a cheap summary: a row of lower rank comes first
}

const (
	rangeRows       = 1 << 17 // about how many rows one task sorts
	maxRanges       = 1024
	samplesPerRange = 32
)

// bounds cuts n rows into ranges that one task each can sort. It returns the first
// row of each range but the lowest.
func (o *order[R]) bounds(chunks [][]R, n int) (bounds []R) {
	ranges := min(n/rangeRows, maxRanges)
	if ranges < 2 {
		return nil
	}
	var sample []R
	step, at := n/(ranges*samplesPerRange), 0
	for _, chunk := range chunks {
		for ; at < len(chunk); at += step {
			sample = append(sample, chunk[at])
		}
		at -= len(chunk)
	}
	slices.SortStableFunc(sample, func(a, b R) int { return o.compare(&a, &b) })
	for i := 1; i < ranges; i++ {
		bounds = append(bounds, sample[i*len(sample)/ranges])
	}
	return bounds
}

// scatter returns the chunks of each range, with their rows in the order they had.
func (o *order[R]) scatter(chunks [][]R, n int, bounds []R) [][][]R {
	if len(bounds) == 0 {
		return [][][]R{chunks}
	}
	ranks := make([]int64, len(bounds))
	for i := range bounds {
		ranks[i] = o.rank(&bounds[i])
	}
	targets, sizes := mem.Make[uint16](n)[:0], make([]int, len(bounds)+1)
	for _, chunk := range chunks {
		for i := range chunk {
			rank := o.rank(&chunk[i])
			target := ranksort.CountBelow(ranks, rank)
			if target < len(ranks) && ranks[target] == rank {
				tied := target
				target += sort.Search(len(ranks)-tied, func(b int) bool {
					return rank < ranks[tied+b] || o.compare(&chunk[i], &bounds[tied+b]) < 0
				})
			}
			targets = append(targets, uint16(target))
			sizes[target]++
		}
	}
	rows, ranges := mem.Make[R](n), make([][][]R, len(sizes))
	for target, size := range sizes {
		ranges[target], rows = [][]R{rows[:0:size]}, rows[size:]
	}
	for _, chunk := range chunks {
		for i := range chunk {
			to := &ranges[targets[i]][0]
			*to = append(*to, chunk[i])
		}
		targets = targets[len(chunk):]
	}
	return ranges
}
