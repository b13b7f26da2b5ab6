package exec

import (
	"math"
	"sort"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// NoLimit is the Limit of an Order that keeps all rows.
const NoLimit = math.MaxInt64

// An Order says how to sort and limit rows. Rows that tie keep their order.
type Order[R any] struct {
	// Compare orders two rows. It is nil if rows are only limited.
	Compare func(a, b *R) int

	// Rank is a cheap summary of Compare: a row of lower rank comes first.
	Rank func(*R) int64

	// SameGroup, if set, divides the sorted rows into runs that are limited apart.
	SameGroup func(a, b *R) bool

	Limit, Offset int64
}

// wanted returns how many of the first rows, or of each group's, matter.
func (o *Order[R]) wanted() int64 { return o.Offset + min(o.Limit, NoLimit-o.Offset) }

// sort returns the rows in order, less the first skip and those past wanted.
func (o *Order[R]) sort(rows []R, skip int64) []R {
	entries := mem.Make[ranksort.Entry](len(rows))
	for i := range rows {
		entries[i] = ranksort.Entry{Rank: o.Rank(&rows[i]), Row: i}
	}
	ranksort.Sort(entries, func(i, j int) int { return o.Compare(&rows[i], &rows[j]) })
	kept, place, wanted := entries[:0], int64(0), o.wanted()
	previous := -1
	for _, entry := range entries {
		if o.SameGroup != nil && previous >= 0 && !o.SameGroup(&rows[previous], &rows[entry.Row]) {
			place = 0
		}
		if skip <= place && place < wanted {
			kept = append(kept, entry)
		}
		place, previous = place+1, entry.Row
	}
	sorted := mem.Make[R](len(kept))
	for i, entry := range kept {
		sorted[i] = rows[entry.Row]
	}
	return sorted
}

// Sorted is the exchange of ORDER BY and LIMIT.
type Sorted[R any] struct {
	Rows[R]
	order *Order[R]
}

// NewSorted returns in order what the stages write, each with a Writer if there is
// no limit and otherwise with a Top.
func NewSorted[R any](order Order[R], stages ...Stage) Sorted[R] {
	if order.Limit < 0 || order.Offset < 0 {
		fn.Fail("LIMIT and OFFSET must not be negative")
	}
	input := written(stages)
	var rdd *dag.RDD
	switch {
	case order.Compare == nil:
		rdd = order.first(input)
	case order.Limit == NoLimit && order.Offset == 0:
		rdd = order.byRange(input)
	default:
		rdd = &dag.RDD{Wide: []*dag.RDD{input}, Partitions: onePartition, Compute: func(t *dag.Task, _ int) (any, error) {
			return split(order.sort(flatten[R](t.Outputs(input)...), order.Offset)), nil
		}}
	}
	rdd.Name = "order " + input.Name
	return Sorted[R]{Rows[R]{rdd}, &order}
}

// first computes only as many partitions of the input as a plain limit needs. Finding
// out how many yields the rows, so they stay with the RDD and cannot be lost.
func (o *Order[R]) first(input *dag.RDD) *dag.RDD {
	var rows []R
	return &dag.RDD{
		Narrow: []*dag.RDD{input},
		Partitions: func(job *dag.Job) (int, error) {
			var partitions []any
			missing := o.wanted()
			err := job.Stream(input, func(partition any) bool {
				_, n := chunksOf[R](partition)
				partitions, missing = append(partitions, partition), missing-int64(n)
				return missing > 0
			})
			if err != nil {
				return 0, err
			}
			rows = flatten[R](partitions...)
			n := int64(len(rows))
			rows = rows[min(o.Offset, n):min(o.wanted(), n)]
			return 1, nil
		},
		Compute: func(*dag.Task, int) (any, error) { return split(rows), nil },
	}
}

const (
	rangeRows       = 1 << 17 // about how many rows one task sorts
	maxRanges       = 1024
	samplesPerRange = 32
)

// byRange samples the input to cut the order into ranges, sends each row to its
// range, and sorts each range in a task of its own.
func (o *Order[R]) byRange(input *dag.RDD) *dag.RDD {
	var bounds []R
	scatter := &dag.RDD{
		Name: "scatter " + input.Name,
		Wide: []*dag.RDD{input},
		Partitions: func(job *dag.Job) (int, error) {
			bounds = o.Bounds(chunksOf[R](job.Outputs(input)...))
			return job.Partitions(input), nil
		},
		Compute: func(t *dag.Task, partition int) (any, error) {
			rows, err := t.Get(input, partition)
			if err != nil {
				return nil, err
			}
			chunks, n := chunksOf[R](rows)
			return o.Scatter(chunks, n, bounds), nil
		},
	}
	return &dag.RDD{
		Wide:       []*dag.RDD{scatter},
		Partitions: func(*dag.Job) (int, error) { return len(bounds) + 1, nil },
		Compute: func(t *dag.Task, partition int) (any, error) {
			var parts []any
			for _, ranges := range t.Outputs(scatter) {
				parts = append(parts, ranges.([][][]R)[partition])
			}
			return split(o.sort(flatten[R](parts...), 0)), nil
		},
	}
}

// Bounds cuts n rows into ranges that one task each can sort. It returns the first
// row of each range but the lowest.
func (o *Order[R]) Bounds(chunks [][]R, n int) (bounds []R) {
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
	sample = o.sort(sample, 0)
	for i := 1; i < ranges; i++ {
		bounds = append(bounds, sample[i*len(sample)/ranges])
	}
	return bounds
}

// Scatter returns the chunks of each range, with their rows in the order they had.
func (o *Order[R]) Scatter(chunks [][]R, n int, bounds []R) [][][]R {
	if len(bounds) == 0 {
		return [][][]R{chunks}
	}
	ranks := make([]int64, len(bounds))
	for i := range bounds {
		ranks[i] = o.Rank(&bounds[i])
	}
	targets, sizes := mem.Make[uint16](n)[:0], make([]int, len(bounds)+1)
	for _, chunk := range chunks {
		for i := range chunk {
			rank := o.Rank(&chunk[i])
			target := countBelow(ranks, rank)
			if target < len(ranks) && ranks[target] == rank {
				tied := target
				target += sort.Search(len(ranks)-tied, func(b int) bool {
					return rank < ranks[tied+b] || o.Compare(&chunk[i], &bounds[tied+b]) < 0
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

// countBelow is a binary search by arithmetic, since its branches would be mispredicted.
func countBelow(ranks []int64, rank int64) (count int) {
	for n := len(ranks); n > 0; n /= 2 {
		var below int
		if ranks[count+n/2] < rank {
			below = 1
		}
		count += (n + 1) / 2 & -below
	}
	return count
}

// A Top collects the rows of a task that may be among the first of an Order. The
// stage appends to Rows those whose rank is at most Cutoff, and calls Flush after
// each batch of its input.
type Top[R any] struct {
	Rows   []R
	Cutoff int64

	order   *Order[R]
	task    *Task
	trimmed int // rows left by the last trim
}

// Top returns the task's collector.
func (s Sorted[R]) Top(t *Task) *Top[R] {
	top := &Top[R]{Cutoff: math.MaxInt64, order: s.order, task: t}
	t.output = func() any {
		if s.order.Compare != nil && int64(len(top.Rows)) > s.order.wanted() {
			top.trim()
		}
		return [][]R{top.Rows}
	}
	return top
}

// Flush drops rows that cannot be among the first. It reports whether later rows
// still could be.
func (top *Top[R]) Flush() bool {
	top.task.Poll()
	n, wanted := len(top.Rows), top.order.wanted()
	if top.order.Compare == nil {
		return int64(n) < wanted
	}
	if int64(n)/2 >= wanted && n >= 2*top.trimmed+column.Window/4 {
		top.trim()
	}
	return wanted > 0
}

func (top *Top[R]) trim() {
	top.Rows = append(top.Rows[:0], top.order.sort(top.Rows, 0)...)
	if top.trimmed = len(top.Rows); top.trimmed > 0 && top.order.SameGroup == nil {
		top.Cutoff = top.order.Rank(&top.Rows[top.trimmed-1])
	}
}
