package rdd

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"

	"github.com/rddc/rddc/runtime/dag"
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
	var parents []*dag.RDD
	for _, part := range append([]Dataset[T]{d}, others...) {
		parent, err := part.RDD()
		if err != nil {
			return Failed[T](d.Ctx(), err)
		}
		parents = append(parents, parent)
	}
	return FromRDD[T](d.Ctx(), dag.Union("Union", parents...))
}

// Coalesce joins neighbouring partitions so that there are at most n. It needs no
// shuffle and keeps the order of the rows.
func (d Dataset[T]) Coalesce(n int) Dataset[T] {
	if n < 1 {
		return Failed[T](d.Ctx(), fmt.Errorf("cannot coalesce into %d partitions", n))
	}
	in := Narrow(d)
	return Define(d.Ctx(), Definition[T]{
		Name:         "Coalesce",
		Dependencies: []Dependency{in},
		Partitions:   func() (int, error) { return min(n, in.Partitions()), nil },
		Compute: func(t *Task, emit func([]T) bool) error {
			first, end := share(uint64(in.Partitions()), t.partition, min(n, in.Partitions()))
			readRun[T](t, in.rdd, int(first), int(end))(emit)
			return nil
		},
	})
}

// Sample keeps each row with the given probability. The same seed and the same input
// give the same rows. It keeps the partitioner.
func (d Dataset[T]) Sample(fraction float64, seed uint64) Dataset[T] {
	if cmp.Less(fraction, 0) || fraction > 1 { // NaN is less
		return Failed[T](d.Ctx(), fmt.Errorf("cannot sample a fraction of %v; it must be from 0 to 1", fraction))
	}
	below := uint64(fraction * (1 << 63))
	return MapBatches(d, "Sample", true, func(t *Task) func(in, out []T) []T {
		random := rand.NewPCG(seed, uint64(t.partition)*0x9E3779B97F4A7C15)
		return func(in, out []T) []T {
			for _, row := range in {
				if random.Uint64()>>1 < below {
					out = append(out, row)
				}
			}
			return out
		}
	})
}
