package dag_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

func TestShortJobIsNotStuckBehindALongOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, turn := dag.NewScheduler(2), make(chan struct{})
		var branches []*dag.RDD // so that the long job has many tasks waiting
		for range 20 {
			branches = append(branches, source("long", 10, func(*dag.Task, int) (any, error) { <-turn; return 0, nil }))
		}
		var jobs sync.WaitGroup
		jobs.Go(func() { mustCollect(t, s, shuffle("end", 1, branches...)) })
		synctest.Wait()

		var finished atomic.Bool
		jobs.Go(func() { mustCollect(t, s, numbers("short", 3)); finished.Store(true) })
		for range 4 {
			synctest.Wait()
			turn <- struct{}{}
		}
		synctest.Wait()
		assert.True(t, finished.Load())
		close(turn)
		jobs.Wait()
	})
}

func TestConcurrentJobsComputeASharedRDDOnce(t *testing.T) {
	s := dag.NewScheduler(3)
	ran := record(s)
	var planned atomic.Int32
	cache := persisted(numbers("cache", 2))
	cache.Partitions = func(*dag.Job) (int, error) { planned.Add(1); return 2, nil }
	var jobs sync.WaitGroup
	for range 20 {
		jobs.Go(func() { assert.Equal(t, []any{0, 1}, mustCollect(t, s, cache)) })
	}
	jobs.Wait()
	assert.ElementsMatch(t, []string{"cache0", "cache1"}, ran())
	assert.EqualValues(t, 1, planned.Load())
}

func TestCancelledJobDoesNotPoisonWhatItShares(t *testing.T) {
	for _, inPartitions := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			// The first call is cut short by its job's end, and does not say so.
			var called atomic.Bool
			answer := func(ctx context.Context) int {
				if called.Swap(true) {
					return 1
				}
				<-ctx.Done()
				return 0
			}
			cache := persisted(source("cache", 1, func(t *dag.Task, _ int) (any, error) { return answer(t.Context()), nil }))
			if inPartitions {
				cache.Partitions = func(j *dag.Job) (int, error) { return answer(j.Context()), nil }
			}
			s := dag.NewScheduler(1)
			ctx, cancel := context.WithCancel(t.Context())
			var jobs sync.WaitGroup
			jobs.Go(func() {
				_, err := collect(ctx, s, plusOne("first", cache))
				assert.ErrorIs(t, err, context.Canceled)
			})
			synctest.Wait()
			jobs.Go(func() { assert.Equal(t, []any{2}, mustCollect(t, s, plusOne("second", cache))) })
			synctest.Wait()
			cancel()
			jobs.Wait()
		})
	}
}

func TestFailedJobDoesNotPoisonWhatItShares(t *testing.T) {
	s, failure := dag.NewScheduler(1), errBad
	reduce := shuffle("reduce", 1, source("map", 3, func(_ *dag.Task, i int) (any, error) {
		if i == 2 {
			return i, failure
		}
		return i, nil
	}))
	_, err := collect(t.Context(), s, reduce)
	require.Same(t, errBad, err)

	failure = nil
	ran := record(s)
	assert.Equal(t, []any{mix(0, 0, 1, 2)}, mustCollect(t, s, reduce))
	assert.Equal(t, []string{"map2", "reduce0"}, ran())
}

func TestJobInsideAnothersLoopAtOneWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cache, rounds := dag.NewScheduler(1), persisted(numbers("cache", 5)), 0
		require.NoError(t, s.Stream(t.Context(), plusOne("outer", cache), func(any) bool {
			rounds++
			return assert.Equal(t, []any{0, 1, 2, 3, 4}, mustCollect(t, s, cache))
		}))
		assert.Equal(t, 5, rounds)
	})
}
