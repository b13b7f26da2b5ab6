package rdd_test

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/rdd"
)

// faultJobs each return all that they computed. Faults must change none of it: not the
// order of rows, nor the last bit of a float.
var faultJobs = map[string]func(*rdd.Ctx) []any{
	"aggregates": func(c *rdd.Ctx) []any {
		d := pairs(c, "input", 200, 13)
		lists := rdd.AggregateByKey(d, nil, func(l []int64, v int64) []int64 { return append(l, v) },
			func(a, b []int64) []int64 { return append(a, b...) })
		fractions := rdd.MapValues(d, func(v int64) float64 { return 1 / float64(v+1) })
		return []any{
			ok(lists.Collect()),
			ok(rdd.ReduceByKey(fractions, func(a, b float64) float64 { return a + b }).Collect()),
			ok(rdd.GroupByKey(d).Collect()),
			ok(rdd.Distinct(rdd.Keys(d)).Collect()),
		}
	},
	"joins": func(c *rdd.Ctx) []any {
		left, right := pairs(c, "left", 40, 9).Coalesce(4).Cache(), rdd.Filter(pairs(c, "right", 30, 14), func(p pair) bool { return p.Key > 3 })
		placed := rdd.PartitionBy(right, rdd.HashPartitioner[int64](3))
		return []any{
			ok(rdd.Join(left, right).Collect()),
			ok(rdd.LeftJoin(left, placed).Collect()),
			ok(rdd.RightJoin(left, placed).Collect()),
			ok(rdd.FullJoin(left, right).Collect()),
			ok(rdd.CoGroup(left, placed).Collect()),
			ok(rdd.Lookup(placed, 5)),
		}
	},
	"orders": func(c *rdd.Ctx) []any {
		d := pairs(c, "input", 300, 7).Sample(0.7, 1).Repartition(5)
		byKey := func(a, b pair) int { return cmp.Compare(a.Key, b.Key) }
		ascending := rdd.SortBy(d, func(p pair) int64 { return p.Key })
		return []any{
			ok(ascending.Collect()),
			ok(ascending.Take(20)),
			ok(d.Union(ascending).SortFunc(byKey).Collect()),
			ok(d.Top(9, byKey)),
			ok(rdd.PartitionBy(d, rdd.RangePartitioner[int64](2, 5)).Collect()),
		}
	},
	"counters": func(c *rdd.Ctx) []any {
		before, after := rdd.NewCounter(c), rdd.NewCounter(c)
		cached := rdd.Map(rdd.Range(c, 0, 100), counting(before)).Cache()
		moved := rdd.Map(cached.Repartition(3), counting(after))
		var jobs sync.WaitGroup
		var total, count int64
		jobs.Go(func() { total = ok(moved.Reduce(sum)) })
		jobs.Go(func() { count = ok(moved.Union(cached).Count()) })
		jobs.Wait()
		cached.Uncache()
		return []any{total, count, ok(moved.Repartition(2).Collect()), before.Value(), after.Value()}
	},
	"ranks": func(c *rdd.Ctx) (results []any) {
		type rank = rdd.Pair[int64, float64]
		edges := rdd.MapValues(pairs(c, "edges", 50, 11), func(i int64) int64 { return i * i % 11 })
		links := rdd.GroupByKey(rdd.PartitionBy(edges.Coalesce(3), rdd.HashPartitioner[int64](3))).Cache()
		ranks := rdd.MapValues(links, func([]int64) float64 { return 1 })
		for round := range 5 {
			shares := rdd.FlatMap(rdd.Values(rdd.Join(links, ranks)), func(from rdd.Joined[[]int64, float64]) iter.Seq[rank] {
				return func(yield func(rank) bool) {
					for _, to := range from.Left {
						if !yield(rdd.KV(to, from.Right/float64(len(from.Left)))) {
							return
						}
					}
				}
			})
			if ranks = rdd.ReduceByKey(shares, func(a, b float64) float64 { return a + b }); round == 2 {
				ranks = ranks.Checkpoint()
			}
			results = append(results, ok(ranks.Collect()))
		}
		return results
	},
	"custom shuffle": func(c *rdd.Ctx) []any {
		in := rdd.Shuffle(pairs(c, "input", 60, 8), rdd.HashPartitioner[int64](4))
		return []any{ok(rdd.Define(c, rdd.Definition[pair]{
			Name:         "custom",
			Dependencies: []rdd.Dependency{in},
			Compute: func(t *rdd.Task, emit func([]pair) bool) error {
				emit(slices.Collect(in.Read(t, t.Partition())))
				return nil
			},
		}).Collect())}
	},
}

func TestDatasetsSpill(t *testing.T) {
	type note struct {
		Words []string
		Seen  map[int64]bool
	}
	answer := func(session *rdd.Session) (results []any) {
		drive(t, session, func(c *rdd.Ctx) {
			notes := rdd.Map(rdd.Range(c, 0, 20_000), func(i int64) rdd.Pair[string, note] {
				return rdd.KV(fmt.Sprint(i*7919%9001), note{strings.Fields(fmt.Sprint(i, i/2)), map[int64]bool{i: true}})
			}).Cache()
			counts := rdd.ReduceByKey(rdd.MapValues(notes, func(n note) int { return len(n.Words[0]) }), func(a, b int) int { return a + b })
			joined := rdd.Join(rdd.GroupByKey(notes), counts)
			results = append(results, ok(rdd.SortBy(notes, func(p rdd.Pair[string, note]) string { return p.Key }).Collect()),
				ok(rdd.SortBy(joined, func(p rdd.Pair[string, rdd.Joined[[]note, int]]) string { return p.Key }).Collect()))
		})
		return results
	}
	cramped := rdd.NewSession(rdd.WithWorkers(2), rdd.WithMemoryLimit(3<<20), rdd.WithCacheDir(t.TempDir()))
	faults.Inject(cramped.Engine().Scheduler, 1)
	require.True(t, reflect.DeepEqual(answer(nil), answer(cramped)))
	require.Greater(t, cramped.Engine().Memory.Written(), int64(2<<20))
}

func TestJobsGiveTheFaultFreeAnswerUnderSeededFaults(t *testing.T) {
	const seeds = 170 // over a thousand schedules in all
	for _, name := range slices.Sorted(maps.Keys(faultJobs)) {
		t.Run(name, func(t *testing.T) {
			answer := func(session *rdd.Session) (results []any) {
				drive(t, session, func(c *rdd.Ctx) { results = faultJobs[name](c) })
				return results
			}
			want := answer(rdd.NewSession(rdd.WithWorkers(1)))
			var failures, losses, stragglers, duplicates int
			for seed := range seeds {
				session := rdd.NewSession(rdd.WithWorkers([]int{1, 2, 7}[seed%3]))
				log := faults.Inject(session.Engine().Scheduler, uint64(seed))
				require.Equal(t, want, answer(session), "seed %d", seed)
				failures, losses = failures+log.Failures, losses+log.Losses
				stragglers, duplicates = stragglers+log.Stragglers, duplicates+log.Duplicates
			}
			assert.Greater(t, min(failures, losses, stragglers, duplicates), seeds/2)
		})
	}
}

func TestOnlyLostPartitionsOfACacheRunAgain(t *testing.T) {
	drive(t, rdd.NewSession(rdd.WithWorkers(2)), func(c *rdd.Ctx) {
		var runs [4]atomic.Int32
		d := rdd.Map(rdd.Range(c, 0, 4), func(i int64) int64 { runs[i].Add(1); return i }).Cache()
		want := ok(d.Collect())
		kept := ok(d.RDD())
		require.True(t, kept.Lose(1) && kept.Lose(3))
		assert.Equal(t, want, ok(d.Collect()))
		for i, times := range []int32{1, 2, 1, 2} {
			assert.Equal(t, times, runs[i].Load(), "partition %d", i)
		}
	})
}

// Rows are dealt out by their position. If a map task that is run again saw its rows in
// another order, a reducer that read it then would not complement one that read it before.
func TestRepartitionThenRetry(t *testing.T) {
	var retrying atomic.Bool
	overtaken := make(chan struct{})
	// The second time, the task with the first row is overtaken.
	session := observed(func(a dag.Attempt) error {
		if a.Name == "shuffle Range" && retrying.Load() {
			switch a.Partition {
			case 0:
				<-overtaken
			case 3: // which starts only when 1 or 2 has committed
				close(overtaken)
			}
		}
		return nil
	})
	drive(t, session, func(c *rdd.Ctx) {
		dealt := rdd.Range(c, 1, 5).Repartition(1).Repartition(2)
		mapOutput, in := ok(dealt.RDD()).Wide[0], rdd.Narrow(dealt)
		rows := ok(rdd.Define(c, rdd.Definition[int64]{
			Name:         "both reducers",
			Dependencies: []rdd.Dependency{in},
			Partitions:   func() (int, error) { return 1, nil },
			Compute: func(task *rdd.Task, emit func([]int64) bool) error {
				emit(slices.Collect(in.Read(task, 0)))
				retrying.Store(mapOutput.Lose(0))
				emit(slices.Collect(in.Read(task, 1)))
				return nil
			},
		}).Collect())
		assert.Equal(t, []int64{1, 3, 2, 4}, rows)
	})
	select {
	case <-overtaken:
	default:
		t.Error("the first shuffle was not run again")
	}
}
