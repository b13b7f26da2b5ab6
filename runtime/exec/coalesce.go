package exec

import (
	"math"

	"github.com/rddc/rddc/runtime/dag"
)

// This file gives an aggregate fewer and longer tasks, where they would merge more.

// A task should aggregate about this many rows, or it meets too few of a group to merge any.
const aggregatedRows = 1 << 17

// coalesce has each task take a run of partitions, if they are known to be small.
func (g *Groups) coalesce(p *dag.Planner, input *dag.RDD) *dag.RDD {
	count := g.stages[0].rows
	if len(g.stages) > 1 || count == nil || count() == 0 {
		return input
	}
	partitions, tasks := p.Plan(input), max(8, count()/aggregatedRows)
	if partitions < 2*tasks {
		return input
	}
	return g.inRuns(input, partitions, tasks)
}

func (g *Groups) inRuns(input *dag.RDD, partitions, tasks int) *dag.RDD {
	runs := g.merging(input, tasks, func(t *dag.Task, input *dag.RDD, task int) any {
		a := g.borrow(t)
		a.start(t, nil)
		g.carry(t, a, input, task*partitions/tasks, (task+1)*partitions/tasks)
		return a.finish()
	})
	runs.Name = input.Name
	return runs
}

const (
	// A run has so many partitions, as long as that leaves enough tasks.
	runLength, fewestRuns = 8, 8
	// Fewer groups than this cost a task too little to matter.
	minOverlapping = 1 << 11
	// A table of more would fall out of the last cache.
	maxRunBytes = 16 << 20
	// The groups of so many buckets stand for all.
	countedBuckets = 8
)

// followOverlap has each task take a run of partitions, if those of the sample have many
// groups in common. Each must have its share of them, or else a few runs might get all the work.
func (g *Groups) followOverlap(p *dag.Planner, input *dag.RDD, sample []any) *dag.RDD {
	var some []array
	fewest := math.MaxInt
	for _, output := range sample {
		before := len(some)
		for _, pile := range output.(*partials).piles {
			some = append(some, pile.in(0, countedBuckets))
		}
		fewest = min(fewest, countRows(some[before:]))
	}
	const scale = buckets / countedBuckets
	made := scale * countRows(some)
	if scale*fewest < max(minOverlapping, made/len(sample)/4) || made*g.empty.rowSize() > len(sample)*maxRunBytes {
		return input
	}
	distinct := scale * g.countKeys(some)
	if 4*distinct > 3*made || distinct*(g.empty.rowSize()+bytesPerKey) > maxRunBytes {
		return input
	}
	partitions := p.Plan(input)
	tasks := max(fewestRuns, partitions/runLength)
	p.Note("%d tasks take runs of partitions, since those have groups in common", tasks)
	return g.inRuns(input, partitions, tasks)
}

func (g *Groups) countKeys(chunks []array) int {
	t := new(groupTable)
	t.reset(keyRange{})
	t.unpacked.eachWindow(chunks, func(window array) {
		g.key(window, t.keys[:window.len()])
		t.numbers.Number(t.keys[:window.len()], t.fresh[:], t.known[:])
	})
	return t.numbers.Len()
}
