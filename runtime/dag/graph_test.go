package dag_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

// These build RDDs whose partitions are one int each. Tests that run them in a
// synctest bubble fail on a deadlock, or if a goroutine is left behind.

func source(name string, n int, compute func(t *dag.Task, partition int) (any, error)) *dag.RDD {
	return &dag.RDD{Name: name, Partitions: func(*dag.Job) (int, error) { return n, nil }, Compute: compute}
}

func numbers(name string, n int) *dag.RDD {
	return source(name, n, func(_ *dag.Task, partition int) (any, error) { return partition, nil })
}

func plusOne(name string, parent *dag.RDD) *dag.RDD {
	return dag.Map(name, parent, func(_ *dag.Task, v any) (any, error) { return v.(int) + 1, nil })
}

// shuffle has n partitions, each of which depends on all those of the parents.
func shuffle(name string, n int, parents ...*dag.RDD) *dag.RDD {
	r := source(name, n, func(t *dag.Task, partition int) (any, error) {
		for _, parent := range parents {
			partition = mix(partition, t.Outputs(parent)...)
		}
		return partition, nil
	})
	r.Wide = parents
	return r
}

func mix(into int, values ...any) int {
	for _, v := range values {
		into = into*31 + v.(int) + 1
	}
	return into
}

func persisted(r *dag.RDD) *dag.RDD {
	r.Persist()
	return r
}

func collect(ctx context.Context, s *dag.Scheduler, r *dag.RDD) (partitions []any, err error) {
	err = s.Stream(ctx, r, func(partition any) bool {
		partitions = append(partitions, partition)
		return true
	})
	return partitions, err
}

func mustCollect(t testing.TB, s *dag.Scheduler, r *dag.RDD) []any {
	t.Helper()
	partitions, err := collect(t.Context(), s, r)
	require.NoError(t, err)
	return partitions
}

// record returns a function that takes the attempts made since its last call, each
// as its RDD's name and its partition.
func record(s *dag.Scheduler) (take func() []string) {
	var mu sync.Mutex
	var ran []string
	s.Observe = func(a dag.Attempt) error {
		mu.Lock()
		defer mu.Unlock()
		ran = append(ran, fmt.Sprint(a.Name, a.Partition))
		return nil
	}
	return func() (taken []string) {
		mu.Lock()
		defer mu.Unlock()
		taken, ran = ran, nil
		return taken
	}
}
