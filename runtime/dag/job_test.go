package dag

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func source(partitions int, compute func(*Task, int) (any, error), wide ...*RDD) *RDD {
	return &RDD{Name: "source", Wide: wide, Partitions: func(*Job) (int, error) { return partitions, nil }, Compute: compute}
}

// counting returns the RDD whose partitions are their own numbers.
func counting(partitions int, computed *atomic.Int32) *RDD {
	return source(partitions, func(_ *Task, i int) (any, error) {
		computed.Add(1)
		return i, nil
	})
}

func untilCancelled(t *Task, _ int) (any, error) {
	<-t.Context().Done()
	return nil, t.Context().Err()
}

func collect(ctx context.Context, s *Scheduler, r *RDD) (partitions []any, err error) {
	err = s.Stream(ctx, r, func(partition any) bool {
		partitions = append(partitions, partition)
		return true
	})
	return partitions, err
}

func TestUnionAndMapKeepOrder(t *testing.T) {
	var n atomic.Int32
	union := Union("union", counting(0, &n), counting(3, &n), counting(0, &n), counting(2, &n))
	got, err := collect(t.Context(), NewScheduler(4), Map("twice", union, func(_ *Task, i any) (any, error) { return 2 * i.(int), nil }))
	require.NoError(t, err)
	assert.Equal(t, []any{0, 2, 4, 0, 2}, got)
}

func TestStoredIsComputedOnce(t *testing.T) {
	var computed atomic.Int32
	shared := counting(2, &computed)
	got, err := collect(t.Context(), NewScheduler(4), Union("union", Stored(shared), Stored(Stored(shared)), shared))
	require.NoError(t, err)
	assert.Equal(t, []any{0, 1, 0, 1, 0, 1}, got)
	assert.EqualValues(t, 2, computed.Load())
}

func TestOnlyTheLastAttemptCommits(t *testing.T) {
	var attempts, cleanups int
	s := NewScheduler(1)
	s.Observe = func(a Attempt) error {
		if a.Number == 1 {
			return Transient(errBroken)
		}
		return nil
	}
	got, err := collect(t.Context(), s, Stored(source(2, func(t *Task, _ int) (any, error) {
		t.Defer(func() { cleanups++ })
		attempts++
		return attempts, nil
	})))
	require.NoError(t, err)
	assert.Equal(t, []any{2, 4}, got)
	assert.Equal(t, 4, cleanups)
}

func TestOutputsAreReleasedAfterTheirLastReader(t *testing.T) {
	var output weak.Pointer[[1024]byte]
	first := source(1, func(*Task, int) (any, error) {
		block := new([1024]byte)
		output = weak.Make(block)
		return block, nil
	})
	held := func(*Task, int) (any, error) {
		runtime.GC()
		return output.Value() != nil, nil
	}
	// The last reader of first is only a narrow parent of what is stored.
	second := source(1, held, first)
	third := Map("third", source(1, held, second, first), func(_ *Task, held any) (any, error) { return held, nil })
	got, err := collect(t.Context(), NewScheduler(1), Union("union", Stored(third), source(1, held, third)))
	require.NoError(t, err)
	assert.Equal(t, []any{true, false}, got)
}

func TestStreamWorksOnlyALittleAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var computed atomic.Int32
		require.NoError(t, NewScheduler(2).Stream(t.Context(), counting(1000, &computed), func(any) bool {
			synctest.Wait()
			return false
		}))
		assert.EqualValues(t, 4, computed.Load())
	})
}

func TestCancellationStopsEveryTask(t *testing.T) {
	for _, shape := range []func(*RDD) *RDD{Stored, func(r *RDD) *RDD { return r }} {
		synctest.Test(t, func(t *testing.T) {
			var running atomic.Int32
			stuck := func(t *Task, i int) (any, error) {
				running.Add(1)
				t.Defer(func() { running.Add(-1) })
				return untilCancelled(t, i)
			}
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				synctest.Wait()
				assert.EqualValues(t, 3, running.Load())
				cancel()
			}()
			_, err := collect(ctx, NewScheduler(3), Union("union", shape(source(9, stuck)), shape(source(9, stuck))))
			assert.ErrorIs(t, err, context.Canceled)
			assert.Zero(t, running.Load())
		})
	}
}

func TestFailureStopsOtherBranches(t *testing.T) {
	failing := source(1, func(*Task, int) (any, error) { return nil, errBroken })
	unplannable := &RDD{Partitions: func(*Job) (int, error) { return 0, errBroken }}
	for _, broken := range []*RDD{failing, unplannable} {
		synctest.Test(t, func(t *testing.T) {
			got, err := collect(t.Context(), NewScheduler(2), source(1, nil, source(1, untilCancelled), broken))
			assert.Equal(t, errBroken, err)
			assert.Empty(t, got)
		})
	}
}

func TestALoneTasksContextEndsWithIt(t *testing.T) {
	partitions, err := collect(t.Context(), NewScheduler(2), source(1, func(t *Task, _ int) (any, error) { return t.Context(), nil }))
	require.NoError(t, err)
	assert.Error(t, partitions[0].(context.Context).Err())
}
