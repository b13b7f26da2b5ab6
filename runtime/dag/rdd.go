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
	// for Compute. It is called again only if it failed or its job was cancelled. If it is
	// nil, the RDD has as many as its first parent.
	Partitions func(*Job) (int, error) `travel:"-"`

	// Compute returns one partition. It may be called again for the same partition,
	// even at the same time, and must then give the same result.
	Compute func(t *Task, partition int) (any, error)

	// Place matters only on a cluster.
	Place Place

	// Light says of a source that its rows are few, and at hand. What follows from such sources
	// alone is light too. A job does light work in turn, as goroutines would cost more than it.
	Light bool

	choice *choice `travel:"-"` // if Choose made it
	state  state
}

// parents yields the narrow parents and then the wide ones.
func (r *RDD) parents(yield func(*RDD) bool) {
	_ = yieldAll(r.Narrow, yield) && yieldAll(r.Wide, yield)
}

// sources yields the parents, and those that Choose may make further ones of.
func (r *RDD) sources(yield func(*RDD) bool) {
	if r.choice == nil {
		r.parents(yield)
	} else {
		yieldAll(r.choice.candidates, yield)
	}
}

// upstream yields the parents, and those that Choose has taken so far. The caller holds [readers].
func (r *RDD) upstream(yield func(*RDD) bool) {
	if r.choice == nil {
		r.parents(yield)
	} else {
		yieldAll(r.choice.adopted, yield)
	}
}

func yieldAll(rdds []*RDD, yield func(*RDD) bool) bool {
	for _, r := range rdds {
		if !yield(r) {
			return false
		}
	}
	return true
}

// Parents returns the RDDs that r reads, those that [Choose] has taken so far too.
func (r *RDD) Parents() []*RDD {
	readers.Lock()
	defer readers.Unlock()
	return slices.Collect(r.upstream)
}

// Depth returns the length of the longest path to a source, whose own depth is 0.
func (r *RDD) Depth() int { return r.ancestry().depth() }

// An ancestry is what is worked out once from all of an RDD's ancestors.
type ancestry uint32

const (
	known ancestry = 1 << iota
	heavy
	staged     // it, or an ancestor, may have wide parents
	generation // the rest is the depth
)

func (a ancestry) depth() int { return int(a / generation) }

func (r *RDD) ancestry() ancestry {
	a := ancestry(r.state.ancestry.Load())
	if a != 0 {
		return a
	}
	depth := 0
	for parent := range r.sources {
		above := parent.ancestry()
		depth, a = max(depth, above.depth()+1), a|above&(heavy|staged)
	}
	if depth == 0 && !r.Light {
		a = heavy
	}
	if r.Wide != nil || r.choice != nil {
		a |= staged
	}
	a |= known | generation*ancestry(depth)
	r.state.ancestry.Store(uint32(a))
	return a
}

// IsLight reports whether all sources of r are Light.
func (r *RDD) IsLight() bool { return r.ancestry()&heavy == 0 }

// Map returns the RDD whose partitions are f of the parent's.
func Map(name string, parent *RDD, f func(t *Task, partition any) (any, error)) *RDD {
	return &RDD{
		Name:   name,
		Narrow: []*RDD{parent},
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
	return &RDD{
		Name: parent.Name, Wide: []*RDD{parent},
		Compute: func(t *Task, partition int) (any, error) { return t.Get(parent, partition) },
	}
}
