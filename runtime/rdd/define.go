package rdd

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// A Definition describes a new kind of dataset, which is then scheduled, retried and
// recovered like any other.
type Definition[T any] struct {
	// Name identifies the dataset in errors and metrics.
	Name string

	// Partitions is called once, when first needed. If it is nil, the dataset has as
	// many partitions as its first dependency.
	Partitions func() (int, error)

	// Dependencies are all that Compute reads.
	Dependencies []Dependency

	// Compute emits the rows of t.Partition(), the same ones each time it is called.
	// It may reuse a batch once emit has returned, but not the memory that its rows
	// refer to, which is the reader's. Emit returns false when no more is wanted.
	Compute func(t *Task, emit func(batch []T) bool) error
}

// Define returns the dataset that def describes.
func Define[T any](c *Ctx, def Definition[T]) Dataset[T] {
	var compute func(*Task, emitter) error
	if own := def.Compute; own != nil {
		compute = func(t *Task, emit emitter) error { return Bind(t, own)(t, emitting[T](emit)) }
	}
	return Dataset[T]{define(c, kindOf[T]{}, def.Name, def.Partitions, def.Dependencies, compute)}
}

func define(c *Ctx, k kind, name string, partitions func() (int, error), on []Dependency, compute func(*Task, emitter) error) *node {
	r := &dag.RDD{Name: cmp.Or(name, "Define")}
	if compute == nil || partitions == nil && len(on) == 0 {
		return failed(c, fmt.Errorf("%s: a Definition needs Compute, and Partitions or a dependency", r.Name))
	}
	dependencies := make([]*dependency, len(on))
	for i, d := range on {
		if dependencies[i] = d.base(); dependencies[i].err != nil {
			return failed(c, dependencies[i].err)
		}
		r.Narrow = append(r.Narrow, dependencies[i].in.rdd)
	}
	r.Partitions = func(j *dag.Job) (int, error) {
		for _, d := range dependencies {
			d.partitions.Store(new(j.Partitions(d.in.rdd)))
		}
		if partitions == nil {
			return dependencies[0].Partitions(), nil
		}
		n, err := Bind(nil, partitions)()
		if err == nil && n < 0 {
			err = fmt.Errorf("%s: cannot have %d partitions", r.Name, n)
		}
		return n, err
	}
	return newNode(c, k, streamed(k, r, func(t *Task, emit emitter) {
		t.dependencies = dependencies
		dag.Abort(compute(t, emit))
	}), nil)
}

// A Dependency is a dataset as a [Definition] reads it. It comes from [Narrow] or [Shuffle].
type Dependency interface {
	// Partitions returns how many partitions there are to read. It is for the
	// functions of a Definition that lists the dependency.
	Partitions() int

	base() *dependency
}

type dependency struct {
	_          deepcopy.Shared
	in         input
	err        error
	partitions atomic.Pointer[int]
}

func (d *dependency) base() *dependency { return d }

// Partitions implements [Dependency].
func (d *dependency) Partitions() int {
	n := d.partitions.Load()
	if n == nil {
		panic("rdd: the partitions of a dependency are known only inside a Definition that lists it")
	}
	return *n
}

func (n *node) dependency() *dependency {
	in, err := n.input()
	return &dependency{in: in, err: err}
}

// read ends a task that may not read the partition.
func (d *dependency) read(t *Task, partition int) batches {
	if !slices.Contains(t.dependencies, d) {
		dag.Abort(errors.New("a Definition reads a dataset that is not among its Dependencies"))
	}
	if n := d.Partitions(); partition < 0 || partition >= n {
		dag.Abort(fmt.Errorf("a Definition reads partition %d of %s, which has %d", partition, d.in.rdd.Name, n))
	}
	return d.in.read(t, partition)
}

// A NarrowDependency reads partitions of a dataset as they are, computing them within
// the reader's task.
type NarrowDependency[T any] struct{ *dependency }

// Narrow returns a dependency on the partitions of d.
func Narrow[T any](d Dataset[T]) *NarrowDependency[T] {
	return &NarrowDependency[T]{d.node.dependency()}
}

// Read returns the rows of a partition.
func (d *NarrowDependency[T]) Read(t *Task, partition int) iter.Seq[T] {
	return rowsOf(d.Batches(t, partition))
}

// Batches is Read a batch at a time. A batch is read-only, and valid until the next.
func (d *NarrowDependency[T]) Batches(t *Task, partition int) iter.Seq[[]T] {
	return typed[T](d.read(t, partition))
}

// A ShuffleDependency reads a dataset by the partitions of a Partitioner. The dataset is
// computed whole, and once, before any task that reads it starts.
type ShuffleDependency[K, V any] struct{ *NarrowDependency[Pair[K, V]] }

// Shuffle returns a dependency on the rows of d as p divides them. Nothing moves if d
// is so partitioned already.
func Shuffle[K comparable, V any](d Dataset[Pair[K, V]], p Partitioner[K]) *ShuffleDependency[K, V] {
	if p == nil {
		d = Failed[Pair[K, V]](d.Ctx(), errors.New("a Shuffle needs a Partitioner"))
	}
	return &ShuffleDependency[K, V]{Narrow(PartitionBy(d, p))}
}

// AssumePartitioned declares that each row of d is where p would put it, so that
// joining or reducing it needs no shuffle. It is for the results of Define and
// MapPartitions. A row that is elsewhere makes its task fail.
func AssumePartitioned[K comparable, V any](d Dataset[Pair[K, V]], p Partitioner[K]) Dataset[Pair[K, V]] {
	return Dataset[Pair[K, V]]{assumePartitioned(d.node, ownCopy(p))}
}

func assumePartitioned[K comparable](n *node, p Partitioner[K]) *node {
	in, err := n.input()
	var newRouter func(*Task) router
	if err == nil && p == nil {
		err = errors.New("AssumePartitioned needs a Partitioner")
	} else if err == nil {
		newRouter, err = routeByKey(p)
	}
	if err != nil {
		return failed(n.ctx(), err)
	}
	r := over(in.rdd.Name, in.rdd)
	r.Partitions = func(j *dag.Job) (int, error) {
		if has := j.Partitions(in.rdd); has != p.Partitions() {
			return 0, fmt.Errorf("AssumePartitioned: %s has %d partitions, but the partitioner has %d", in.rdd.Name, has, p.Partitions())
		}
		return p.Partitions(), nil
	}
	return newNode(n.c, in.kind, streamed(in.kind, r, func(t *Task, emit emitter) {
		route, targets := newRouter(t), []uint16(nil)
		for batch := range in.read(t, t.partition) {
			targets = route(batch, targets[:0])
			if i := slices.IndexFunc(targets, func(target uint16) bool { return int(target) != t.partition }); i >= 0 {
				dag.Abort(fmt.Errorf("AssumePartitioned: %s has the key %v in partition %d, not %d", in.rdd.Name, *(*K)(rowAt(batch, i)), t.partition, targets[i]))
			}
			if !emit(batch) {
				return
			}
		}
	}), placementOf(p))
}
