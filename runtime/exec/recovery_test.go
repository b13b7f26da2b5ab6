package exec_test

import (
	"context"
	"iter"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/exec"
)

type pair struct {
	key int64
	x   float64
}

type plan = func(*exec.Run) exec.Rows[pair]

// pairs has four partitions of n rows, each one batch. Sums of x depend on their order.
func pairs(n int, keyOf func(i int64) int64) exec.Source {
	return table(4, n, func(i int64) pair { return pair{keyOf(i), 1 / float64(i+1)} })
}

func table(partitions, n int, row func(i int64) pair) exec.Source {
	return exec.FromRDD[pair](&dag.RDD{
		Name:       "pairs",
		Partitions: func(*dag.Job) (int, error) { return partitions, nil },
		Compute: func(_ *dag.Task, partition int) (any, error) {
			rows := make([]pair, n)
			for i := range rows {
				rows[i] = row(int64(partition*n + i))
			}
			return slices.Values([][]pair{nil, rows}), nil
		},
	})
}

func batches(t *exec.Task) iter.Seq[[]pair] { return exec.Batches[pair](t) }
func exchange(t *exec.Task) iter.Seq[[]pair] {
	return func(yield func([]pair) bool) {
		for in := exec.NewReader[pair](t); in.Next() && yield(in.Rows); {
		}
	}
}

func copying(input func(*exec.Task) iter.Seq[[]pair]) func(*exec.Task) {
	return func(t *exec.Task) {
		w := exec.NewWriter[pair](t)
		for batch := range input(t) {
			w.Rows = append(w.Rows, batch...)
			w.Flush()
		}
	}
}

// unmatched is an anti join that reads its table back: keys 0 to 39 that are odd.
func unmatched(*exec.Run) exec.Rows[pair] {
	keys := exec.JoinKeys[pair]{Key: func(p *pair) (int64, bool) { return p.key, true }}
	join := exec.NewJoin(keys, exec.NewStage("store", pairs(20, func(i int64) int64 { return i % 40 }), copying(batches)))
	probe := exec.NewStage("probe", pairs(5, func(i int64) int64 { return 2 * i }), func(t *exec.Task) {
		table := join.Table(t)
		for batch := range batches(t) {
			for _, p := range batch {
				for at := table.First(p.key); at != 0 && table.Flag(at); {
					at = table.Next(at)
				}
			}
		}
	}, join)
	return exec.NewRows[pair](exec.NewStage("read", join.ReadBack(false, probe), copying(exchange)))
}

func sums(from exec.Source) exec.Source { return summed(from, exchange, byLead) }

func ordered(order exec.Order[pair], of plan) plan {
	return func(run *exec.Run) exec.Rows[pair] {
		return exec.NewSorted(order, exec.NewStage("sort", of(run).Read(), copying(exchange))).Rows
	}
}

func descending(limit int64) exec.Order[pair] {
	return exec.Order[pair]{
		Keys:  []exec.SortKey[pair]{{Word: func(p *pair) (int64, bool) { return p.key, false }, Desc: true}},
		Limit: limit,
	}
}

func plain(n int) plan {
	return func(*exec.Run) exec.Rows[pair] {
		return exec.NewRows[pair](exec.NewStage("copy", pairs(n, func(i int64) int64 { return i * 7 % 11 }), copying(batches)))
	}
}

func lineage(t *testing.T, s *dag.Scheduler, p plan) *dag.RDD {
	return lineageIn(t, (&exec.Engine{Scheduler: s}).NewRun(t.Context()), p)
}

func lineageIn(t *testing.T, run *exec.Run, p plan) *dag.RDD {
	r, err := exec.Lineage(run, p)
	require.NoError(t, err)
	return dag.Map("collect", r, func(_ *dag.Task, partition any) (any, error) {
		var rows []pair
		for batch := range partition.(iter.Seq[[]pair]) {
			assert.True(t, 0 < len(batch) && len(batch) <= column.Window)
			rows = append(rows, batch...)
		}
		return rows, nil
	})
}

func read(t *testing.T, s *dag.Scheduler, r *dag.RDD) []pair { return readIn(t.Context(), t, s, r) }

func readIn(ctx context.Context, t *testing.T, s *dag.Scheduler, r *dag.RDD) (rows []pair) {
	assert.NoError(t, s.Stream(ctx, r, func(partition any) bool {
		rows = append(rows, partition.([]pair)...)
		return true
	}))
	return rows
}

func TestFlagsSurviveTheLossOfTheirTable(t *testing.T) {
	s := dag.NewScheduler(1)
	var table *dag.RDD
	builds := 0
	s.Observe = func(a dag.Attempt) error {
		switch a.Name {
		case "index store":
			table, builds = a.RDD, builds+1
		case "probe":
			assert.True(t, table.Lose(0))
		}
		return nil
	}
	rows := read(t, s, lineage(t, s, unmatched))
	assert.Len(t, rows, 40)
	assert.False(t, slices.ContainsFunc(rows, func(p pair) bool { return p.key%2 == 0 }))
	assert.Equal(t, 5, builds)
}

func TestExchangesGiveOneAnswerToManyJobsUnderFaults(t *testing.T) {
	grouped := func(run *exec.Run) exec.Rows[pair] {
		return exec.NewRows[pair](exec.NewStage("groups", sums(plain(50)(run).Read()), copying(exchange)))
	}
	for name, c := range map[string]struct {
		plan        plan
		rows, seeds int
	}{
		"join":   {unmatched, 40, 200},
		"groups": {grouped, 11, 200},
		"top":    {ordered(descending(5), grouped), 5, 200},
		"limit":  {ordered(exec.Order[pair]{Limit: 30, Offset: 15}, plain(20)), 30, 200},
		"ranges": {ordered(descending(exec.NoLimit), plain(1<<16+1)), 1<<18 + 4, 4},
		"total": {func(run *exec.Run) exec.Rows[pair] {
			shared := unmatched(run)
			return exec.NewTotal(func(into, p *pair) { into.x += p.x },
				exec.NewStage("all", shared.Share(), copying(exchange)), exec.NewStage("sums", sums(shared.Share()), copying(exchange)))
		}, 1, 200},
	} {
		t.Run(name, func(t *testing.T) {
			sound := dag.NewScheduler(1)
			want, injected := read(t, sound, lineage(t, sound, c.plan)), 0
			require.Equal(t, c.rows, len(want))
			for seed := range c.seeds {
				s := dag.NewScheduler([]int{1, 2, 7}[seed%3])
				log := faults.Inject(s, uint64(seed))
				result := lineage(t, s, c.plan)
				check := func() { assert.True(t, slices.Equal(want, read(t, s, result)), "seed %d", seed) }
				var jobs sync.WaitGroup
				jobs.Go(check)
				jobs.Go(check)
				jobs.Wait()
				check()
				injected += log.Injected()
			}
			assert.Greater(t, injected, c.seeds)
		})
	}
}

func TestLimitForgetsTheRowsOfAFailedJob(t *testing.T) {
	s, limited := dag.NewScheduler(1), ordered(exec.Order[pair]{Limit: 50}, plain(20))
	want := read(t, s, lineage(t, s, limited))

	result := lineage(t, s, limited)
	s.Observe = func(a dag.Attempt) error {
		if a.Partition == 2 {
			return assert.AnError
		}
		return nil
	}
	_, err := s.Plan(t.Context(), result)
	require.ErrorIs(t, err, assert.AnError)
	s.Observe = nil
	assert.Equal(t, want, read(t, s, result))
}

func TestLineageReportsAPlanThatFails(t *testing.T) {
	run := (&exec.Engine{Scheduler: dag.NewScheduler(1)}).NewRun(t.Context())
	_, err := exec.Lineage(run, ordered(descending(-1), plain(1)))
	assert.EqualError(t, err, "LIMIT and OFFSET must not be negative")
}
