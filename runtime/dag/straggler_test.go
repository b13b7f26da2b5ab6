package dag_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

// The clock in these tests is synctest's, and takes no time.

func TestWhichTasksGetASecondAttempt(t *testing.T) {
	for name, c := range map[string]struct {
		workers     int
		usual, slow time.Duration
		second      bool
	}{
		"straggler":         {2, time.Second, time.Hour, true},
		"short task":        {2, time.Millisecond, 9 * time.Second, false},
		"like the others":   {3, time.Minute, 80 * time.Second, false},
		"with no idle core": {1, time.Second, time.Hour, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var attempts, cancelled atomic.Int32
				r := source("r", 8, func(t *dag.Task, i int) (any, error) {
					takes, number := c.usual, 1
					if i == 7 {
						if number = int(attempts.Add(1)); number == 1 {
							takes = c.slow
						}
					}
					select {
					case <-time.After(takes):
					case <-t.Context().Done():
						cancelled.Add(1)
					}
					return number, nil
				})
				got := mustCollect(t, dag.NewScheduler(c.workers), dag.Stored(r))
				if c.second {
					assert.Equal(t, []any{2, int32(2), int32(1)}, []any{got[7], attempts.Load(), cancelled.Load()})
				} else {
					assert.Equal(t, []any{1, int32(1), int32(0)}, []any{got[7], attempts.Load(), cancelled.Load()})
				}
			})
		})
	}
}

func TestWaitingForInputIsNotStraggling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := persisted(source("slow", 1, func(*dag.Task, int) (any, error) { time.Sleep(time.Hour); return 0, nil }))
		s := dag.NewScheduler(4)
		s.Observe = func(a dag.Attempt) error {
			assert.False(t, a.Second)
			assert.Equal(t, a.RDD == slow, a.Duration > 0)
			return nil
		}
		assert.Len(t, mustCollect(t, s, dag.Union("all", numbers("quick", 7), slow)), 8)
	})
}

func TestForEachIsNeverDuplicated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := dag.NewScheduler(4)
		s.Inject = func(a dag.Attempt) dag.Fault {
			return []dag.Fault{dag.NoFault, dag.Duplicate, dag.Straggle}[a.Partition%3]
		}
		var runs atomic.Int32
		require.NoError(t, s.ForEach(t.Context(), "load", 9, func(_ context.Context, i int) error {
			if runs.Add(1); i == 0 {
				time.Sleep(time.Hour)
			}
			return nil
		}))
		assert.EqualValues(t, 9, runs.Load())
	})
}

func TestExactlyOneAttemptCommits(t *testing.T) {
	for _, fault := range []dag.Fault{dag.Straggle, dag.Duplicate} {
		for _, workers := range []int{1, 2} {
			s := dag.NewScheduler(workers)
			s.Inject = func(dag.Attempt) dag.Fault { return fault }
			var attempts, cleanups atomic.Int32
			r := persisted(source("r", 1, func(t *dag.Task, _ int) (any, error) {
				t.Defer(func() { cleanups.Add(1) })
				return attempts.Add(1), nil
			}))
			assert.Equal(t, mustCollect(t, s, r), mustCollect(t, s, r))
			assert.EqualValues(t, 2, attempts.Load())
			assert.EqualValues(t, 2, cleanups.Load())
		}
	}
}

func TestStragglerOutlivesAFailedSecondAttempt(t *testing.T) {
	s := dag.NewScheduler(1)
	ran := record(s)
	s.Inject = func(a dag.Attempt) dag.Fault {
		if a.Second {
			return dag.FailLate
		}
		return dag.Straggle
	}
	assert.Equal(t, []any{0}, mustCollect(t, s, numbers("r", 1)))
	assert.Len(t, ran(), 2)
}
