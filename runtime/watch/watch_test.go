package watch

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
)

func TestRetriesAreRecordedButTheirRowsCountOnce(t *testing.T) {
	var log strings.Builder
	engine := &exec.Engine{Scheduler: dag.NewScheduler(2), Logger: slog.New(slog.NewTextHandler(&log, nil))}
	engine.Scheduler.Inject = func(a dag.Attempt) dag.Fault {
		if a.Number == 1 && a.Partition == 1 {
			return dag.FailLate
		}
		return dag.NoFault
	}
	Log(engine)
	r := NewRecorder(engine, Tasks)
	plan := func(*exec.Run) exec.Rows[int] {
		stage := func() exec.Stage {
			return exec.NewStage("stage1", exec.Once(), func(t *exec.Task) {
				count := t.Count("stage1", 1)
				defer count.End()
				count.Rows[0], count.Rows[1], exec.NewWriter[int](t).Rows = 1000, 1, []int{1}
			})
		}
		return exec.NewRows[int](stage(), stage())
	}
	end := r.Query(0, "Q", "q.sql:1")
	require.NoError(t, exec.Each(engine.NewRun(r.Counting(t.Context())), plan, func([][]int) int { return 0 }, func(int) bool { return true }))
	q := end(2)

	assert.Equal(t, []int64{2000, 2}, q.Pipeline("stage1").Rows)
	assert.Len(t, q.Tasks, 3)
	assert.Regexp(t, `level=WARN msg="task failed" stage=\S+ partition=1 attempt=1 .* error=".*injected`, log.String())
	q.Plan.Loops = []Loop{{Name: "stage1", Heading: "stage1:", Steps: []Step{{Text: "read", Count: Passed(0), Estimate: 1234.4, AtMost: true}}}}
	assert.Regexp(t, `(?s)stage1: 2 tasks, .*\n +2,000 +≤1,234  read\n.*2 rows in .* retried 1 task;`, strings.Join(q.Analysis(), "\n"))
}

func TestGraphAndRecomputedPartitions(t *testing.T) {
	engine := &exec.Engine{Scheduler: dag.NewScheduler(1)}
	r := NewRecorder(engine, Tasks)
	same := func(_ *dag.Task, partition any) (any, error) { return partition, nil }
	source := &dag.RDD{Name: "scan", Partitions: func(*dag.Job) (int, error) { return 3, nil }, Compute: func(*dag.Task, int) (any, error) { return 0, nil }}
	written := dag.Map("write", source, same)
	result := dag.Map("read", dag.Stored(written), same)
	end := r.Query(0, "", "")
	require.NoError(t, engine.Scheduler.Stream(t.Context(), result, func(any) bool { return true }))
	require.NoError(t, engine.Scheduler.Stream(t.Context(), result, func(any) bool { return true }))
	stages := end(0).Stages
	require.Len(t, stages, 2)
	assert.Equal(t, []string{"scan"}, stages[0].Fused)
	assert.Equal(t, []string{"write"}, stages[1].Inputs)
	assert.Equal(t, 3, stages[1].Recomputed)
}

func TestBarsLieBelowTheCursorAndAreErased(t *testing.T) {
	var screen strings.Builder
	p := &Progress{terminal: &screen, width: func() int { return 50 }, timer: time.NewTimer(time.Hour)}
	attempt := dag.Attempt{Name: "open \x1b[2Jt", Tasks: 2, Start: time.Now()}
	p.started(attempt)
	p.ended(attempt)
	p.started(attempt)
	p.tick()
	assert.Regexp(t, `^\ropen \?\[2Jt +█{5}░{6} +1/2 +[\d.]+s\x1b\[K\n\r\x1b\[J\x1b\[1A$`, screen.String())
	screen.Reset()
	_, _ = p.Around(&screen).Write([]byte("row"))
	p.Stop()
	p.tick()
	assert.Equal(t, "\r\x1b[Jrow", screen.String())
}

func TestSeconds(t *testing.T) {
	for seconds, want := range map[float64]string{0: "0s", 0.0001234: "123µs", 0.012345: "12.3ms", 1.2345: "1.23s", 4000.4: "1h6m40s"} {
		assert.Equal(t, want, Seconds(seconds))
	}
}
