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
	"pgregory.net/rapid"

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
		Compute:    func(_ *dag.Task, i int) (any, error) { return split(partitionOf(rows, i)), nil },
	}}
}

func copyRows(t *Task) {
	w := NewWriter[row](t)
	for _, chunk := range Input[row](t) {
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

func sorted(rows []row, order Order[row]) func(*Run) Rows[row] {
	return func(*Run) Rows[row] {
		var s Sorted[row]
		s = NewSorted(order, NewStage("sort", sourceOf(rows), func(t *Task) {
			if order.Limit == NoLimit && order.Offset == 0 {
				copyRows(t)
				return
			}
			top := s.Top(t)
			for _, chunk := range Input[row](t) {
				for _, r := range chunk {
					if order.Rank == nil || order.Rank(&r) <= top.Cutoff {
						top.Rows = append(top.Rows, r)
					}
				}
				if !top.Flush() {
					return
				}
			}
		}))
		return s.Rows
	}
}

// keyOrder has ranks that tie for different keys.
func keyOrder(limit, offset int64) Order[row] {
	return Order[row]{
		Compare: func(a, b *row) int { return byKey(*a, *b) }, Rank: func(r *row) int64 { return r.key / 4 },
		Limit: limit, Offset: offset,
	}
}

func TestSortAcrossRangesIsStable(t *testing.T) {
	for _, keys := range []int64{2, 1 << 20} {
		rows := randomRows(2*rangeRows+1, keys)
		require.True(t, slices.Equal(slices.SortedStableFunc(slices.Values(rows), byKey), result(t, sorted(rows, keyOrder(NoLimit, 0)))))
	}
}

func TestLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := randomRows(rapid.SampledFrom([]int{0, 7, 12_000}).Draw(t, "n"), rapid.SampledFrom([]int64{1, 9, 5000}).Draw(t, "keys"))
		amounts := rapid.SampledFrom([]int64{0, 1, 10, 3000, NoLimit})
		order := keyOrder(amounts.Draw(t, "limit"), amounts.Draw(t, "offset"))
		ordered, groupOf := slices.SortedStableFunc(slices.Values(rows), byKey), func(row) int64 { return 0 }
		switch rapid.SampledFrom([]string{"sorted", "unsorted", "grouped"}).Draw(t, "kind") {
		case "unsorted":
			ordered, order.Compare, order.Rank = rows, nil, nil
		case "grouped":
			groupOf = func(r row) int64 { return r.key / 3 }
			order.SameGroup = func(a, b *row) bool { return groupOf(*a) == groupOf(*b) }
		}
		var want []row
		places := map[int64]int64{}
		for _, r := range ordered {
			if place := places[groupOf(r)] - order.Offset; 0 <= place && place < order.Limit {
				want = append(want, r)
			}
			places[groupOf(r)]++
		}
		require.True(t, slices.Equal(want, result(t, sorted(rows, order))))
	})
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
				for _, r := range slices.Concat(Input[row](task)...) {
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
