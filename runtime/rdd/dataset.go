package rdd

import (
	"errors"
	"iter"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// A Dataset is a recipe for an ordered list of partitions, each an ordered list of
// rows. Nothing is computed until an action needs it. A failure while building a
// dataset is carried along, and returned by the action.
type Dataset[T any] struct{ node *node }

// A node is what the copies of a Dataset share.
type node struct {
	_   deepcopy.Shared
	c   *Ctx
	err error

	placement *placement // nil if it is not known which partition holds a key

	mu     sync.Mutex
	rdd    *dag.RDD // its partitions are iter.Seq[[]T]
	kept   *dag.RDD // the same in memory, from the first Cache on
	cached bool
}

// A Pair is a row with a key.
type Pair[K, V any] struct {
	Key   K
	Value V
}

// KV returns a Pair.
func KV[K, V any](key K, value V) Pair[K, V] { return Pair[K, V]{key, value} }

// Ctx returns the run that the dataset belongs to.
func (d Dataset[T]) Ctx() *Ctx {
	if d.node == nil {
		return nil
	}
	return d.node.c
}

// RDD returns the dataset's lineage. Each partition is an iter.Seq[[]T], to be
// consumed within the task that got it. A batch is read-only, and valid until the next.
func (d Dataset[T]) RDD() (*dag.RDD, error) {
	n := d.node
	if n == nil {
		return nil, errors.New("a dataset is used before it has been given a value")
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.cached {
		return n.kept, nil
	}
	return n.rdd, n.err
}

// A lineage deeper than this is cut, which bounds the memory and stack of a loop.
const maxDepth = 64

// FromRDD returns the dataset of an RDD whose partitions are as [Dataset.RDD] says.
func FromRDD[T any](c *Ctx, r *dag.RDD) Dataset[T] { return newDataset[T](c, r, nil) }

func newDataset[T any](c *Ctx, r *dag.RDD, placement *placement) Dataset[T] {
	d := Dataset[T]{&node{c: c, rdd: r, placement: placement}}
	if r.Depth() > maxDepth {
		return d.Checkpoint()
	}
	return d
}

// Failed returns a dataset on which every action returns err.
func Failed[T any](c *Ctx, err error) Dataset[T] { return Dataset[T]{&node{c: c, err: err}} }

func (d Dataset[T]) placement() *placement {
	if d.node == nil {
		return nil
	}
	return d.node.placement
}

// streamed completes r with partitions that are computed as they are read.
func streamed[T any](r *dag.RDD, compute func(t *Task, emit func([]T) bool)) *dag.RDD {
	counts := new(ledger)
	r.Compute = func(attempt *dag.Task, partition int) (any, error) {
		return iter.Seq[[]T](func(yield func([]T) bool) {
			t, emitted, wanted := newTask(attempt, partition), 0, true
			compute(t, func(batch []T) bool {
				if t.poll(); wanted && len(batch) > 0 {
					emitted += len(batch)
					t.watch(func() { wanted = yield(batch) })
				}
				return wanted
			})
			t.finish()
			if wanted {
				emitted = complete
			}
			counts.record(t, emitted)
		}), nil
	}
	return r
}

// whole completes r with partitions that are one value each, and so can be kept.
func whole[V any](r *dag.RDD, compute func(t *Task) V) *dag.RDD {
	counts := new(ledger)
	r.Compute = func(attempt *dag.Task, partition int) (any, error) {
		t := newTask(attempt, partition)
		v := compute(t)
		t.finish()
		counts.record(t, complete)
		return v, nil
	}
	return r
}

// over starts an RDD with one partition for each of its parent's.
func over(name string, parent *dag.RDD) *dag.RDD {
	return &dag.RDD{
		Name:       name,
		Narrow:     []*dag.RDD{parent},
		Partitions: func(j *dag.Job) (int, error) { return j.Partitions(parent), nil },
	}
}

func exactly(n int) func(*dag.Job) (int, error) { return func(*dag.Job) (int, error) { return n, nil } }

// transform returns the dataset in which each partition of d has been through f.
func transform[T, U any](d Dataset[T], name string, keepsKeys bool, f func(t *Task, in iter.Seq[[]T], emit func([]U) bool)) Dataset[U] {
	parent, err := d.RDD()
	if err != nil {
		return Failed[U](d.Ctx(), err)
	}
	var placement *placement
	if keepsKeys {
		placement = d.placement()
	}
	return newDataset[U](d.Ctx(), streamed(over(name, parent), func(t *Task, emit func([]U) bool) {
		f(t, read[T](t, parent, t.partition), emit)
	}), placement)
}
