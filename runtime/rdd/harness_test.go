package rdd_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/rdd"
)

type pair = rdd.Pair[int64, int64]

func sum(a, b int64) int64 { return a + b }

// runOn runs a driver as it stands, without compiling it.
func runOn(ctx context.Context, session *rdd.Session, driver func(*rdd.Ctx) error) error {
	f := func(c *rdd.Ctx, _ struct{}) (struct{}, error) { return struct{}{}, driver(c) }
	job := rdd.NewJob(f)
	job.Bind(f, nil)
	_, err := job.Run(ctx, session, struct{}{})
	return err
}

func drive(t require.TestingT, session *rdd.Session, driver func(*rdd.Ctx)) {
	require.NoError(t, runOn(context.Background(), session, func(c *rdd.Ctx) error { driver(c); return nil }))
}

// ok returns the result of an action that must not fail.
func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func observed(observe func(dag.Attempt) error) *rdd.Session {
	session := rdd.NewSession(rdd.WithWorkers(3))
	session.Engine().Scheduler.Observe = observe
	return session
}

// flaky returns a session on which each task fails once, after it has done its work.
func flaky() *rdd.Session {
	return observed(func(a dag.Attempt) error {
		if a.Number == 1 {
			return dag.Transient(context.DeadlineExceeded)
		}
		return nil
	})
}

// shuffles returns the names of the datasets that a driver shuffles, with how often.
func shuffles(t *testing.T, driver func(*rdd.Ctx)) map[string]int {
	var mu sync.Mutex
	counts := map[string]int{}
	drive(t, observed(func(a dag.Attempt) error {
		mu.Lock()
		defer mu.Unlock()
		if name, is := strings.CutPrefix(a.Name, "shuffle "); is && a.Partition == 0 && a.Number == 1 {
			counts[name]++
		}
		return nil
	}), driver)
	return counts
}

// pairs returns the pairs (i % keys, i) for i below n, under a name.
func pairs(c *rdd.Ctx, name string, n, keys int64) rdd.Dataset[pair] {
	return rdd.MapBatches(rdd.Range(c, 0, n), name, false, func(*rdd.Task) func([]int64, []pair) []pair {
		return func(in []int64, out []pair) []pair {
			for _, i := range in {
				out = append(out, rdd.KV(i%keys, i))
			}
			return out
		}
	})
}
