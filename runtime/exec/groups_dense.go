package exec

import (
	"math"
	"math/bits"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// This file aggregates in arrays, where an only key is a dense integer in no order.
// Filling an array pays only over many rows, so each task takes a run of partitions.

const (
	sampledTasks  = 4
	minArraySpan  = 1 << 11
	maxArrayBytes = 512 << 20
)

var firstToFirst = []hash.Move{{}}

// planArray returns nil unless the sample speaks for arrays. It need not be right: a
// key outside the range is hashed.
func (g *Groups) planArray(p *dag.Planner, input *dag.RDD, sample []any) *dag.RDD {
	keys, ok := commonRange(sample, maxArrayBytes/g.empty.rowSize())
	if !ok {
		return nil
	}
	partitions := p.Plan(input)
	// How many times over the partial groups would fill an array.
	fills := countRows(allPartials(sample)) * partitions / len(sample) / keys.span
	tasks := min(p.Workers(), 4*fills)
	switch {
	case fills < 2 || g.inexact && fills < 16:
		return nil
	case g.inexact:
		tasks = min(max(fills/4, 8), 64)
	}
	holds := func(arrays int) bool { return spill.In(p.Context()).Holds(arrays * keys.span * g.empty.rowSize()) }
	if tasks = min(tasks, partitions); !holds(2) || g.inexact && !holds(tasks) {
		return nil
	}
	for !holds(tasks) {
		tasks--
	}
	p.Note("%d tasks aggregate in arrays, for the keys from %d to %d", tasks, keys.base, keys.base+int64(keys.span-1))

	width := (keys.span + 64*buckets - 1) / (64 * buckets) * 64 // keys in a bucket
	filled := g.merging(input, tasks, func(t *dag.Task, input *dag.RDD, task int) any {
		return g.fillArray(t, input, task*partitions/tasks, (task+1)*partitions/tasks, keys, width)
	})
	filled.Name = input.Name
	p.Run(filled)

	step := max(1, mergeRows/width) // buckets for each task
	ranges := (keys.span + step*width - 1) / (step * width)
	return g.merging(filled, ranges+1, func(t *dag.Task, filled *dag.RDD, task int) any {
		outputs := t.Outputs(filled)
		if task == ranges {
			return g.mergeOutliers(t, outputs)
		}
		table := g.newTable(t, keyRange{keys.base + int64(task*step*width), step * width})
		for _, output := range outputs {
			table.add(output.(*partials).piles[0].in(task*step, min(buckets, (task+1)*step)))
		}
		return table.partition()
	})
}

// commonRange returns a little more than the range of the sample's keys, if each of its
// tasks met most of that range and it is not too long.
func commonRange(sample []any, longest int) (keys keyRange, ok bool) {
	lo, hi, shortest := int64(math.MaxInt64), int64(math.MinInt64), uint64(math.MaxUint64)
	for _, output := range sample {
		out := output.(*partials)
		if out.lo > out.hi {
			return keys, false
		}
		lo, hi, shortest = min(lo, out.lo), max(hi, out.hi), min(shortest, uint64(out.hi-out.lo))
	}
	span := uint64(hi - lo)
	if span < minArraySpan || span > uint64(longest) || shortest < span/2 {
		return keys, false
	}
	margin := int64(span / 64)
	return keyRange{lo - margin, int(span) + 2*int(margin)}, true
}

// fillArray returns one pile, whose buckets are ranges of keys, and outliers as loose rows.
func (g *Groups) fillArray(t *dag.Task, input *dag.RDD, start, end int, keys keyRange, width int) *partials {
	a := g.newAggregator()
	a.way, a.out = mergingAll, new(partials)
	a.table.reset(keys)
	g.carry(t, a, input, start, end)
	within, outliers := a.table.drain()
	ranged := &pile{rows: within}
	for w, word := range a.table.numbers.Present() {
		ranged.starts[w*64/width+1] += uint32(bits.OnesCount64(word))
	}
	for b := range buckets {
		ranged.starts[b+1] += ranged.starts[b]
	}
	return &partials{piles: []*pile{ranged}, loose: []array{outliers}, nulls: a.out.nulls}
}

func (g *Groups) mergeOutliers(t *dag.Task, outputs []any) any {
	table := g.newTable(t, keyRange{})
	for _, output := range outputs {
		table.add(output.(*partials).loose...)
	}
	_, groups := table.drain()
	return chunkList{groups, g.nullGroup(outputs...)}
}
