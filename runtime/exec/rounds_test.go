package exec

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
)

// reached follows links from node 1, each of which leads from key to x. It counts how
// often a partition of the links is read.
func reached(links []row, direct bool, reads *atomic.Int32) func(*Run) Rows[row] {
	return func(run *Run) Rows[row] {
		byKey := func(r *row) (int64, bool) { return r.key, true }
		join := NewJoin(JoinKeys[row]{Key: byKey}, NewStage("links", sourceOf(links), func(t *Task) { reads.Add(1); copyRows(t) }))
		follow := func(t *Task) {
			table, out := join.Table(t), NewWriter[row](t)
			for _, chunk := range inputOf(t) {
				for _, node := range chunk {
					for at := table.First(node.key); at != 0; at = table.Next(at) {
						out.Rows = append(out.Rows, row{key: int64(Indexed[row](table)[at].x)})
					}
				}
				out.Flush()
			}
		}
		r := Recursion[row]{
			Round:      func(_ *Run, newest Source) []Stage { return []Stage{NewStage("follow", newest, follow, join)} },
			Invariants: []Dependency{join},
			Distinct:   []SortKey[row]{{Word: func(r *row) (int64, bool) { return r.key, r.key == 0 }}},
			Enough:     NoLimit,
		}
		if direct {
			r.Direct = []func(*Task){follow}
		}
		return NewRounds(run, r, NewStage("start", sourceOf([]row{{key: 1}, {key: 1}}), copyRows))
	}
}

func TestRoundsBuildTheirTableOnceAndSurviveFaults(t *testing.T) {
	const nodes = 30_011
	var links []row
	for node := range int64(nodes) {
		for k := range int64(3) {
			links = append(links, row{node, float64((3*node + k) % nodes)})
		}
	}
	var reads atomic.Int32
	want, err := collect((&Engine{Scheduler: dag.NewScheduler(2)}).NewRun(context.Background()), reached(links, false, &reads))
	require.NoError(t, err)
	require.Equal(t, nodes, len(want))
	require.Equal(t, nodes, len(slices.Compact(slices.SortedFunc(slices.Values(want), byKey))))
	require.EqualValues(t, partitions, reads.Load())
	for seed := range uint64(8) {
		s := dag.NewScheduler(1 + int(seed)%3)
		faults.Inject(s, seed)
		got, err := collect((&Engine{Scheduler: s}).NewRun(context.Background()), reached(links, seed%2 == 0, &reads))
		require.NoError(t, err)
		require.True(t, slices.Equal(want, got), "seed %d", seed)
	}
}
