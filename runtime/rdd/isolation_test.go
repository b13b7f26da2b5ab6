package rdd_test

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/rdd"
)

// counting is what the compiler makes of a function that adds 1 to a counter.
func counting(counter *rdd.Counter) func(int64) int64 {
	return rdd.Kernel(func(t *rdd.Task) func(int64) int64 {
		counter := counter.In(t)
		return func(n int64) int64 { counter.Add(1); return n }
	})
}

func TestFunctionsMayChangeTheirArguments(t *testing.T) {
	type row = rdd.Pair[int64, []int64]
	spoil := func(a, b []int64) []int64 { a[0], b[0] = a[0]+b[0], -1; return a }
	take := func(values []int64) (n int64) { n, values[0] = values[0], -1; return n }
	drive(t, flaky(), func(c *rdd.Ctx) {
		rows := make([]row, 100)
		for i := range rows {
			rows[i] = rdd.KV(int64(i%2), []int64{1})
		}
		source := rdd.Parallelize(c, rows)
		rows[0].Value[0] = -1
		for _, d := range []rdd.Dataset[row]{
			source, source.Coalesce(5).Cache(), source.Checkpoint(), source.Repartition(3), rdd.PartitionBy(source, nil),
			rdd.SortBy(source, func(r row) int64 { return r.Key }),
		} {
			for range 2 {
				require.EqualValues(t, 100, ok(rdd.Values(rdd.MapValues(d, take)).Reduce(sum)))
				require.Equal(t, []int64{100}, ok(rdd.Values(d).Reduce(spoil)))
				require.Equal(t, []int64{100}, ok(rdd.Aggregate(rdd.Values(d), []int64{0}, spoil, spoil)))
				require.Equal(t, [][]int64{{50}, {50}}, ok(rdd.Values(rdd.ReduceByKey(d, spoil)).Collect()))
				require.Equal(t, [][]int64{{50}, {50}}, ok(rdd.Values(rdd.AggregateByKey(d, []int64{0}, spoil, spoil)).Collect()))
				products := rdd.MapValues(rdd.Join(d, d), func(j rdd.Joined[[]int64, []int64]) int64 { return take(j.Left) * take(j.Right) })
				require.EqualValues(t, 2*50*50, ok(rdd.Values(products).Reduce(sum)))
				for _, r := range slices.Concat(ok(d.Collect()), ok(d.Take(9)), ok(d.Top(9, func(_, _ row) int { return 0 }))) {
					require.EqualValues(t, 1, take(r.Value))
				}
			}
		}
	})
}

func TestCountersCountEachPartitionOnce(t *testing.T) {
	drive(t, flaky(), func(c *rdd.Ctx) {
		seen := rdd.NewCounter(c)
		d := rdd.Map(rdd.Range(c, 0, 50_000), counting(rdd.Capture(seen)))
		require.Len(t, ok(d.Take(1)), 1)
		require.EqualValues(t, 1024, seen.Value(), "one batch")
		for range 2 {
			require.EqualValues(t, 100_000, ok(d.Union(d).Repartition(2).Count()))
			require.EqualValues(t, 50_000, seen.Value())
		}
	})
}

func TestCountersIgnoreATaskThatWasCancelled(t *testing.T) {
	drive(t, rdd.NewSession(rdd.WithWorkers(2)), func(c *rdd.Ctx) {
		seen, waiting := rdd.NewCounter(c), make(chan struct{})
		var waited atomic.Bool
		d := rdd.Define(c, rdd.Definition[int]{
			Partitions: func() (int, error) { return 2, nil },
			Compute: func(t *rdd.Task, emit func([]int) bool) error {
				if seen.In(t).Add(1); t.Partition() == 1 && !waited.Swap(true) {
					close(waiting)
					<-t.Context().Done()
					return nil
				}
				<-waiting
				seen.In(t).Add(1)
				emit([]int{0})
				return nil
			},
		})
		for _, err := range d.All() {
			require.NoError(t, err)
			break
		}
		require.EqualValues(t, 2, ok(d.Count()))
		require.EqualValues(t, 4, seen.Value())
	})
}

func TestCache(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		var calls atomic.Int64
		d := rdd.Map(rdd.Range(c, 0, 160), func(n int64) int64 { calls.Add(1); return n })
		callsOfCount := func() int64 {
			require.EqualValues(t, 160, ok(d.Count()))
			return calls.Swap(0)
		}
		d.Cache()
		require.EqualValues(t, 160, callsOfCount())
		require.Zero(t, callsOfCount())
		require.True(t, ok(d.RDD()).Lose(3))
		require.EqualValues(t, 10, callsOfCount())
		d.Uncache()
		require.EqualValues(t, 160, callsOfCount())
	})
}

func TestTakeAndAllStopEarly(t *testing.T) {
	drive(t, nil, func(c *rdd.Ctx) {
		endless := rdd.FlatMap(rdd.Range(c, 5, 1<<62), func(n int64) iter.Seq[int64] {
			return func(yield func(int64) bool) {
				for yield(n) {
				}
			}
		})
		require.Equal(t, []int64{5, 5}, ok(endless.Take(2)))
		var got []int64
		for n, err := range rdd.Range(c, -2, 1_000_000).All() {
			if got = append(got, ok(n, err)); n == 0 {
				break
			}
		}
		require.Equal(t, []int64{-2, -1, 0}, got)
	})
}

func TestSample(t *testing.T) {
	drive(t, flaky(), func(c *rdd.Ctx) {
		d := rdd.Range(c, 0, 20_000)
		rows := ok(d.Sample(0.25, 1).Collect())
		require.InDelta(t, 5000, len(rows), 250)
		require.Equal(t, rows, ok(d.Sample(0.25, 1).Collect()))
		require.NotEqual(t, rows, ok(d.Sample(0.25, 2).Collect()))
		require.Zero(t, ok(d.Sample(0, 1).Count()))
	})
}

func TestCancellingStopsALongTask(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, runOn(ctx, nil, func(c *rdd.Ctx) error {
		return errorOf(rdd.Filter(rdd.Range(c, 0, 1<<62), func(int64) bool { cancel(); return false }).Count())
	}), context.Canceled)
}

func TestPanics(t *testing.T) {
	err := runOn(t.Context(), nil, func(c *rdd.Ctx) error {
		return errorOf(rdd.Map(rdd.Range(c, -3, 13), func(n int64) int64 { return 1 / n }).Collect())
	})
	require.ErrorAs(t, err, new(*dag.PanicError))
	require.Regexp(t, `isolation_test\.go:\d+: .*partition 3: .*divide by zero`, err)
	require.PanicsWithValue(t, "driver", func() { drive(t, nil, func(*rdd.Ctx) { panic("driver") }) })
}

func TestRunRefusesWhatIsNotCompiled(t *testing.T) {
	var kept rdd.Dataset[int64]
	f := func(c *rdd.Ctx, n int64) (int64, error) { kept = rdd.Range(c, 0, n); return kept.Count() }
	job := rdd.NewJob(f)
	require.ErrorContains(t, errorOf(job.Run(t.Context(), nil, 3)), "run go generate")
	job.Bind(f, func() error { return context.Canceled })
	require.ErrorIs(t, errorOf(job.Run(t.Context(), nil, 3)), context.Canceled)
	job.Bind(f, nil)
	require.EqualValues(t, 3, ok(job.Run(t.Context(), nil, 3)))
	require.ErrorContains(t, errorOf(kept.Count()), "has ended")
}

func TestBind(t *testing.T) {
	type named func() *rdd.Task
	task := new(rdd.Task)
	f := rdd.Kernel(func(t *rdd.Task) func() *rdd.Task { return func() *rdd.Task { return t } })
	require.Nil(t, f())
	require.Same(t, task, rdd.Bind(task, f)())
	require.Same(t, task, rdd.Bind(task, named(f))())
	require.EqualValues(t, 3, rdd.Bind(task, rdd.Kernel(func(*rdd.Task) func(a, b int64) int64 { return sum }))(1, 2))
}

func TestLongLoopsDoNotGrow(t *testing.T) {
	inUse := func() (bytes uint64) {
		var stats runtime.MemStats
		for range 3 { // pools and kernels go only after the collection that finds them unused
			runtime.GC()
			runtime.Gosched()
		}
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc + stats.StackInuse
	}
	for _, action := range []bool{false, true} {
		drive(t, nil, func(c *rdd.Ctx) {
			const rounds = 10_000
			seen, base := rdd.NewCounter(c), rdd.ReduceByKey(pairs(c, "base", 4, 4), sum).Cache()
			d, early := base, uint64(0)
			for round := range rounds {
				joined := rdd.MapValues(rdd.Join(base, d), func(j rdd.Joined[int64, int64]) int64 { return j.Right + 1 })
				d = rdd.ReduceByKey(rdd.Map(rdd.MapValues(joined, counting(seen)), func(p pair) pair { return rdd.KV((p.Key+1)%4, p.Value) }), sum)
				if action {
					require.EqualValues(t, 4, ok(d.Count()))
				}
				if round == 100 {
					early = inUse()
				}
			}
			require.Less(t, inUse(), early+1<<20)
			require.EqualValues(t, 6+4*rounds, ok(rdd.Values(d).Reduce(sum)))
			require.EqualValues(t, 4*rounds, seen.Value())
		})
	}
}

func TestRecoveringDoesNotLoseRows(t *testing.T) {
	swallow := func(rows iter.Seq[int64]) iter.Seq[int64] {
		return func(yield func(int64) bool) {
			defer func() { _ = recover() }()
			rows(yield)
		}
	}
	fail := func(int64) int64 { panic("bad row") }
	drive(t, nil, func(c *rdd.Ctx) {
		numbers := rdd.Range(c, 0, 100_000)
		require.Error(t, errorOf(rdd.MapPartitions(rdd.Map(numbers, fail), swallow).Collect()))
		require.Error(t, errorOf(rdd.Map(rdd.MapPartitions(numbers, swallow), fail).Collect()))
		require.EqualValues(t, 100_000, ok(rdd.MapPartitions(numbers, swallow).Count()))
	})
}
