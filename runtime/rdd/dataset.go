package rdd

import (
	"errors"
	"iter"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A Dataset is a recipe for an ordered list of partitions, each an ordered list of
// rows. Nothing is computed until an action needs it. A failure while building a
// dataset is carried along, and returned by the action.
type Dataset[T any] struct{ node *node }

// A node is what the copies of a Dataset share.
type node struct {
	_    deepcopy.Shared
	c    *Ctx
	kind kind
	err  error

	placement *placement // nil if it is not known which partition holds a key

	shared   bool // its rows refer to memory that can be changed, and is not their reader's
	borrowed bool // and that reader will not change it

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
func (d Dataset[T]) Ctx() *Ctx { return d.node.ctx() }

func (n *node) ctx() *Ctx {
	if n == nil {
		return nil
	}
	return n.c
}

// RDD returns the dataset's lineage. Each partition is an iter.Seq[[]T], to be
// consumed within the task that got it. A batch is read-only, and valid until the next.
func (d Dataset[T]) RDD() (*dag.RDD, error) {
	in, err := d.node.input()
	if !in.shared {
		return in.rdd, err
	}
	return in.lent(), nil
}

func (in input) lent() *dag.RDD {
	return streamed(in.kind, over(in.rdd.Name, in.rdd), func(t *Task, emit emitter) { in.read(t, t.partition)(emit) })
}

// An input is a dataset as it was when an operator took it.
type input struct {
	kind
	rdd    *dag.RDD
	shared bool
}

func (n *node) input() (input, error) {
	if n == nil {
		return input{}, errors.New("a dataset is used before it has been given a value")
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.cached {
		return input{n.kind, n.kept, refersToMutable(n.kind)}, nil
	}
	return input{n.kind, n.rdd, n.shared}, n.err
}

// A lineage deeper than this is cut, which bounds the memory and stack of a loop.
const maxDepth = 64

// FromRDD returns the dataset of an RDD whose partitions are as [Dataset.RDD] says.
func FromRDD[T any](c *Ctx, r *dag.RDD) Dataset[T] {
	return Dataset[T]{newNode(c, kindOf[T]{}, r, nil)}
}

func newNode(c *Ctx, k kind, r *dag.RDD, placement *placement) *node {
	n := &node{c: c, kind: k, rdd: r, placement: placement}
	if r.Depth() > maxDepth {
		return n.checkpoint()
	}
	return n
}

// Failed returns a dataset on which every action returns err.
func Failed[T any](c *Ctx, err error) Dataset[T] { return Dataset[T]{failed(c, err)} }

func failed(c *Ctx, err error) *node { return &node{c: c, err: err} }

func (n *node) placed() *placement {
	if n == nil {
		return nil
	}
	return n.placement
}

// streamed completes r with partitions that are computed as they are read.
func streamed(k kind, r *dag.RDD, compute func(t *Task, emit emitter)) *dag.RDD {
	counts := new(ledger)
	r.Compute = func(attempt *dag.Task, partition int) (any, error) {
		return k.typed(func(yield emitter) {
			t, emitted, wanted := newTask(attempt, partition), 0, true
			compute(t, func(batch wire.Rows) bool {
				if t.poll(); wanted && batch.Len > 0 {
					emitted += batch.Len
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
func whole(r *dag.RDD, compute func(t *Task) any) *dag.RDD {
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

// transform returns the dataset in which each partition has been through f.
func (n *node) transform(name string, to kind, keepsKeys bool, f func(t *Task, in batches, emit emitter)) *node {
	in, err := n.input()
	if err != nil {
		return failed(n.ctx(), err)
	}
	var placement *placement
	if keepsKeys {
		placement = n.placement
	}
	if n.borrowed {
		in = in.asIs()
	}
	out := newNode(n.c, to, streamed(to, over(name, in.rdd), func(t *Task, emit emitter) { f(t, in.read(t, t.partition), emit) }), placement)
	if n.borrowed {
		return out.sharing()
	}
	return out
}

// transform is that of a node, for a function that needs the types.
func transform[T, U any](d Dataset[T], name string, keepsKeys bool, f func(t *Task, in iter.Seq[[]T], emit func([]U) bool)) Dataset[U] {
	return Dataset[U]{d.node.transform(name, kindOf[U]{}, keepsKeys, func(t *Task, in batches, emit emitter) {
		f(t, typed[T](in), emitting[U](emit))
	})}
}
