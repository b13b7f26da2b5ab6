package rdd

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// ReduceByKey combines the values of each key, in order, with f, which must be
// associative and may change its arguments. Each partition is combined before the
// shuffle, and there is no shuffle if d is partitioned by key.
func ReduceByKey[K comparable, V any](d Dataset[Pair[K, V]], f func(V, V) V) Dataset[Pair[K, V]] {
	return combineByKey(d, "ReduceByKey", reducing[K](f), reducing[K](f))
}

// AggregateByKey is like ReduceByKey for a result of another type. In each partition it
// adds a key's values to a copy of zero, and then merges those results in order.
//
// If the result holds a map or a pointer, a rare key's values may instead be added after
// the shuffle, still in order, to what has been merged so far.
func AggregateByKey[K comparable, V, U any](d Dataset[Pair[K, V]], zero U, add func(U, V) U, merge func(U, U) U) Dataset[Pair[K, U]] {
	zero = deepcopy.Of(zero)
	adding := func(t *Task) folder[K, V, U] {
		add, copier := Bind(t, add), deepcopy.For[U]()
		return func(results []U, numbers []uint32, rows []Pair[K, V]) []U {
			for i, number := range numbers {
				if int(number) == len(results) {
					results = append(results, zero)
					copier.Detach(&results[number])
				}
				results[number] = add(results[number], rows[i].Value)
			}
			return results
		}
	}
	if hasher, err := keyed.HasherFor[K](); err == nil && d.node.placed() == nil && isCostly(reflect.TypeFor[U]()) {
		return aggregateSparingly(d, hasher, adding, reducing[K](merge))
	}
	return combineByKey(d, "AggregateByKey", adding, reducing[K](merge))
}

// Distinct returns each row once.
func Distinct[T comparable](d Dataset[T]) Dataset[T] {
	keys := Map(d, func(row T) Pair[T, struct{}] { return KV(row, struct{}{}) })
	either := reducing[T](func(a, _ struct{}) struct{} { return a })
	return Keys(combineByKey(keys, "Distinct", either, either))
}

// A folder adds rows to the results under their keys' numbers. It appends the result
// of a key that is new.
type folder[K, V, U any] func(results []U, numbers []uint32, rows []Pair[K, V]) []U

func reducing[K, V any](f func(V, V) V) func(*Task) folder[K, V, V] {
	return func(t *Task) folder[K, V, V] {
		f, copier := Bind(t, f), deepcopy.For[V]()
		return func(results []V, numbers []uint32, rows []Pair[K, V]) []V {
			rows = rows[:len(numbers)]
			for i, number := range numbers {
				if int(number) < len(results) {
					results[number] = f(results[number], rows[i].Value)
					continue
				}
				results = append(results, rows[i].Value)
				copier.Detach(&results[number]) // other rows may share its memory
			}
			return results
		}
	}
}

func combineByKey[K comparable, V, U any](d Dataset[Pair[K, V]], name string, add func(*Task) folder[K, V, U], merge func(*Task) folder[K, U, U]) Dataset[Pair[K, U]] {
	hasher, err := keyed.HasherFor[K]()
	if err != nil {
		return Failed[Pair[K, U]](d.Ctx(), err)
	}
	partials := transform(d, name, true, combiner(hasher, add, true, d.node.placed() == nil))
	if d.node.placed() != nil {
		return partials
	}
	return mergeByKey(partials, name, hasher, merge)
}

func mergeByKey[K comparable, V, U any](partials Dataset[Pair[K, V]], name string, hasher *keyed.Hasher[K], merge func(*Task) folder[K, V, U]) Dataset[Pair[K, U]] {
	m := newMeeting("merge "+name, byHash)
	rows, combine := bring(m, partials), combiner(hasher, merge, false, false)
	return conclude(partials.Ctx(), m, func(t *Task, emit func([]Pair[K, U]) bool) { combine(t, rows(t), emit) })
}

// combiner returns what folds a partition, and emits its keys in the order in which
// they first appeared. If its results are partial, it starts afresh when memory is short.
func combiner[K comparable, V, U any](hasher *keyed.Hasher[K], newFolder func(*Task) folder[K, V, U], clone, partial bool) func(*Task, iter.Seq[[]Pair[K, V]], func([]Pair[K, U]) bool) {
	type workspace struct {
		table   keyed.Table[K]
		results []U
	}
	return func(t *Task, in iter.Seq[[]Pair[K, V]], emit func([]Pair[K, U]) bool) {
		mem.PoolFor[workspace](clone).With(func(w *workspace) {
			if w.table == nil {
				w.table = hasher.NewTable()
			}
			fold, space := newFolder(t), spill.In(t.ctx)
			out := batcher[Pair[K, U]]{emit: emit}
			drain := func() {
				for i, key := range w.table.Keys() {
					if !out.add(KV(key, w.results[i])) {
						break
					}
				}
				clear(w.results)
				w.results = w.results[:0]
			}
			w.table.Reset(clone)
			for batch := range in {
				numbers := w.table.Insert(keyed.ColumnOf[K](batch))
				w.results = mem.Grow(w.results, len(batch))
				touch(unsafe.Pointer(unsafe.SliceData(w.results)), unsafe.Sizeof(w.results[0]), len(w.results), numbers)
				w.results = fold(w.results, numbers, batch)
				if partial && !space.Fits(tableBytes(w.table.Keys(), w.results)) {
					if drain(); out.stopped {
						return
					}
					w.table.Reset(clone)
				}
			}
			drain()
			out.flush()
		})
	}
}

// touch loads the results that a batch will change, unless they are few enough to be in the
// cache. In a loop of their own the misses overlap.
//
//go:noinline
func touch(results unsafe.Pointer, size uintptr, n int, numbers []uint32) (sum byte) {
	const cached = 128 << 10
	for i := 0; uintptr(n)*size > cached && i < len(numbers); i++ {
		sum += *(*byte)(unsafe.Add(results, uintptr(numbers[i])*size))
	}
	return sum
}

// tableBytes estimates from its first keys what a table takes as it grows.
func tableBytes[K, U any](keys []K, results []U) int {
	const sampled, slotBytes = 8, 32
	if len(keys) < batchRows {
		return 0
	}
	return 2 * len(keys) * (slotBytes + (wire.Size(wire.RowsOf(keys[:sampled]))+wire.Size(wire.RowsOf(results[:sampled])))/sampled)
}
