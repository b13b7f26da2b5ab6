package rdd

import (
	"cmp"
	"iter"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/key"
)

// SortBy returns the rows in ascending order of their keys, as cmp.Compare has it, so
// with NaN first. Rows that tie keep their order. Each partition of the result is one
// range of keys. The function is called once for each row.
func SortBy[T any, K cmp.Ordered](d Dataset[T], key func(T) K) Dataset[T] {
	return sortByKey(d, key, 1)
}

// SortByDescending is [SortBy] from the highest key down. Rows that tie still keep
// their order.
func SortByDescending[T any, K cmp.Ordered](d Dataset[T], key func(T) K) Dataset[T] {
	return sortByKey(d, key, -1)
}

// SortFunc is [SortBy] with a comparison as for slices.SortFunc, which must not change
// its arguments. It is several times slower than sorting by a number.
func (d Dataset[T]) SortFunc(compare func(a, b T) int) Dataset[T] {
	return sortRows(d, func(t *Task) *order[T] {
		compare := Bind(t, compare)
		return &order[T]{rank: func(*T) int64 { return 0 }, compare: func(a, b *T) int { return compare(*a, *b) }}
	})
}

func sortByKey[T any, K cmp.Ordered](d Dataset[T], keyOf func(T) K, direction int) Dataset[T] {
	flip := int64(direction) >> 1 // all ones or none
	if reflect.TypeFor[K]().Kind() == reflect.String {
		return sortPairs(d, keyOf, func(k K) string { return *(*string)(unsafe.Pointer(&k)) }, order[Pair[string, T]]{
			rank:    func(row *Pair[string, T]) int64 { return key.StringRank(row.Key) ^ flip },
			compare: func(a, b *Pair[string, T]) int { return direction * cmp.Compare(a.Key, b.Key) },
		})
	}
	return sortPairs(d, keyOf, numberRank[K](), order[Pair[int64, T]]{
		rank:    func(row *Pair[int64, T]) int64 { return row.Key ^ flip },
		compare: func(a, b *Pair[int64, T]) int { return direction * cmp.Compare(a.Key, b.Key) },
	})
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
func sortPairs[T, K, S any](d Dataset[T], keyOf func(T) K, convert func(K) S, by order[Pair[S, T]]) Dataset[T] {
	pairs := MapBatches(d, "SortBy", false, func(t *Task) func([]T, []Pair[S, T]) []Pair[S, T] {
		keyOf := Bind(t, keyOf)
		return func(in []T, out []Pair[S, T]) []Pair[S, T] {
			for _, row := range in {
				out = append(out, Pair[S, T]{convert(keyOf(row)), row})
			}
			return out
		}
	})
	return Values(sortRows(pairs, func(*Task) *order[Pair[S, T]] { return &by }))
}

// sortRows holds the input to sample it, sends each row to its range as ORDER BY does,
// and sorts each range in a task of its own.
func sortRows[T any](d Dataset[T], orderIn func(*Task) *order[T]) Dataset[T] {
	parent, err := d.RDD()
	if err != nil {
		return Failed[T](d.Ctx(), err)
	}
	input := whole(over("sample "+parent.Name, parent), func(t *Task) []*spill.Block { return keepAll(t, read[T](t, parent, t.partition)) })
	var bounds []T
	scatterers := newPool(func() *scatterer[T] { return new(scatterer[T]) })
	scattered := whole(&dag.RDD{
		Name: "shuffle " + parent.Name,
		Wide: []*dag.RDD{input},
		Partitions: func(j *dag.Job) (int, error) {
			var blocks []*spill.Block
			for _, output := range j.Outputs(input) {
				blocks = append(blocks, output.([]*spill.Block)...)
			}
			by := orderIn(&Task{ctx: j.Context()}) // a task whose counters count for nothing
			bounds = by.bounds(spill.In(j.Context()), blocks)
			return j.Partitions(input), nil
		},
	}, func(t *Task) []block {
		return scatterAll(t, scatterers, rowsIn[T](get[[]*spill.Block](t, input, t.partition)), len(bounds)+1, orderIn(t).router(bounds))
	})
	sorters := newPool(func() *sorter[T] { return new(sorter[T]) })
	return FromRDD[T](d.Ctx(), streamed(&dag.RDD{
		Name:       "sort " + parent.Name,
		Wide:       []*dag.RDD{scattered},
		Partitions: func(*dag.Job) (int, error) { return len(bounds) + 1, nil },
	}, func(t *Task, emit func([]T) bool) {
		s := sorters.get()
		lend(s.sort(t, keptBuckets[T](t, scattered, t.partition, t.partition+1), orderIn(t)))(emit)
		sorters.put(s)
	}))
}

// A sorter is the working memory in which one task sorts a range.
type sorter[T any] struct {
	rows, batch []T
	entries     []ranksort.Entry
}

func (s *sorter[T]) sort(t *Task, batches iter.Seq[[]T], by *order[T]) iter.Seq[[]T] {
	rows := s.rows[:0]
	for batch := range batches {
		rows = append(mem.Grow(rows, len(batch)), batch...)
	}
	s.rows, s.entries = rows, mem.Grow(s.entries[:0], len(rows))[:len(rows)]
	for i := range rows {
		s.entries[i] = ranksort.Entry{Rank: by.rank(&rows[i]), Row: i}
	}
	compared := 0
	ranksort.Sort(s.entries, func(i, j int) int {
		if compared++; compared%batchRows == 0 {
			t.poll()
		}
		return by.compare(&rows[i], &rows[j])
	})
	return func(yield func([]T) bool) {
		for entries := range slices.Chunk(s.entries, batchRows) {
			s.batch = slices.Grow(s.batch[:0], len(entries))[:len(entries)]
			for i, entry := range entries {
				s.batch[i] = rows[entry.Row]
			}
			if !yield(s.batch) {
				return
			}
		}
	}
}

// Top returns the n greatest rows by compare, from the greatest down. Of rows that tie,
// the earlier come first. It needs no shuffle.
func (d Dataset[T]) Top(n int, compare func(a, b T) int) ([]T, error) {
	parent, err := d.RDD()
	if err != nil || n <= 0 {
		return nil, err
	}
	best := func(rows []T, compare func(a, b T) int) []T {
		slices.SortStableFunc(rows, func(a, b T) int { return compare(b, a) })
		return rows[:min(n, len(rows))]
	}
	tops := whole(over("Top", parent), func(t *Task) (rows []T) {
		compare, full := Bind(t, compare), false
		for row := range rowsOf(read[T](t, parent, t.partition)) {
			if full && compare(row, rows[n-1]) <= 0 {
				continue
			}
			if rows = append(rows, row); len(rows)/2 >= n {
				rows, full = best(rows, compare), true
			}
		}
		return best(rows, compare)
	})
	return result(d.Ctx(), &dag.RDD{Name: "merge Top", Wide: []*dag.RDD{tops}}, func(t *Task) (rows []T) {
		for _, top := range t.attempt.Outputs(tops) {
			rows = append(rows, top.([]T)...)
		}
		deepcopy.For[T]().DetachAll(rows)
		return best(rows, Bind(t, compare))
	})
}
