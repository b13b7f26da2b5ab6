package rdd_test

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/rdd"
)

func TestPartitionedInputsDoNotMove(t *testing.T) {
	by := func(d dataset, p rdd.Partitioner[int64]) dataset { return rdd.PartitionBy(d, p) }
	hash := rdd.HashPartitioner[int64]
	for name, test := range map[string]struct {
		left, right func(dataset) dataset
		want        map[string]int
	}{
		"equal partitioners": {
			func(d dataset) dataset { return by(d, hash(5)) },
			func(d dataset) dataset { return rdd.ReduceByKey(by(d, hash(5)), sum) },
			map[string]int{"left": 1, "right": 1},
		},
		"a user's, through narrow operators": {
			func(d dataset) dataset { return rdd.Filter(by(d, modulo(3)), func(pair) bool { return true }).Cache() },
			func(d dataset) dataset { return by(by(d, modulo(3)).Sample(1, 0).Checkpoint(), modulo(3)) },
			map[string]int{"left": 1, "right": 1},
		},
		"one side's is taken": {
			func(d dataset) dataset { return d },
			func(d dataset) dataset { return by(d, rdd.RangePartitioner[int64](10, 20)) },
			map[string]int{"left": 1, "right": 1},
		},
		"two reductions": {
			func(d dataset) dataset { return rdd.ReduceByKey(d, sum) },
			func(d dataset) dataset { return rdd.ReduceByKey(d, sum) },
			map[string]int{"ReduceByKey": 2},
		},
		"different partitioners": {
			func(d dataset) dataset { return by(d, hash(5)) },
			func(d dataset) dataset { return by(d, hash(6)) },
			map[string]int{"left": 1, "right": 1, "PartitionBy": 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, test.want, shuffles(t, func(c *rdd.Ctx) {
				joined := rdd.Join(test.left(pairs(c, "left", 5000, 5000)), test.right(pairs(c, "right", 300, 300)))
				require.EqualValues(t, 300, ok(rdd.GroupByKey(joined).Count()))
			}))
		})
	}
}

func TestPageRankMovesItsLinksOnce(t *testing.T) {
	const rounds = 40 // enough for the lineage to be cut
	require.Equal(t, map[string]int{"edges": 1, "ReduceByKey": rounds}, shuffles(t, func(c *rdd.Ctx) {
		links := rdd.GroupByKey(pairs(c, "edges", 900, 300)).Cache()
		ranks := rdd.MapValues(links, func([]int64) int64 { return 3 })
		for range rounds {
			ranks = rdd.ReduceByKey(rdd.FlatMap(rdd.Values(rdd.Join(links, ranks)), func(j rdd.Joined[[]int64, int64]) iter.Seq[pair] {
				return func(yield func(pair) bool) {
					for _, to := range j.Left {
						if !yield(rdd.KV(to/3, j.Right/3)) {
							return
						}
					}
				}
			}), sum)
		}
		require.EqualValues(t, 900, ok(rdd.Values(ranks).Reduce(sum)))
	}))
}

func TestSmallPartitionedInputDoesNotSerialiseALargeJoin(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		small := rdd.ReduceByKey(pairs(c, "small", 10, 10), sum)
		joined := rdd.LeftJoin(small, pairs(c, "large", 600_000, 20))
		require.Equal(t, 1, ok(small.Partitions()))
		require.Greater(t, ok(joined.Partitions()), 1)
		require.EqualValues(t, 300_000, ok(joined.Count()))
		for key := range int64(10) {
			require.Len(t, ok(rdd.Lookup(joined, key)), 30_000)
		}
	})
}

func TestLookupComputesOnePartition(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		seen := rdd.NewCounter(c)
		d := rdd.MapValues(rdd.PartitionBy(pairs(c, "rows", 100, 50), modulo(10)), counting(seen))
		require.Equal(t, []int64{7, 57}, ok(rdd.Lookup(d, 7)))
		require.EqualValues(t, 10, seen.Value())
	})
}

func TestValuesKeepTheirOrder(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		d := pairs(c, "rows", 200_000, 7).Coalesce(2) // several blocks to a task
		lists := rdd.ReduceByKey(rdd.MapValues(d, func(v int64) []int64 { return []int64{v} }), concat)
		groups := ok(rdd.GroupByKey(d).Union(lists).Collect())
		require.Len(t, groups, 14)
		for _, group := range groups {
			require.True(t, slices.IsSorted(group.Value))
			require.GreaterOrEqual(t, len(group.Value), 200_000/7)
		}
	})
}

func TestFloatKeys(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		keys := []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), 1}
		d := rdd.Map(rdd.Parallelize(c, keys), func(k float64) rdd.Pair[float64, int64] { return rdd.KV(k, int64(1)) })
		counts := rdd.ReduceByKey(rdd.PartitionBy(d, rdd.HashPartitioner[float64](64)), sum)
		require.ElementsMatch(t, []int64{2, 2, 1}, ok(rdd.Values(counts).Collect()))
		require.Equal(t, []int64{2}, ok(rdd.Lookup(counts, math.NaN())))
	})
}

type outOfRange struct{}

func (outOfRange) Partitions() int     { return 2 }
func (outOfRange) Partition(int64) int { return 2 }

func TestMisuseIsAnError(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		type key struct{ Name *string }
		d := pairs(c, "rows", 100, 10)
		pointers := rdd.Parallelize(c, []rdd.Pair[key, int64]{{}})
		first := func(a, _ iter.Seq[pair]) iter.Seq[pair] { return a }
		stray := rdd.Narrow(d)
		for _, test := range []struct {
			err  error
			want string
		}{
			{errorOf(rdd.ReduceByKey(pointers, sum).Count()), "rdd_test.key cannot be a key: *string is a pointer"},
			{errorOf(rdd.Join(pointers, pointers).Count()), "cannot be a key"},
			{errorOf(rdd.PartitionBy(pointers, rdd.HashPartitioner[key](2)).Count()), "cannot be a key"},
			{errorOf(rdd.Distinct(rdd.Parallelize(c, []any{1})).Count()), "cannot be a key"},
			{errorOf(rdd.PartitionBy(d, outOfRange{}).Count()), "puts the key 0 in partition 2, but has 2 partitions"},
			{errorOf(rdd.PartitionBy(d, modulo(0)).Count()), "cannot shuffle into 0 partitions"},
			{errorOf(rdd.Join(d, d.Repartition(1<<20).Cache()).Take(1)), "cannot shuffle into 1048576 partitions"},
			{errorOf(d.Union(d.Coalesce(0)).Checkpoint().Collect()), "cannot coalesce into 0"},
			{errorOf(d.Sample(math.NaN(), 1).Count()), "it must be from 0 to 1"},
			{errorOf(rdd.ZipPartitions(d, d.Coalesce(3), first).Count()), "has 16 partitions and the other 3"},
			{errorOf(rdd.AssumePartitioned(d, modulo(3)).Count()), "has 16 partitions, but the partitioner has 3"},
			{errorOf(rdd.AssumePartitioned(d, modulo(16)).Count()), "has the key 1 in partition 0, not 1"},
			{errorOf(rdd.GroupByKey(dataset{}.Cache()).Count()), "before it has been given a value"},
			{errorOf(rdd.Define(c, rdd.Definition[pair]{}).Count()), "needs Compute"},
			{errorOf(rdd.Define(c, rdd.Definition[pair]{
				Dependencies: []rdd.Dependency{rdd.Narrow(d)},
				Compute:      func(t *rdd.Task, emit func([]pair) bool) error { stray.Batches(t, 0)(emit); return nil },
			}).Count()), "not among its Dependencies"},
		} {
			require.ErrorContains(t, test.err, test.want)
		}
	})
}

func checkSort[K cmp.Ordered](t *testing.T, n int64, key func(int64) K) {
	type row = rdd.Pair[K, int64]
	rows := make([]row, n)
	for i := range rows {
		rows[i] = rdd.KV(key(int64(uint64(i)*0x9E3779B97F4A7C15)), int64(i))
	}
	check := func(d rdd.Dataset[row], direction int) {
		got := ok(rdd.Values(d).Collect())
		require.Len(t, got, len(rows))
		for i := 1; i < len(got); i++ {
			if a, b := got[i-1], got[i]; cmp.Or(direction*cmp.Compare(rows[a].Key, rows[b].Key), cmp.Compare(a, b)) >= 0 {
				require.Failf(t, "out of order", "%v before %v", rows[a], rows[b])
			}
		}
	}
	drive(t, nil, func(c *rdd.Ctx) {
		d := rdd.Parallelize(c, rows)
		check(rdd.SortBy(d, func(r row) K { return r.Key }), 1)
		check(rdd.SortByDescending(d, func(r row) K { return r.Key }), -1)
		check(d.SortFunc(func(a, b row) int { return cmp.Compare(a.Key, b.Key) }), 1)
	})
}

func TestSortIsStable(t *testing.T) {
	type name string
	const ranges = 400_000 // enough for three
	checkSort(t, ranges, func(n int64) int64 { return n >> 60 << 60 })
	checkSort(t, ranges, func(n int64) name { return name("a long prefix " + strconv.Itoa(int(n>>61))) })
	checkSort(t, 3000, func(n int64) string { return strconv.Itoa(int(n >> 50)) })
	checkSort(t, 3000, func(n int64) uint64 { return uint64(n) })
	checkSort(t, 3000, func(n int64) int8 { return int8(n) })
	checkSort(t, 3000, func(n int64) uint16 { return uint16(n) })
	checkSort(t, 3000, func(n int64) int32 { return int32(n) })
	checkSort(t, 3000, func(n int64) float32 { return math.Float32frombits(uint32(n)) })
	checkSort(t, 3000, func(n int64) float64 {
		return []float64{math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 1e-320, 2, math.Inf(1)}[uint64(n)>>61]
	})
}

type pinned struct{ to *int }

func (pinned) Partitions() int       { return 2 }
func (p pinned) Partition(int64) int { return *p.to }

func TestChangingAPartitionerMovesNoRows(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		p := pinned{new(0)}
		placed := rdd.PartitionBy(pairs(c, "rows", 10, 1), p).Cache()
		require.EqualValues(t, 10, ok(placed.Count()))
		*p.to = 1
		require.Len(t, ok(rdd.Lookup(placed, 0)), 10)
	})
}
