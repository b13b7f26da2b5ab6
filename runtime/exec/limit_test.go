package exec

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/hash"
)

func copied(rows []row) func(*Run) Rows[row] {
	return func(*Run) Rows[row] { return NewRows[row](NewStage("copy", sourceOf(rows), copyRows)) }
}

func TestALargePartitionIsConvertedInParts(t *testing.T) {
	want, run := randomRows(100_000, 1000), Cramped(t, dag.NewScheduler(2))
	faults.Inject(run.Scheduler, 1)
	var got []row
	require.NoError(t, Each(run, copied(want), func(chunks [][]row) []row { return slices.Concat(chunks...) }, func(part []row) bool {
		assert.True(t, run.Memory.Fits(16*len(part)))
		got = append(got, part...)
		return len(got) < 70_000
	}))
	assert.InDelta(t, 71_000, len(got), 1000)
	assert.True(t, slices.Equal(want[:len(got)], got))
}

func TestPouredRowsAreNotKept(t *testing.T) {
	want, run := randomRows(1_500_000, 1000), Cramped(t, dag.NewScheduler(2))
	faults.Inject(run.Scheduler, 1)
	poured, err := Pour(run, copied(want))
	require.NoError(t, err)
	var got []row
	collected := dag.Map("collect", poured, func(_ *dag.Task, partition any) (any, error) {
		var rows []row
		for batch := range partition.(iter.Seq[[]row]) {
			rows = append(rows, batch...)
		}
		return rows, nil
	})
	require.NoError(t, run.Scheduler.Stream(run.Context(), collected, func(rows any) bool {
		got = append(got, rows.([]row)...)
		return true
	}))
	assert.True(t, slices.Equal(want, got))
	assert.Zero(t, run.Memory.Written())
}

func TestTheRowsOfARecursionSpill(t *testing.T) {
	for _, width := range []int{10, 2000} {
		const rounds = 50
		next := func(t *Task) {
			out := NewWriter[row](t)
			for _, r := range slices.Concat(inputOf(t)...) {
				if r.key < rounds*int64(width)-int64(width) {
					out.Rows = append(out.Rows, row{key: r.key + int64(width)})
				}
			}
		}
		want := make([]row, rounds*width)
		for i := range want {
			want[i].key = int64(i)
		}
		run := Cramped(t, dag.NewScheduler(2))
		got, err := collect(run, func(run *Run) Rows[row] {
			return NewRounds(run, Recursion[row]{Direct: []func(*Task){next}, Enough: NoLimit}, NewStage("start", sourceOf(want[:width]), copyRows))
		})
		require.NoError(t, err)
		assert.True(t, slices.Equal(want, got))
		assert.Equal(t, width > 10, run.Memory.Written() > 0)
	}
}

func TestTheGroupsOfABucketSpill(t *testing.T) {
	const keys = 40_000
	var rows, want []row
	for i := range int64(partitions * 2 * keys) {
		key := i/(2*keys)*keys + i*7919%keys
		if rows = append(rows, row{key, 1}); i < partitions*keys {
			want = append(want, row{i, 2})
		}
	}
	grouping := Grouping[row]{
		Lead: func(rows []row, keys []int64) {
			for i := range rows {
				keys[i] = rows[i].key
			}
		},
		Merge: func(groups, partials []row, moves []hash.Move) []hash.Move {
			for _, m := range moves {
				groups[m.To].x += partials[m.From].x
			}
			return nil
		},
	}
	run := Cramped(t, dag.NewScheduler(2))
	got, err := collect(run, func(*Run) Rows[row] {
		var groups *Groups
		source := sourceOf(rows)
		source.bucketed = func() bool { return true }
		stage := NewStage("count", source, func(task *Task) {
			a := groups.Open(task)
			for _, window := range inputOf(task) {
				a.take(arrayOf(window))
			}
			a.Close(0)
			assert.NotEmpty(t, a.out.piles)
		})
		groups = NewGroups(grouping, stage)
		groups.Within(stage)
		return NewRows[row](NewStage("copy", groups.Read(), copyRows))
	})
	require.NoError(t, err)
	assert.True(t, slices.Equal(want, slices.SortedFunc(slices.Values(got), byKey)))
}

func TestWideRowsAreSortedFewAtATime(t *testing.T) {
	type wide struct{ text string }
	filler, rows := strings.Repeat("x", 8000), make([]wide, 3000)
	for i := range rows {
		rows[i].text = fmt.Sprintf("%04d", i*7919%len(rows)) + filler
	}
	run, seen := Cramped(t, dag.NewScheduler(2)), 0
	write := NewStage("write", Once(), func(t *Task) {
		w := NewWriter[wide](t)
		for batch := range slices.Chunk(rows, 100) {
			w.Rows = append(w.Rows, batch...)
			w.Flush()
		}
	})
	order := Order[wide]{Keys: []SortKey[wide]{{Text: func(r *wide) (string, bool) { return r.text, false }}}, Limit: NoLimit}
	require.NoError(t, run.Scheduler.Stream(run.Context(), NewSorted(order, write).rdd, func(partition any) bool {
		sorted := []wide(nil)
		for _, chunk := range chunksOf(partition) {
			sorted = append(sorted, rowsOf[wide](chunk.load())...)
		}
		assert.Less(t, len(sorted), 2000)
		for _, r := range sorted {
			assert.Equal(t, fmt.Sprintf("%04d", seen), r.text[:4])
			seen++
		}
		return true
	}))
	assert.Len(t, rows, seen)
}
