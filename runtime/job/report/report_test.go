package report

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/watch"
)

func TestTasksThatStandOut(t *testing.T) {
	tasks := []watch.Task{
		{Partition: 0, Number: 1, End: 10}, {Partition: 1, Number: 1, End: 11}, {Partition: 2, Number: 1, End: 90},
		{Partition: 3, Number: 1, End: 9, Error: "lost"}, {Partition: 3, Number: 2, End: 9},
		{Partition: 4, Number: 1, End: 12, Cancelled: true}, {Partition: 4, Number: 2, End: 12, Second: true},
		{Partition: 0, Number: 1, End: 10, Recomputed: true}, {Partition: 5, Number: 1, End: 3, Cancelled: true}, {Partition: 6, Number: 1},
	}
	assert.Equal(t, []kind{ordinary, ordinary, straggler, failed, retry, straggler, retry, recomputed, cancelled, running}, classify(tasks, 100))
}

func TestStagesLieAboveTheirReaders(t *testing.T) {
	g := newGraph([]*watch.Stage{{Name: "a", Inputs: []string{"d"}}, {Name: "b"}, {Name: "c", Inputs: []string{"a"}}, {Name: "d", Inputs: []string{"b", "c"}}})
	var layers []int
	for _, n := range g.Nodes {
		layers = append(layers, n.Y/(nodeHeight+nodeGapY))
	}
	assert.Equal(t, []int{0, 1, 1, 2}, layers)
	assert.Len(t, g.Edges, 3)
	assert.NotEqual(t, g.Nodes[1].X, g.Nodes[2].X)
}

func TestAllTextStaysText(t *testing.T) {
	const x = `"'></title><script>`
	phase := watch.Phase{
		Stages: []*watch.Stage{{Name: x, Fused: []string{"scan " + x}}}, Scans: []*watch.Scan{{Table: x}}, Decisions: []string{x},
		Tasks: []watch.Task{{Stage: x, Error: x, End: time.Second}},
	}
	plan := watch.Plan{SQL: x, Loops: []watch.Loop{{Name: x, Heading: x, Go: x, Steps: []watch.Step{{Text: x}}}}}
	query := &watch.Query{Name: x, Origin: x, Phase: phase, Plan: plan}
	var m markup
	m.page(&watch.Record{Error: x, Open: phase, Queries: []*watch.Query{query, query}, Elapsed: time.Second})
	page := m.Bytes()
	assert.NotContains(t, string(page), "<script")
	assert.NotContains(t, string(page), "%!")
	assert.Greater(t, strings.Count(string(page), "&lt;script&gt;"), 30)
}
