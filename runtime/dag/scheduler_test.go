package dag

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Tests in a synctest bubble fail if they leave a goroutine behind, and can wait until
// every task has got as far as it can.

var errBroken = errors.New("broken")

func TestForEachRunsEachTaskOnce(t *testing.T) {
	for _, n := range []int{0, 1, 100} {
		runs := make([]atomic.Int32, n)
		require.NoError(t, NewScheduler(0).ForEach(t.Context(), "r", n, func(_ context.Context, i int) error {
			runs[i].Add(1)
			return nil
		}))
		for i := range runs {
			assert.EqualValues(t, 1, runs[i].Load())
		}
	}
}

func TestJobsShareTheWorkers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, proceed := NewScheduler(3), make(chan struct{})
		var started atomic.Int32
		for range 2 {
			go func() {
				assert.NoError(t, s.ForEach(context.Background(), "r", 5, func(context.Context, int) error {
					started.Add(1)
					<-proceed
					return nil
				}))
			}()
		}
		synctest.Wait()
		assert.EqualValues(t, 3, started.Load())
		close(proceed)
		synctest.Wait()
		assert.EqualValues(t, 10, started.Load())
	})
}

func TestLowestErrorWinsThoughItComesLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		thirdRuns, thirdCancelled := make(chan struct{}), make(chan struct{})
		err := NewScheduler(3).ForEach(t.Context(), "r", 100, func(ctx context.Context, i int) error {
			switch i {
			case 0:
				<-thirdCancelled
				assert.NoError(t, ctx.Err(), "a lower task must be left to finish")
			case 1:
				<-thirdRuns
			case 2:
				close(thirdRuns)
				<-ctx.Done()
				close(thirdCancelled)
			default:
				t.Errorf("task %d started after a failure", i)
			}
			return fmt.Errorf("task %d", i)
		})
		assert.EqualError(t, err, "task 0")
	})
}

func TestRetry(t *testing.T) {
	for _, c := range []struct {
		failure         error
		times, attempts int
		want            string
	}{
		{Transient(errBroken), MaxAttempts - 1, MaxAttempts, ""},
		{fmt.Errorf("read: %w", Transient(errBroken)), MaxAttempts, MaxAttempts, "read: broken (tried 4 times)"},
		{errBroken, 1, 1, "broken"},
	} {
		s, attempts := NewScheduler(1), 0
		s.Observe = func(a Attempt) error {
			attempts++
			assert.Equal(t, attempts, a.Number)
			return nil
		}
		err := s.ForEach(t.Context(), "r", 1, func(context.Context, int) error {
			if attempts < c.times {
				return c.failure
			}
			return nil
		})
		assert.Equal(t, c.attempts, attempts)
		if c.want == "" {
			assert.NoError(t, err)
		} else {
			assert.EqualError(t, err, c.want)
			assert.ErrorIs(t, err, errBroken)
		}
	}
}

func TestPanicBecomesError(t *testing.T) {
	s := NewScheduler(1)
	for range 2 { // the worker must have been given back
		err := s.ForEach(t.Context(), "stage1", 1, func(context.Context, int) error { panic("oops") })
		assert.ErrorContains(t, err, "panic in stage1, partition 0: oops")
	}
}
