package stream_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream"
)

// changesOf returns a batch's changes. Some keys are hot, and a 0 deletes.
func changesOf(batch int64) (changes []count) {
	random := rand.New(rand.NewPCG(1, uint64(batch)))
	for range random.IntN(400) {
		changes = append(changes, rdd.KV(strconv.Itoa(random.IntN(1+random.IntN(300))), random.IntN(5)))
	}
	return changes
}

func addOrDelete(key string, total rdd.Null[int], n int) rdd.Null[int] {
	if n == 0 {
		return rdd.Null[int]{}
	}
	return add(key, total, n)
}

type stepResult struct {
	Updated, Expired, Rows []count
	Deleted                []string
}

const expiry = 4 // batches, and seconds

// history runs changesOf, with a restart after each of the given numbers of batches.
func history(t *testing.T, c *rdd.Ctx, stops ...int) (results []stepResult) {
	options := stream.Options{Checkpoint: t.TempDir(), UntilIdle: true}
	for _, stop := range stops {
		s := stream.New(c, options)
		stream.Follow(s, "ticks", upTo(stop), 1)
		state := stream.NewState[string, int](s, "state", stream.StateOptions{Expiry: expiry * time.Second, EventTime: true, Partitions: 3})
		require.NoError(t, s.Run(func(b *stream.Batch) error {
			state.Advance(time.Unix(b.Number, 0))
			changes := stream.UpdateStateByKey(state, rdd.Parallelize(c, changesOf(b.Number)), addOrDelete)
			results = append(results, stepResult{collect(changes.Updated), collect(changes.Expired), collect(state.Rows()), collect(changes.Deleted)})
			assert.EqualValues(t, len(results[b.Number].Rows), state.Len())
			return nil
		}))
	}
	return results
}

func sorted(rows []count) []count {
	return slices.SortedFunc(slices.Values(rows), func(a, b count) int { return cmp.Compare(a.Key, b.Key) })
}

func TestStateIsThatOfAMapWhateverTheRestarts(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		results := history(t, c, 30)
		totals, touched, expiries := map[string]int{}, map[string]int{}, 0
		for batch, got := range results {
			var want stepResult
			existed := map[string]bool{}
			for key := range totals {
				existed[key] = true
			}
			for _, change := range changesOf(int64(batch)) {
				if totals[change.Key], touched[change.Key] = totals[change.Key]+change.Value, batch; change.Value == 0 {
					delete(totals, change.Key)
				}
			}
			for key := range existed {
				if totals[key] == 0 {
					want.Deleted = append(want.Deleted, key)
				}
			}
			for key, total := range totals {
				if touched[key] <= batch-expiry {
					want.Expired = append(want.Expired, rdd.KV(key, total))
					delete(totals, key)
				} else if want.Rows = append(want.Rows, rdd.KV(key, total)); touched[key] == batch {
					want.Updated = append(want.Updated, rdd.KV(key, total))
				}
			}
			require.Equal(t, sorted(want.Updated), sorted(got.Updated), batch)
			require.Equal(t, sorted(want.Expired), sorted(got.Expired), batch)
			require.Equal(t, sorted(want.Rows), sorted(got.Rows), batch)
			require.ElementsMatch(t, want.Deleted, got.Deleted, batch)
			expiries += len(got.Expired)
		}
		assert.Positive(t, expiries)
		assert.Equal(t, results, history(t, c, 1, 2, 5, 6, 13, 14, 22, 30), "even the order of the rows")
	})
}

func TestStateUnderFaults(t *testing.T) {
	jobtest.UnderFaults(t, 4, func(c *rdd.Ctx) any { return history(t, c, 3, 6) })
}

func TestABatchCostsInProportionToItsKeys(t *testing.T) {
	const keys, batches = 100_000, 40
	dir, calls := t.TempDir(), rdd.NewCounter(nil)
	run := func(stop int) error {
		return drain(t, nil, at(dir), func(c *rdd.Ctx, s *stream.Stream) batchFunc {
			stream.Follow(s, "ticks", upTo(stop), 1)
			state := stream.NewState[string, int](s, "state", stream.StateOptions{Expiry: time.Hour})
			return func(b *stream.Batch) error {
				n := int64(10)
				if b.Number == 0 {
					n = keys
				}
				changes := rdd.Map(rdd.Range(c, 0, n), func(i int64) count { return rdd.KV(fmt.Sprint(i*(b.Number+1)), 1) })
				stream.UpdateStateByKey(state, changes, func(key string, total rdd.Null[int], n int) rdd.Null[int] {
					calls.Add(1)
					return add(key, total, n)
				})
				if b.Number == batches {
					joined := collect(stream.LeftJoin(rdd.Parallelize(c, []count{{Key: "0"}, {Key: "none"}}), state))
					assert.Equal(t, batches+1, joined[0].Value.Right.V+joined[1].Value.Right.V)
					assert.NotEqual(t, joined[0].Value.Right.Valid, joined[1].Value.Right.Valid)
				}
				return nil
			}
		})
	}
	require.NoError(t, run(1))
	first := contents(t, dir)
	require.NoError(t, run(batches))
	require.NoError(t, run(batches+1)) // from merged deltas
	assert.EqualValues(t, keys+10*batches, calls.Value())
	added, last := 0, contents(t, dir)
	for name, text := range first {
		assert.True(t, !strings.HasSuffix(name, ".rows") || last[name] == text, "the first batch's file stays")
	}
	for name, text := range last {
		if first[name] == "" {
			added += len(text)
		}
	}
	assert.Less(t, added, 10*batches*30)
	assert.Less(t, len(last), 20)
}

func TestALongStreamStaysSmall(t *testing.T) {
	dir := t.TempDir()
	var heaps []uint64
	require.NoError(t, drain(t, nil, at(dir), func(c *rdd.Ctx, s *stream.Stream) batchFunc {
		stream.Follow(s, "ticks", upTo(100), 1)
		state := stream.NewState[string, string](s, "state", stream.StateOptions{Partitions: 2})
		return func(b *stream.Batch) error {
			// One value of each batch stays, and must not keep the text that it is cut from.
			text, changes := strings.Repeat("x", 1<<20), []rdd.Pair[string, string]{}
			for key := range 200 {
				changes = append(changes, rdd.KV(strconv.Itoa(key), text[:1]))
			}
			changes = append(changes, rdd.KV(fmt.Sprint("batch", b.Number), text[:1]))
			stream.UpdateStateByKey(state, rdd.Parallelize(c, changes), func(_ string, _ rdd.Null[string], v string) rdd.Null[string] { return rdd.Some(v) })
			if b.Number%90 == 9 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.GC() // for the pools
				runtime.ReadMemStats(&stats)
				heaps = append(heaps, stats.HeapAlloc)
			}
			return nil
		}
	}))
	assert.Less(t, heaps[1], heaps[0]+8<<20)
	assert.Less(t, len(names(t, dir)), 10)
}

func TestTheClockBringsBatchesWithoutRows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log []string
		start := time.Now()
		jobtest.Run(t, rdd.NewSession(), func(c *rdd.Ctx) {
			s := stream.New(c, at(t.TempDir()))
			in := stream.Follow(s, "ticks", upTo(2), 0)
			state := stream.NewState[string, int](s, "state", stream.StateOptions{Expiry: 5 * time.Second})
			windows := stream.NewWindows[string, int](s, "windows", stream.WindowOptions{Length: 2 * time.Second, Lateness: time.Second, ByClock: true})
			recent := stream.NewRecent[int64](s, "recent", stream.Span{Duration: 8 * time.Second})
			time.AfterFunc(20*time.Second, s.Stop)
			require.NoError(t, s.Run(func(b *stream.Batch) error {
				changes := stream.UpdateStateByKey(state, rdd.Map(in.Rows(), func(int64) count { return rdd.KV("k", 1) }), add)
				closed := stream.ReduceByWindow(windows, rdd.Map(in.Rows(), func(int64) event { return event{Key: "k", Time: b.Time, Value: 1} }), sum)
				log = append(log, fmt.Sprint(b.Time.Sub(start), collect(changes.Expired), len(collect(closed)), collect(recent.Slide(in.Rows()))))
				return nil
			}))
		})
		assert.Equal(t, []string{"0s [] 0 [0 1]", "3s [] 1 [0 1]", "5s [{k 2}] 0 [0 1]", "8s [] 0 []"}, log)
	})
}

func TestAShorterExpiryDoesNotStopTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		run := func(batches int, expiry time.Duration) (expired []count) {
			require.NoError(t, drain(t, rdd.NewSession(), at(dir), func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
				in, state := stream.Follow(s, "ticks", upTo(batches), 1), stream.NewState[string, int](s, "state", stream.StateOptions{Expiry: expiry})
				return func(*stream.Batch) error {
					ones := rdd.Map(in.Rows(), func(i int64) count { return rdd.KV(fmt.Sprint(i), 1) })
					expired = append(expired, collect(stream.UpdateStateByKey(state, ones, add).Expired)...)
					return nil
				}
			}))
			return expired
		}
		assert.Empty(t, run(1, time.Hour))
		time.Sleep(time.Minute)
		assert.Empty(t, run(2, time.Hour))
		assert.Equal(t, []count{{Key: "0", Value: 1}}, run(2, time.Second))
	})
}

func TestABatchWithAFailedUpdateDoesNotCommit(t *testing.T) {
	dir := t.TempDir()
	run := func(options stream.StateOptions, update func(string, rdd.Null[int], int) rdd.Null[int]) (rows []count, err error) {
		err = drain(t, nil, stream.Options{Checkpoint: dir, StartAfresh: []string{"state"}}, func(_ *rdd.Ctx, s *stream.Stream) batchFunc {
			in, state := stream.Follow(s, "ticks", upTo(3), 0), stream.NewState[string, int](s, "state", options)
			return func(*stream.Batch) error {
				ones := rdd.Map(in.Rows(), func(int64) count { return rdd.KV("k", 1) })
				stream.UpdateStateByKey(state, ones, add)
				stream.UpdateStateByKey(state, ones, update) // its error is not looked at
				rows = collect(state.Rows())
				return nil
			}
		})
		return rows, err
	}
	_, err := run(stream.StateOptions{Expiry: time.Hour, EventTime: true}, add)
	assert.ErrorContains(t, err, "call its Advance before")
	_, err = run(stream.StateOptions{}, func(string, rdd.Null[int], int) rdd.Null[int] { panic("oops") })
	assert.ErrorContains(t, err, "oops")
	rows, err := run(stream.StateOptions{}, add)
	require.NoError(t, err)
	assert.Equal(t, []count{{Key: "k", Value: 6}}, rows)
	assert.Len(t, names(t, dir), 3, "the failed attempts' files are gone")
}
