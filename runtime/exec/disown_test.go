package exec

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn/gather"
	"github.com/rddc/rddc/runtime/fn/sketch"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/wire"
)

type sketched struct {
	key      int64
	distinct sketch.Distinct
	values   gather.Words
}

func mergeSketched(groups, partials []sketched, moves []hash.Move) []hash.Move {
	for _, m := range moves {
		groups[m.To].distinct.Merge(&partials[m.From].distinct)
		groups[m.To].values.Merge(&partials[m.From].values)
	}
	return nil
}

// The merge borrows the table of the task before it, so each group comes back to its old place.
func TestAMergeChangesNoKeptGroup(t *testing.T) {
	const keys, each = 4, 3
	var groups *Groups
	stage := NewStage("sketch", Source{rdd: given("two", make([]any, 2))}, func(t *Task) {
		a := groups.Open(t)
		for i := range keys * each {
			row, value := &Pending[sketched](a)[1+i], int64(t.partition*100+i)
			row.key = int64(i % keys)
			row.distinct.Add(value)
			row.values.Add(value)
		}
		a.Close(keys * each)
	})
	var kept []array
	var before []byte
	encoded := func() (data []byte) {
		for _, rows := range kept {
			data = wire.Append(data, rows.load().memory(), nil)
		}
		return data
	}
	compute := stage.rdd.Compute
	stage.rdd.Compute = func(t *dag.Task, partition int) (any, error) {
		output, err := compute(t, partition)
		kept = append(kept, allPartials([]any{output})...)
		before = encoded()
		return output, err
	}
	groups = NewGroups(Grouping[sketched]{Merge: mergeSketched, Lead: func(rows []sketched, keys []int64) {
		for i := range rows {
			keys[i] = rows[i].key
		}
	}}, stage)
	var counts []int64
	counted := dag.Map("count", groups.Read().rdd, func(_ *dag.Task, merged any) (any, error) {
		for _, chunk := range chunksOf(merged) {
			for _, group := range rowsOf[sketched](chunk) {
				counts = append(counts, group.distinct.Result())
			}
		}
		return nil, nil
	})
	require.NoError(t, dag.NewScheduler(1).Stream(context.Background(), counted, func(any) bool { return true }))
	require.Equal(t, slices.Repeat([]int64{2 * each}, keys), counts)
	require.Equal(t, before, encoded())
}
