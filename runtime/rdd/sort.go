package rdd

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/key"
)

// SortBy returns the rows in ascending order of their keys, as cmp.Compare has it, so
// with NaN first. Rows that tie keep their order. Each partition of the result is one
// range of keys. The function is called once for each row.
func SortBy[T any, K cmp.Ordered](d Dataset[T], key func(T) K) Dataset[T] {
	return sortByKey(d, key, false)
}

// SortByDescending is [SortBy] from the highest key down. Rows that tie still keep
// their order.
func SortByDescending[T any, K cmp.Ordered](d Dataset[T], key func(T) K) Dataset[T] {
	return sortByKey(d, key, true)
}

// SortFunc is [SortBy] with a comparison as for slices.SortFunc, which must not change
// its arguments. It is several times slower than sorting by a number.
func (d Dataset[T]) SortFunc(compare func(a, b T) int) Dataset[T] {
	return Dataset[T]{d.node.sort(orderBy(compare))}
}

//go:noinline
func orderBy[T any](compare func(a, b T) int) func(*Task) order {
	return func(t *Task) order {
		compare := Bind(t, compare)
		return order{compare: func(a, b unsafe.Pointer) int { return compare(*(*T)(a), *(*T)(b)) }}
	}
}

func sortByKey[T any, K cmp.Ordered](d Dataset[T], keyOf func(T) K, desc bool) Dataset[T] {
	if reflect.TypeFor[K]().Kind() == reflect.String {
		return sortPairs(d, keyOf, func(k K) string { return *(*string)(unsafe.Pointer(&k)) }, order{text: true, desc: desc})
	}
	return sortPairs(d, keyOf, numberRank[K](), order{desc: desc})
}

// numberRank returns a function that turns numbers into int64s in the same order.
func numberRank[K cmp.Ordered]() func(K) int64 {
	float := func(f float64) int64 {
		if f != f {
			return math.MinInt64
		}
		return key.Float(f)
	}
	switch t := reflect.TypeFor[K](); {
	case t.Kind() == reflect.Float64:
		return func(k K) int64 { return float(*(*float64)(unsafe.Pointer(&k))) }
	case t.Kind() == reflect.Float32:
		return func(k K) int64 { return float(float64(*(*float32)(unsafe.Pointer(&k)))) }
	case t.Kind() <= reflect.Int64:
		return func(k K) int64 { return int64(leftAligned(k)) }
	}
	return func(k K) int64 { return int64(leftAligned(k)) ^ math.MinInt64 }
}

// leftAligned returns the bits of an integer of any size at the top of a word.
func leftAligned[K cmp.Ordered](k K) uint64 {
	switch at := unsafe.Pointer(&k); unsafe.Sizeof(k) {
	case 1:
		return uint64(*(*uint8)(at)) << 56
	case 2:
		return uint64(*(*uint16)(at)) << 48
	case 4:
		return uint64(*(*uint32)(at)) << 32
	default:
		return *(*uint64)(at)
	}
}

// sortPairs carries each row's key through the sort.
func sortPairs[T, K, S any](d Dataset[T], keyOf func(T) K, convert func(K) S, by order) Dataset[T] {
	pairs := MapBatches(d, "SortBy", false, func(t *Task) func([]T, []Pair[S, T]) []Pair[S, T] {
		keyOf := Bind(t, keyOf)
		return func(in []T, out []Pair[S, T]) []Pair[S, T] {
			for _, row := range in {
				out = append(out, Pair[S, T]{convert(keyOf(row)), row})
			}
			return out
		}
	})
	return Values(Dataset[Pair[S, T]]{pairs.node.sort(func(*Task) order { return by })})
}

// sort holds the input to sample it, sends each row to its range as ORDER BY does, and
// sorts each range in a task of its own.
func (n *node) sort(orderIn func(*Task) order) *node {
	in, err := n.input()
	if err != nil {
		return failed(n.ctx(), err)
	}
	k, held := in.kind, in.held("sample")
	var bounds wire.Rows
	scattered := whole(&dag.RDD{
		Name: "shuffle " + in.rdd.Name,
		Wide: []*dag.RDD{held},
		Partitions: func(j *dag.Job) (int, error) {
			var blocks []*spill.Block
			for _, output := range j.Outputs(held) {
				blocks = append(blocks, output.([]*spill.Block)...)
			}
			by := orderIn(&Task{ctx: j.Context()}) // a task whose counters count for nothing
			bounds = by.bounds(k, spill.In(j.Context()), blocks)
			return j.Partitions(held), nil
		},
	}, func(t *Task) any {
		return scatterAll(t, k, rowsIn(t.get(held, t.partition).([]*spill.Block)), bounds.Len+1, orderIn(t).router(bounds))
	})
	return newNode(n.c, k, streamed(k, &dag.RDD{
		Name:       "sort " + in.rdd.Name,
		Wide:       []*dag.RDD{scattered},
		Partitions: func(*dag.Job) (int, error) { return bounds.Len + 1, nil },
	}, func(t *Task, emit emitter) {
		mem.PoolFor[sorter](k).With(func(s *sorter) {
			s.batch.kind = k
			s.sort(t, keptBuckets(t, scattered, t.partition, t.partition+1), orderIn(t))(emit)
		})
	}), nil).sharing()
}

// A sorter is the working memory in which one task sorts a range.
type sorter struct {
	rows   buffer
	batch  picker
	ranker ranker
}

func (s *sorter) sort(t *Task, in batches, by order) batches {
	s.rows.Len = 0
	for batch := range in {
		s.rows.add(batch)
	}
	sorted := s.ranker.sort(s.rows.Rows, by, t.poll)
	return func(yield emitter) {
		for places := range slices.Chunk(sorted, batchRows) {
			if !yield(s.batch.at(s.rows.Rows, places)) {
				return
			}
		}
	}
}
