package exec

import (
	"cmp"
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// The stages in these tests are written as the generator would write them.

type row struct {
	key int64
	x   float64
}

func randomRows(n int, keys int64) []row {
	random := rand.New(rand.NewPCG(uint64(n), uint64(keys)))
	rows := make([]row, n)
	for i := range rows {
		rows[i] = row{random.Int64N(keys), random.NormFloat64() * float64(int64(1)<<random.IntN(50))}
	}
	return rows
}

const partitions = 5

func partitionOf(rows []row, i int) []row {
	return rows[i*len(rows)/partitions : (i+1)*len(rows)/partitions]
}

func sourceOf(rows []row) Source {
	return Source{rdd: &dag.RDD{
		Partitions: func(*dag.Job) (int, error) { return partitions, nil },
		Compute:    func(_ *dag.Task, i int) (any, error) { return chunkList{arrayOf(partitionOf(rows, i))}, nil },
	}}
}

func inputOf(t *Task) (windows [][]row) {
	for in := NewReader[row](t); in.Next(); {
		windows = append(windows, slices.Clone(in.Rows))
	}
	return windows
}

func copyRows(t *Task) {
	w := NewWriter[row](t)
	for _, chunk := range inputOf(t) {
		w.Rows = append(w.Rows, chunk...)
		w.Flush()
	}
}

func collect(run *Run, plan func(*Run) Rows[row]) (rows []row, err error) {
	err = Each(run, plan, func(chunks [][]row) []row { return slices.Concat(chunks...) }, func(more []row) bool {
		rows = append(rows, more...)
		return true
	})
	return rows, err
}

// result runs a plan on one worker, and again on several with every task done twice.
// Both must give the same rows, to the last bit.
func result(t require.TestingT, plan func(*Run) Rows[row]) []row {
	rows, err := collect((&Engine{Scheduler: dag.NewScheduler(1)}).NewRun(context.Background()), plan)
	require.NoError(t, err)
	unreliable := dag.NewScheduler(4)
	unreliable.Observe = func(a dag.Attempt) error {
		if a.Number == 1 {
			return dag.Transient(assert.AnError)
		}
		return nil
	}
	again, err := collect((&Engine{Scheduler: unreliable}).NewRun(context.Background()), plan)
	require.NoError(t, err)
	require.True(t, slices.Equal(rows, again), "the result depends on workers or retries")
	return rows
}

func byKey(a, b row) int { return cmp.Compare(a.key, b.key) }

func TestTotalMergesInOrder(t *testing.T) {
	rows, want := randomRows(5000, 1), 0.0
	for _, r := range slices.Concat(rows, rows) {
		want += r.x
	}
	assert.Equal(t, []row{{x: want}}, result(t, func(*Run) Rows[row] {
		shared := NewRows[row](NewStage("shared", sourceOf(rows), copyRows))
		return NewTotal(func(into, r *row) { into.x += r.x }, NewStage("a", shared.Share(), copyRows), NewStage("b", shared.Share(), copyRows))
	}))
}

func TestJoinReadsBackByFlag(t *testing.T) {
	const nullKey = 0
	stored, probes := randomRows(readBackRows+100, 5000), randomRows(3000, 5000)
	probed := map[int64]bool{}
	for _, r := range probes {
		probed[r.key] = r.key != nullKey
	}
	byBoth := func(a, b row) int { return cmp.Or(byKey(a, b), cmp.Compare(a.x, b.x)) }
	for _, flagged := range []bool{true, false} {
		got := result(t, func(*Run) Rows[row] {
			keys := JoinKeys[row]{Key: func(r *row) (int64, bool) { return r.key, r.key != nullKey }}
			join := NewJoin(keys, NewStage("store", sourceOf(stored), copyRows))
			probe := NewStage("probe", sourceOf(probes), func(task *Task) {
				table := join.Table(task)
				assert.True(t, table.HasNull)
				for _, r := range slices.Concat(inputOf(task)...) {
					for at := table.First(r.key); at != 0 && table.Flag(at); {
						at = table.Next(at)
					}
				}
			}, join)
			return NewRows[row](NewStage("read", join.ReadBack(flagged, probe), copyRows))
		})
		want := slices.DeleteFunc(slices.Clone(stored), func(r row) bool { return probed[r.key] != flagged })
		slices.SortFunc(want, byBoth)
		slices.SortFunc(got, byBoth)
		require.True(t, slices.Equal(want, got))
	}
}
