package exec

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/window"
)

// The tests sort by key, in two parts: its third as a text that is NULL for 0, and the rest.
func thirdOf(r row) int64 { return r.key / 3 }

var splitKey = []SortKey[row]{
	{Text: func(r *row) (string, bool) { return strconv.FormatInt(1e9-thirdOf(*r), 16), thirdOf(*r) == 0 }, Desc: true, NullsFirst: true},
	{Word: func(r *row) (int64, bool) { return r.key % 3, false }},
}

func pileRowsWith(t *Task, p *Piler[row]) {
	for _, chunk := range inputOf(t) {
		p.Rows = append(p.Rows, chunk...)
		p.Flush()
	}
}

func sorted(rows []row, order Order[row]) func(*Run) Rows[row] {
	return func(*Run) Rows[row] {
		var s Sorted[row]
		s = NewSorted(order, NewStage("sort", sourceOf(rows), func(t *Task) {
			switch {
			case order.Per > 0:
				pileRowsWith(t, s.Piler(t))
			case order.Limit == NoLimit:
				copyRows(t)
			default:
				top := s.Top(t)
				for _, chunk := range inputOf(t) {
					top.Rows = append(top.Rows, slices.DeleteFunc(slices.Clone(chunk), func(r row) bool { return order.Rank(&r) > top.Cutoff })...)
					if !top.Flush() {
						return
					}
				}
			}
		}))
		return s.Rows
	}
}

// keyOrder has ranks that tie for different keys.
func keyOrder(limit, offset int64) Order[row] {
	return Order[row]{Keys: splitKey, Rank: func(r *row) int64 { return r.key / 4 }, Limit: limit, Offset: offset}
}

func TestSortAcrossRangesIsStable(t *testing.T) {
	for _, keys := range []int64{2, 1 << 20} {
		rows := randomRows(4*lotRows+1, keys)
		want := slices.SortedStableFunc(slices.Values(rows), byKey)
		require.True(t, slices.Equal(want, result(t, sorted(rows, keyOrder(NoLimit, 0)))))
		require.True(t, slices.Equal(want[50_000:][:40_000], result(t, sorted(rows, keyOrder(40_000, 50_000)))))
		require.Empty(t, result(t, sorted(rows, keyOrder(NoLimit, 1e6))))
	}
}

func TestSortsAndWindowsSpill(t *testing.T) {
	defer func(before int) { lotRows = before }(lotRows)
	lotRows = 64
	rows := slices.Concat(randomRows(40_000, 3), randomRows(30_000, 1<<20))
	for i := range rows {
		rows[i].x = float64(i)
	}
	spilled := func(plan func(*Run) Rows[row]) []row {
		run := Cramped(t, dag.NewScheduler(2))
		got, err := collect(run, plan)
		require.NoError(t, err)
		require.Greater(t, run.Memory.Written(), int64(2*16*len(rows)), "lots are too large, and are cut again")
		return got
	}
	want := slices.SortedStableFunc(slices.Values(rows), byKey)
	require.True(t, slices.Equal(want[999:], spilled(sorted(rows, keyOrder(NoLimit, 999)))))
	want, got := result(t, numbered(rows)), spilled(numbered(rows))
	slices.SortStableFunc(want, byKey)
	slices.SortStableFunc(got, byKey)
	require.True(t, slices.Equal(want, got))
}

func TestLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := randomRows(rapid.SampledFrom([]int{0, 7, 300, 18_000}).Draw(t, "n"), rapid.SampledFrom([]int64{1, 9, 5000}).Draw(t, "keys"))
		amounts := rapid.SampledFrom([]int64{0, 1, 10, 3000, NoLimit})
		order := keyOrder(amounts.Draw(t, "limit"), amounts.Draw(t, "offset"))
		ordered, groupOf := slices.SortedStableFunc(slices.Values(rows), byKey), func(row) int64 { return 0 }
		switch rapid.SampledFrom([]string{"sorted", "unsorted", "grouped"}).Draw(t, "kind") {
		case "unsorted":
			ordered, order.Keys = rows, nil
		case "grouped":
			groupOf, order.Per, order.WithTies = thirdOf, 1, rapid.Bool().Draw(t, "ties")
		}
		var want []row
		places := map[int64]int64{}
		for _, r := range ordered {
			place := places[groupOf(r)] - order.Offset
			if 0 <= place && place < order.Limit || order.WithTies && len(want) > 0 && want[len(want)-1].key == r.key {
				want = append(want, r)
			}
			places[groupOf(r)]++
		}
		got := result(t, sorted(rows, order))
		slices.SortStableFunc(got, func(a, b row) int { return cmp.Compare(groupOf(a), groupOf(b)) })
		require.True(t, slices.Equal(want, got))
	})
}

// numbered gives each row its rank, and the sum of x over the 100 rows up to it.
func numbered(rows []row) func(*Run) Rows[row] {
	return func(*Run) Rows[row] {
		var x Windows[row]
		x = NewWindows(Order[row]{Keys: splitKey, Per: 1, Limit: NoLimit}, NewStage("pile", sourceOf(rows), func(t *Task) { pileRowsWith(t, x.Piler(t)) }))
		return NewRows[row](NewStage("number", x.Read(true), func(t *Task) {
			out := NewWriter[row](t)
			rows, c := x.Cursor(t)
			sums := window.NewFolder(c, window.Fold[float64]{
				Add: func(sum *float64, from, to int) {
					for _, r := range rows[from:to] {
						*sum += r.x
					}
				},
				Merge: func(sum, later *float64) { *sum += *later },
			})
			for c.NextBatch() {
				for c.Next() {
					out.Rows = append(out.Rows, row{rows[c.Row].key<<32 | c.Rank(), *sums.Over(window.Between(c.RowAt(-99), c.Row+1))})
				}
				out.Flush()
			}
		}))
	}
}

func TestWindowsOverAHugePartitionAndManySmallOnes(t *testing.T) {
	rows := slices.Concat(randomRows(2*sliceRows+10, 3), randomRows(40_000, 900))
	for i := range rows {
		rows[i].x = float64(i%1000) / 10
	}
	got := result(t, numbered(rows))
	for seed := range uint64(2) {
		s := dag.NewScheduler(3)
		faults.Inject(s, seed)
		again, err := collect((&Engine{Scheduler: s}).NewRun(context.Background()), numbered(rows))
		require.NoError(t, err)
		require.True(t, slices.Equal(got, again))
	}
	slices.SortStableFunc(got, byKey)
	slices.SortStableFunc(rows, byKey)
	require.Len(t, got, len(rows))
	start, peers, sum := 0, 0, 0.0
	for i, r := range rows {
		if thirdOf(r) != thirdOf(rows[start]) {
			start, sum = i, 0
		}
		if r.key != rows[peers].key {
			peers = i
		}
		if sum += r.x; i-start >= 100 {
			sum -= rows[i-100].x
		}
		if want := r.key<<32 | int64(peers-start+1); got[i].key != want || max(got[i].x-sum, sum-got[i].x) > 1e-6 {
			t.Fatalf("row %d is %v, not %v", i, got[i], row{want, sum})
		}
	}
}
