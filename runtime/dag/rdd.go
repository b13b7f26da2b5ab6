// Package dag is the core of the runtime: resilient distributed datasets, and the
// scheduler that computes them on all cores. It knows nothing of rows or SQL.
//
// Recovery has no machinery of its own. Whoever reads a kept partition computes it
// if it is not there, be that because it was never computed, was freed or was lost.
package dag

import (
	"slices"
	"sort"
)

// An RDD says how to compute a dataset, a partition at a time. Any number of jobs
// may share one, also at once. Its fields must not change after its first use.
type RDD struct {
	// Name identifies the RDD in errors and metrics.
	Name string

	// Narrow parents are computed inside this RDD's tasks, through Task.Get. Wide
	// parents are computed whole, and kept, before this RDD is asked for Partitions.
	Narrow, Wide []*RDD `travel:"-"`

	// Partitions may look at the wide parents to choose its answer, and may leave state
	// for Compute. It is called again only if it failed or its job was cancelled.
	Partitions func(*Job) (int, error) `travel:"-"`

	// Compute returns one partition. It may be called again for the same partition,
	// even at the same time, and must then give the same result.
	Compute func(t *Task, partition int) (any, error)

	// Place matters only on a cluster.
	Place Place

	candidates []*RDD `travel:"-"` // what Choose may make its parents of
	state      state
}

func (r *RDD) parents() []*RDD {
	if len(r.Wide) == 0 {
		return r.Narrow
	}
	return slices.Concat(r.Narrow, r.Wide)
}

// Parents returns the RDDs that r reads, those that [Choose] has taken so far too.
func (r *RDD) Parents() []*RDD {
	states.Lock()
	defer states.Unlock()
	return slices.Clone(r.upstream())
}

// Depth returns the length of the longest path to a source, whose own depth is 0.
// It is worked out once for each RDD.
func (r *RDD) Depth() int {
	states.Lock()
	defer states.Unlock()
	return r.depth()
}

func (r *RDD) depth() int {
	if r.state.depth == 0 {
		for _, parent := range slices.Concat(r.parents(), r.candidates) {
			r.state.depth = max(r.state.depth, parent.depth()+1)
		}
	}
	return r.state.depth
}

// Map returns the RDD whose partitions are f of the parent's.
func Map(name string, parent *RDD, f func(t *Task, partition any) (any, error)) *RDD {
	return &RDD{
		Name:       name,
		Narrow:     []*RDD{parent},
		Partitions: func(j *Job) (int, error) { return j.Partitions(parent), nil },
		Compute: func(t *Task, partition int) (any, error) {
			input, err := t.Get(parent, partition)
			if err != nil {
				return nil, err
			}
			return f(t, input)
		},
	}
}

// Union returns the RDD that has the partitions of each parent in turn.
func Union(name string, parents ...*RDD) *RDD {
	if len(parents) == 1 {
		return parents[0]
	}
	starts := make([]int, len(parents)+1)
	return &RDD{
		Name:   name,
		Narrow: parents,
		Partitions: func(j *Job) (int, error) {
			for i, parent := range parents {
				starts[i+1] = starts[i] + j.Partitions(parent)
			}
			return starts[len(parents)], nil
		},
		Compute: func(t *Task, partition int) (any, error) {
			i := sort.SearchInts(starts, partition+1) - 1
			return t.Get(parents[i], partition-starts[i])
		},
	}
}

// Stored returns an RDD with the partitions of parent, which is computed only once
// however many others read it.
func Stored(parent *RDD) *RDD {
	stored := Map(parent.Name, parent, func(_ *Task, partition any) (any, error) { return partition, nil })
	stored.Narrow, stored.Wide = nil, stored.Narrow
	return stored
}
