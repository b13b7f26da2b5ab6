package dag_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

var errBad = errors.New("bad")

func TestOnlyLostPartitionsRunAgain(t *testing.T) {
	for _, workers := range []int{1, 3} {
		s := dag.NewScheduler(workers)
		ran := record(s)
		cache := persisted(numbers("cache", 4))
		maps := plusOne("map", cache)
		reduce := shuffle("reduce", 2, maps)
		want := mustCollect(t, s, reduce)
		require.Len(t, ran(), 4+4+2)

		again := func(tasks ...string) {
			t.Helper()
			assert.Equal(t, want, mustCollect(t, s, reduce))
			assert.ElementsMatch(t, append(tasks, "reduce0", "reduce1"), ran())
		}
		again()
		require.True(t, maps.Lose(1) && maps.Lose(3))
		again("map1", "map3")
		require.True(t, cache.Lose(0) && cache.Lose(2))
		again() // nothing needs them
		require.True(t, maps.Lose(2))
		again("map2", "cache2")
		assert.Equal(t, []int{1, 2, 3}, cache.Kept())
		assert.False(t, cache.Lose(0))
	}
}

func TestLostPartitionsAreRecomputedInParallel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var together *sync.WaitGroup
		maps := source("map", 8, func(_ *dag.Task, i int) (any, error) {
			if together != nil {
				together.Done()
				together.Wait()
			}
			return i, nil
		})
		s, reduce := dag.NewScheduler(3), shuffle("reduce", 1, maps)
		want := mustCollect(t, s, reduce)
		together = new(sync.WaitGroup)
		for _, i := range []int{0, 4, 7} {
			together.Add(1)
			require.True(t, maps.Lose(i))
		}
		assert.Equal(t, want, mustCollect(t, s, reduce))
	})
}

func TestOneDependencyIsLostJustAsAnotherFinishes(t *testing.T) {
	for _, workers := range []int{1, 2} {
		synctest.Test(t, func(t *testing.T) {
			a := numbers("a", 1)
			b := shuffle("b", 1, a)
			last := shuffle("last", 1, a, b)
			s := dag.NewScheduler(workers)
			var ran []string
			s.Observe = func(attempt dag.Attempt) error {
				if ran = append(ran, attempt.Name); attempt.RDD == b {
					assert.True(t, a.Lose(0))
				}
				return nil
			}
			assert.Equal(t, []any{mix(0, 0, mix(0, 0))}, mustCollect(t, s, last))
			assert.Equal(t, []string{"a", "b", "a", "last"}, ran)
		})
	}
}

func TestLossesUseUpNoRetries(t *testing.T) {
	maps := numbers("map", 3)
	reader := source("reader", 1, func(t *dag.Task, _ int) (any, error) {
		for range 3 * dag.MaxAttempts {
			maps.Lose(1)
			t.Outputs(maps)
		}
		return mix(0, t.Outputs(maps)...), nil
	})
	reader.Wide = []*dag.RDD{maps}
	s := dag.NewScheduler(1)
	s.Observe = func(a dag.Attempt) error {
		assert.Equal(t, 1, a.Number)
		return nil
	}
	assert.Equal(t, []any{mix(0, 0, 1, 2)}, mustCollect(t, s, reader))
}

func TestReaderFinishesThoughEachOutputIsLostAtOnce(t *testing.T) {
	maps := numbers("map", 5)
	s := dag.NewScheduler(1)
	s.Observe = func(dag.Attempt) error {
		for _, i := range maps.Kept() {
			maps.Lose(i)
		}
		return nil
	}
	assert.Equal(t, []any{mix(0, 0, 1, 2, 3, 4)}, mustCollect(t, s, shuffle("reduce", 1, maps)))
}

func TestRetriesDoNotMultiplyDownTheLineage(t *testing.T) {
	tries := 0
	flaky := persisted(source("flaky", 1, func(*dag.Task, int) (any, error) {
		tries++
		return nil, dag.Transient(errBad)
	}))
	a, b := persisted(plusOne("a", flaky)), persisted(plusOne("b", flaky))
	_, err := collect(t.Context(), dag.NewScheduler(2), dag.Union("both", a, b))
	require.EqualError(t, err, "bad (tried 4 times)")
	assert.Equal(t, dag.MaxAttempts, tries)
}

func TestPartitionsSeesNoLostOutput(t *testing.T) {
	maps := numbers("map", 3)
	r := numbers("sized", 0)
	r.Wide = []*dag.RDD{maps}
	r.Partitions = func(j *dag.Job) (int, error) {
		maps.Lose(2)
		return j.Outputs(maps)[2].(int), nil
	}
	n, err := dag.NewScheduler(1).Plan(t.Context(), r)
	require.NoError(t, err)
	assert.Equal(t, 2, n)
}

func TestPersistComputesOnlyWhatIsRead(t *testing.T) {
	s, cache := dag.NewScheduler(1), persisted(numbers("cache", 100))
	ran := record(s)
	third := source("third", 1, func(t *dag.Task, _ int) (any, error) { return t.Get(cache, 3) })
	third.Narrow = []*dag.RDD{cache}
	assert.Equal(t, []any{3}, mustCollect(t, s, third))
	assert.Equal(t, []string{"cache3", "third0"}, ran())

	cache.Unpersist()
	assert.Equal(t, []any{3}, mustCollect(t, s, third))
	assert.Empty(t, cache.Kept())
}

func TestLoopKeepsOnlyItsLastShuffle(t *testing.T) {
	s := dag.NewScheduler(2)
	ran := record(s)
	rounds := []*dag.RDD{numbers("map", 2)}
	for i := range 20 {
		reduce := shuffle("reduce", 2, rounds[i])
		mustCollect(t, s, plusOne("action", reduce))
		require.ElementsMatch(t, []string{"map0", "map1", "action0", "action1"}, ran())
		for j, round := range rounds {
			require.Equal(t, j == i, len(round.Kept()) > 0)
		}
		rounds = append(rounds, plusOne("map", reduce))
	}
}

func TestShuffleThatIsWantedAgainStays(t *testing.T) {
	s, maps := dag.NewScheduler(2), numbers("map", 1)
	ran := record(s)
	reduce := shuffle("reduce", 1, maps)
	for _, want := range [][]string{{"map0", "side0", "end0"}, {"map0", "side0", "end0"}, {"side0", "end0"}} {
		mustCollect(t, s, shuffle("end", 1, plusOne("side", reduce)))
		assert.Equal(t, want, ran())
	}
}

func TestRecoveryThroughTenThousandRounds(t *testing.T) {
	s, r := dag.NewScheduler(2), numbers("start", 1)
	for range 10_000 {
		r = shuffle("round", 1, r)
	}
	want := mustCollect(t, s, persisted(r))
	require.True(t, r.Lose(0))
	assert.Equal(t, want, mustCollect(t, s, r))
	assert.Equal(t, 10_000, r.Depth())
	assert.Empty(t, r.Wide[0].Kept(), "what recovery needed is freed again")
}

func TestCheckpointsKeepALoopInConstantMemory(t *testing.T) {
	s, r := dag.NewScheduler(2), numbers("start", 2)
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc + stats.StackInuse)
	}
	first, want := weak.Make(r), []any{0, 1}
	var early int64
	for round := 1; round <= 10_000; round++ {
		r, want = shuffle("round", 2, r), []any{mix(0, want...), mix(1, want...)}
		require.Equal(t, want, mustCollect(t, s, r))
		if r.Depth() == 50 {
			var err error
			r, err = s.Checkpoint(t.Context(), r)
			require.NoError(t, err)
			require.Zero(t, r.Depth())
		}
		if round == 100 {
			early = inUse()
		}
	}
	assert.Less(t, inUse()-early, int64(512<<10)) // 52 bytes a round
	assert.Nil(t, first.Value())
	assert.Equal(t, want, mustCollect(t, s, r))
}

func TestPanicNamesTheUsersLineAndThePartition(t *testing.T) {
	_, file, line, _ := runtime.Caller(0)
	r := source("words", 4, func(_ *dag.Task, i int) (any, error) { return []int{0, 1}[i], nil })
	_, err := collect(t.Context(), dag.NewScheduler(4), dag.Stored(r))
	assert.EqualError(t, err, fmt.Sprintf(
		"%s:%d: panic in words, partition 2: runtime error: index out of range [2] with length 2", file, line+1))

	_, err = collect(t.Context(), dag.NewScheduler(1), &dag.RDD{Name: "empty"})
	assert.ErrorContains(t, err, "internal error in empty: ", "the caller's line is not to blame")
}

func TestAbortFailsWithExactlyItsError(t *testing.T) {
	cleaned := false
	_, err := collect(t.Context(), dag.NewScheduler(1), source("r", 1, func(t *dag.Task, _ int) (any, error) {
		t.Defer(func() { cleaned = true })
		dag.Abort(nil)
		dag.Abort(errBad)
		return 0, nil
	}))
	assert.Same(t, errBad, err)
	assert.True(t, cleaned)
}

func BenchmarkSmallJob(b *testing.B) {
	s := dag.NewScheduler(0)
	b.ReportAllocs()
	for b.Loop() {
		mustCollect(b, s, shuffle("reduce", 4, plusOne("map", numbers("source", 4))))
	}
}
