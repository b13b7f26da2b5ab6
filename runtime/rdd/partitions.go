package rdd

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// MapPartitions returns what f yields for each partition. It suits work with a cost or
// a state for each partition, such as a connection or a running total.
func MapPartitions[T, U any](d Dataset[T], f func(rows iter.Seq[T]) iter.Seq[U]) Dataset[U] {
	return MapPartitionsWithIndex(d, Kernel(func(t *Task) func(int, iter.Seq[T]) iter.Seq[U] {
		f := Bind(t, f)
		return func(_ int, rows iter.Seq[T]) iter.Seq[U] { return f(rows) }
	}))
}

// MapPartitionsWithIndex is [MapPartitions] with the number of the partition, from 0.
func MapPartitionsWithIndex[T, U any](d Dataset[T], f func(partition int, rows iter.Seq[T]) iter.Seq[U]) Dataset[U] {
	return transform(d, "MapPartitions", false, func(t *Task, in iter.Seq[[]T], emit func([]U) bool) {
		emitRows(Bind(t, f)(t.partition, rowsOf(in)), emit)
	})
}

// ZipPartitions returns what f yields for each partition of a and the same partition
// of b. They must have equally many.
func ZipPartitions[A, B, U any](a Dataset[A], b Dataset[B], f func(iter.Seq[A], iter.Seq[B]) iter.Seq[U]) Dataset[U] {
	as, bs := Narrow(a), Narrow(b)
	return Define(a.Ctx(), Definition[U]{
		Name:         "ZipPartitions",
		Dependencies: []Dependency{as, bs},
		Partitions: func() (int, error) {
			if as.Partitions() != bs.Partitions() {
				return 0, fmt.Errorf("ZipPartitions: one dataset has %d partitions and the other %d; give both the same Partitioner, or use Repartition", as.Partitions(), bs.Partitions())
			}
			return as.Partitions(), nil
		},
		Compute: func(t *Task, emit func([]U) bool) error {
			emitRows(Bind(t, f)(as.Read(t, t.partition), bs.Read(t, t.partition)), emit)
			return nil
		},
	})
}

func emitRows[T any](rows iter.Seq[T], emit func([]T) bool) {
	out := batcher[T]{emit: emit}
	rows(out.add)
	out.flush()
}

// Union returns the partitions of d and then those of each other dataset. It keeps
// duplicates.
func (d Dataset[T]) Union(others ...Dataset[T]) Dataset[T] {
	nodes := make([]*node, len(others))
	for i, other := range others {
		nodes[i] = other.node
	}
	return Dataset[T]{d.node.union(nodes)}
}

func (n *node) union(others []*node) *node {
	var parents []*dag.RDD
	shared := false
	for _, part := range append([]*node{n}, others...) {
		in, err := part.input()
		if err != nil {
			return failed(n.ctx(), err)
		}
		parents, shared = append(parents, in.rdd), shared || in.shared
	}
	all := newNode(n.c, n.kind, dag.Union("Union", parents...), nil)
	if shared {
		return all.sharing()
	}
	return all
}

// Coalesce joins neighbouring partitions so that there are at most n. It needs no
// shuffle and keeps the order of the rows.
func (d Dataset[T]) Coalesce(n int) Dataset[T] { return Dataset[T]{d.node.coalesce(n)} }

func (n *node) coalesce(most int) *node {
	if most < 1 {
		return failed(n.ctx(), fmt.Errorf("cannot coalesce into %d partitions", most))
	}
	d := n.dependency()
	partitions := func() (int, error) { return min(most, d.Partitions()), nil }
	return define(n.ctx(), d.in.kind, "Coalesce", partitions, []Dependency{d}, func(t *Task, emit emitter) error {
		first, end := share(uint64(d.Partitions()), t.partition, min(most, d.Partitions()))
		d.in.readRun(t, int(first), int(end))(emit)
		return nil
	})
}

// Sample keeps each row with the given probability. The same seed and the same input
// give the same rows. It keeps the partitioner.
func (d Dataset[T]) Sample(fraction float64, seed uint64) Dataset[T] {
	return Dataset[T]{d.node.sample(kindOf[T]{}, fraction, seed)}
}

func (n *node) sample(k kind, fraction float64, seed uint64) *node {
	if cmp.Less(fraction, 0) || fraction > 1 { // NaN is less
		return failed(n.ctx(), fmt.Errorf("cannot sample a fraction of %v; it must be from 0 to 1", fraction))
	}
	below := uint64(fraction * (1 << 63))
	return n.borrow().transform("Sample", k, true, func(t *Task, in batches, emit emitter) {
		random, kept := rand.NewPCG(seed, uint64(t.partition)*0x9E3779B97F4A7C15), picker{kind: k}
		in(func(batch wire.Rows) bool {
			return emit(kept.where(batch, func(int) bool { return random.Uint64()>>1 < below }))
		})
	})
}
