package rdd

import (
	"iter"

	"github.com/rddc/rddc/runtime/internal/wire"
)

// Map returns f of each row.
func Map[T, U any](d Dataset[T], f func(T) U) Dataset[U] {
	return MapBatches(d, "Map", false, func(t *Task) func([]T, []U) []U {
		f := Bind(t, f)
		return func(in []T, out []U) []U {
			for _, row := range in {
				out = append(out, f(row))
			}
			return out
		}
	})
}

// Filter returns the rows for which keep is true. It keeps the partitioner.
func Filter[T any](d Dataset[T], keep func(T) bool) Dataset[T] {
	return MapBatches(d, "Filter", true, func(t *Task) func([]T, []T) []T {
		keep := Bind(t, keep)
		return func(in, out []T) []T {
			for _, row := range in {
				if keep(row) {
					out = append(out, row)
				}
			}
			return out
		}
	})
}

// FlatMap returns all that f yields for each row.
func FlatMap[T, U any](d Dataset[T], f func(T) iter.Seq[U]) Dataset[U] {
	return transform(d, "FlatMap", false, func(t *Task, in iter.Seq[[]T], emit func([]U) bool) {
		f, out := Bind(t, f), &batcher[U]{emit: emit}
		add := out.add
		for batch := range in {
			for _, row := range batch {
				if f(row)(add); out.stopped {
					return
				}
			}
			if !out.flush() {
				return
			}
		}
	})
}

// MapValues returns each key with f of its value. It keeps the partitioner.
func MapValues[K, V, U any](d Dataset[Pair[K, V]], f func(V) U) Dataset[Pair[K, U]] {
	return MapBatches(d, "MapValues", true, func(t *Task) func([]Pair[K, V], []Pair[K, U]) []Pair[K, U] {
		f := Bind(t, f)
		return func(in []Pair[K, V], out []Pair[K, U]) []Pair[K, U] {
			for _, row := range in {
				out = append(out, Pair[K, U]{row.Key, f(row.Value)})
			}
			return out
		}
	})
}

// Keys returns the key of each row.
func Keys[K, V any](d Dataset[Pair[K, V]]) Dataset[K] {
	return Map(Borrow(d), func(row Pair[K, V]) K { return row.Key })
}

// Values returns the value of each row.
func Values[K, V any](d Dataset[Pair[K, V]]) Dataset[V] {
	return Map(Borrow(d), func(row Pair[K, V]) V { return row.Value })
}

// MapBatches transforms rows a batch at a time. It is what a run of Map, Filter,
// FlatMap and MapValues is compiled to.
//
// The kernel is called once for each attempt at a partition. What it returns appends
// the results of one batch to out, and must neither keep nor assign to the elements
// of in. If keepsKeys is set, each result has the key of the row that it came from,
// so the partitioner is kept.
func MapBatches[T, U any](d Dataset[T], name string, keepsKeys bool, kernel func(*Task) func(in []T, out []U) []U) Dataset[U] {
	return Dataset[U]{d.node.transform(name, kindOf[U]{}, keepsKeys, func(t *Task, in batches, emit emitter) {
		apply, emitTyped := Bind(t, kernel)(t), emitting[U](emit)
		var out []U
		in(func(batch wire.Rows) bool {
			if out == nil {
				out = make([]U, 0, batch.Len)
			}
			out = apply(wire.Slice[T](batch), out[:0])
			return emitTyped(out)
		})
	})}
}
