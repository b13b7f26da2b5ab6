package rdd

import (
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Count returns the number of rows.
func (d Dataset[T]) Count() (int64, error) { return d.node.count() }

func (n *node) count() (int64, error) {
	total, err := n.borrow().aggregate("Count", wire.RowsOf([]int64{0}), func(*Task) folding {
		return func(total, in wire.Rows) { wire.Slice[int64](total)[0] += int64(in.Len) }
	}, reduction(func(a, b int64) int64 { return a + b }))
	return only[int64](total), err
}

// Reduce combines all rows, in order, with f, which must be associative and may
// change its arguments. It returns ErrEmpty if there are none.
func (d Dataset[T]) Reduce(f func(T, T) T) (T, error) {
	reduce := reduction(f)
	total, err := d.node.aggregate("Reduce", wire.Rows{}, reduce, reduce)
	return only[T](total), err
}

// Aggregate adds the rows of each partition to a copy of zero, and merges the results
// in the order of the partitions. Both functions may change their arguments.
func Aggregate[T, U any](d Dataset[T], zero U, add func(U, T) U, merge func(U, U) U) (U, error) {
	return AggregateBatches(d, "Aggregate", zero, func(t *Task) func(U, []T) U {
		add := Bind(t, add)
		return func(acc U, in []T) U {
			for _, row := range in {
				acc = add(acc, row)
			}
			return acc
		}
	}, merge)
}

// AggregateBatches is [Aggregate] a batch at a time, with a kernel as for [MapBatches].
// No batch is empty.
func AggregateBatches[T, U any](d Dataset[T], name string, zero U, kernel func(*Task) func(acc U, in []T) U, merge func(U, U) U) (U, error) {
	total, err := d.node.aggregate(name, wire.RowsOf([]U{zero}), func(t *Task) folding {
		add := Bind(t, kernel)(t)
		return func(total, in wire.Rows) { *(*U)(total.At) = add(*(*U)(total.At), wire.Slice[T](in)) }
	}, reduction(merge))
	return only[U](total), err
}

// A folding adds rows to a total, which is one row.
type folding func(total, in wire.Rows)

//go:noinline
func reduction[T any](f func(T, T) T) func(*Task) folding {
	return func(t *Task) folding {
		f := Bind(t, f)
		return func(total, in wire.Rows) {
			acc := *(*T)(total.At)
			for _, row := range wire.Slice[T](in) {
				acc = f(acc, row)
			}
			*(*T)(total.At) = acc
		}
	}
}

// only returns the one row, or a zero one after a failure.
func only[T any](rows wire.Rows) (row T) {
	if rows.Len > 0 {
		row = *(*T)(rows.At)
	}
	return row
}

// aggregate starts each partition from zero or, if that has no row, from its own first.
func (n *node) aggregate(name string, zero wire.Rows, add, merge func(*Task) folding) (wire.Rows, error) {
	in, err := n.input()
	if err != nil {
		return wire.Rows{}, err
	}
	if n.borrowed {
		in = in.asIs()
	}
	partials := whole(over(name, in.rdd), func(t *Task) any { return fold(deepCopy(zero), in.read(t, t.partition), add(t)) })
	total, err := result(n.c, &dag.RDD{Name: "merge " + name, Wide: []*dag.RDD{partials}}, func(t *Task) wire.Rows {
		outputs := t.attempt.Outputs(partials)
		if len(outputs) == 0 {
			return deepCopy(zero)
		}
		return fold(wire.Rows{}, func(yield emitter) {
			for _, partial := range outputs {
				inBatches(t, deepCopy(partial.(wire.Rows)), yield) // another attempt would need the originals
			}
		}, merge(t))
	})
	if err == nil && total.Len == 0 {
		err = ErrEmpty
	}
	return total, err
}

func fold(total wire.Rows, in batches, add folding) wire.Rows {
	for batch := range in {
		if total.Len == 0 {
			total, batch = deepCopy(batch.Cut(0, 1)), batch.Cut(1, batch.Len)
		}
		add(total, batch)
	}
	return total
}

func deepCopy(rows wire.Rows) wire.Rows {
	var copied buffer
	if rows.Len > 0 {
		copied.add(rows)
		new(deepcopy.Walk).DetachRows(copied.Rows)
	}
	return copied.Rows
}
