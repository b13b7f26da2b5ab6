package indexed_test

import (
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
)

func asMap[K comparable, V any](d rdd.Dataset[rdd.Pair[K, V]]) map[K]V {
	all := map[K]V{}
	for _, row := range jobtest.Must(d.Collect()) {
		all[row.Key] = row.Value
	}
	return all
}

func of[T any](c *rdd.Ctx, rows ...T) rdd.Dataset[T] { return rdd.Parallelize(c, rows) }

// numbers returns n rows with the keys 0, step, 2*step and so on, and the value 1.
func numbers(c *rdd.Ctx, n, step int64) rdd.Dataset[rdd.Pair[int64, int64]] {
	return rdd.Map(rdd.Range(c, 0, n), func(i int64) rdd.Pair[int64, int64] { return rdd.KV(i*step, int64(1)) })
}

func add(_ int64, value rdd.Null[int64], change int64) rdd.Null[int64] {
	return rdd.Some(value.V + change)
}

func TestOperators(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		first := indexed.From(of(c, rdd.KV("a", 1), rdd.KV("b", 2), rdd.KV("a", 3)), nil)
		changes := of(c, rdd.KV("a", -3), rdd.KV("c", 5), rdd.KV("a", 7), rdd.KV("b", -2), rdd.KV("d", 0))
		second := indexed.Update(first, changes, func(_ string, value rdd.Null[int], change int) rdd.Null[int] {
			return rdd.Null[int]{V: value.Or(0) + change, Valid: value.Or(0)+change != 0}
		})
		assert.Equal(t, map[string]int{"a": 7, "c": 5}, asMap(second.Rows()))
		assert.Equal(t, map[string]int{"c": 5}, asMap(second.Delete(of(c, "a", "z")).Checkpoint().Rows()))
		first.Uncache()
		assert.Equal(t, map[string]int{"a": 3, "b": 2}, asMap(first.Rows()))
		assert.EqualValues(t, 2, jobtest.Must(second.Count()))
		assert.Equal(t, []rdd.Null[int]{rdd.Some(5), {}}, []rdd.Null[int]{jobtest.Must(second.Get("c")), jobtest.Must(second.Get("b"))})

		probes := of(c, rdd.KV("a", true), rdd.KV("b", false))
		assert.Equal(t, map[string]rdd.Joined[bool, int]{"a": {Left: true, Right: 7}}, asMap(indexed.Join(probes, second)))
		assert.Equal(t, map[string]rdd.Joined[bool, rdd.Null[int]]{"a": {Left: true, Right: rdd.Some(7)}, "b": {}}, asMap(indexed.LeftJoin(probes, second)))
		assert.Equal(t, second.Partitioner(), rdd.PartitionerOf(second.Rows()))

		ranged := indexed.From(of(c, rdd.KV(math.NaN(), 1), rdd.KV(5.0, 2), rdd.KV(math.NaN(), 3)), rdd.RangePartitioner(1.0))
		assert.Equal(t, rdd.Some(3), jobtest.Must(ranged.Get(math.NaN())))
		assert.Equal(t, 2, jobtest.Must(ranged.Rows().Partitions()))
	})
}

func TestFunctionsCannotReachAnotherVersion(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		first := indexed.From(of(c, rdd.KV(1, []int{1})), nil)
		second := indexed.Update(first, of(c, rdd.KV(1, 2)), func(_ int, value rdd.Null[[]int], change int) rdd.Null[[]int] {
			value.V[0] = change
			return value
		})
		assert.Equal(t, []int{2}, jobtest.Must(second.Get(1)).V)
		jobtest.Must(first.Get(1)).V[0] = 3
		asMap(first.Rows())[1][0] = 4
		asMap(indexed.Join(of(c, rdd.KV(1, 0)), first))[1].Right[0] = 5
		assert.Equal(t, []int{1}, jobtest.Must(first.Get(1)).V)
	})
}

func TestErrorsReachTheAction(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		assert.ErrorContains(t, jobtest.ErrorOf(indexed.New[*int, int](c, nil).Count()), "cannot be a key")
		assert.ErrorContains(t, jobtest.ErrorOf(indexed.New[int, int](c, rdd.HashPartitioner[int](0)).Get(1)), "0 partitions")
		assert.ErrorContains(t, jobtest.ErrorOf(indexed.Dataset[int, int]{}.Put(of(c, rdd.KV(1, 1))).Rows().Count()), "before it has been given a value")
		assert.ErrorContains(t, jobtest.ErrorOf(indexed.From(rdd.Dataset[rdd.Pair[int, int]]{}, nil).Count()), "before it has been given a value")
	})
}

func TestASparseUpdateCopiesLittle(t *testing.T) {
	allocated := func(d func() indexed.Dataset[int64, int64]) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		jobtest.Must(d().Count())
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		const n = 400_000
		state := indexed.From(numbers(c, n, 1), nil).Checkpoint()
		// Half of these keys are new.
		require.Less(t, allocated(func() indexed.Dataset[int64, int64] { return indexed.Update(state, numbers(c, 100, n/50), add) }), uint64(n))
	})
}

func TestVersionsSurviveFaults(t *testing.T) {
	jobtest.UnderFaults(t, 6, func(c *rdd.Ctx) any {
		first := indexed.From(numbers(c, 3000, 1), rdd.HashPartitioner[int64](3))
		state := first
		for round := range int64(30) { // past the depth at which lineage is cut
			next := indexed.Update(state, numbers(c, 3, 97*round), add).Delete(rdd.Range(c, 5*round, 5*round+2))
			if round%4 == 0 {
				jobtest.Must(next.Count())
				state.Uncache()
			}
			state = next
		}
		return []any{jobtest.Must(state.Rows().Collect()), jobtest.Must(indexed.Join(numbers(c, 50, 7), first).Collect())}
	})
}

// BenchmarkUpdate compares a sparse update of 10 million keys with passes over them all.
func BenchmarkUpdate(b *testing.B) {
	const n = 10_000_000
	jobtest.Run(b, nil, func(c *rdd.Ctx) {
		state := indexed.From(numbers(c, n, 1), nil).Checkpoint()
		b.Run("1000 keys", func(b *testing.B) {
			for round, state := int64(0), state; b.Loop(); round++ {
				state = indexed.Update(state, rdd.Map(rdd.Range(c, round*1000, round*1000+1000), func(i int64) rdd.Pair[int64, int64] {
					return rdd.KV(i*7_368_787%n, int64(1))
				}), add)
				jobtest.Must(state.Count())
			}
		})
		b.Run("all keys", func(b *testing.B) {
			for b.Loop() {
				jobtest.Must(indexed.Update(state, numbers(c, n, 1), add).Count())
			}
		})
		b.Run("1000 keys by FullJoin", func(b *testing.B) {
			for b.Loop() {
				joined := rdd.FullJoin(state.Rows(), numbers(c, 1000, 9973))
				jobtest.Must(rdd.MapValues(joined, func(j rdd.Joined[rdd.Null[int64], rdd.Null[int64]]) int64 { return j.Left.V + j.Right.V }).Cache().Count())
			}
		})
		b.Run("read all", func(b *testing.B) {
			for b.Loop() {
				jobtest.Must(state.Rows().Count())
			}
		})
	})
}
