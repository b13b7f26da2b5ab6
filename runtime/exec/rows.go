package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// The rows of a partition are a [][]R, so that a task never moves what it has
// written. This is the usual length of a chunk.
const chunkRows = 8 * column.Window

// Rows is an exchange whose partitions are read as they are.
type Rows[R any] struct{ rdd *dag.RDD }

// NewRows returns what the stages write, each with a Writer.
func NewRows[R any](stages ...Stage) Rows[R] { return Rows[R]{written(stages)} }

// Read is the source for the one stage that reads the rows, in the same tasks.
func (r Rows[R]) Read() Source { return Source{rdd: r.rdd} }

// Share is the source for each of several stages that read the rows.
func (r Rows[R]) Share() Source { return Source{rdd: dag.Stored(r.rdd)} }

// Each plans a query and streams its result. It converts partitions on all workers
// and yields them in order, until yield returns false. What convert returns must
// not hold the rows' strings beyond the run.
func Each[R, T any](run *Run, plan func(*Run) Rows[R], convert func([][]R) T, yield func(T) bool) (err error) {
	defer catch(&err) // of a plan that evaluates parameters
	rows := plan(run).rdd
	converted := dag.Map(rows.Name, rows, func(_ *dag.Task, partition any) (_ any, err error) {
		defer catch(&err)
		return convert(partition.([][]R)), nil
	})
	return run.Scheduler.Stream(run.ctx, converted, func(partition any) bool { return yield(partition.(T)) })
}

// A Writer collects the rows that a task writes. The stage appends to Rows, and
// calls Flush after each batch of its input.
type Writer[R any] struct {
	Rows   []R
	chunks [][]R
	task   *Task
}

// NewWriter returns the task's writer.
func NewWriter[R any](t *Task) *Writer[R] {
	w := &Writer[R]{task: t}
	if t.memory != nil {
		w.Rows = mem.MakeIn[R](t.memory, 2*column.Window)[:0]
	}
	t.output = func() any { return append(w.chunks, w.Rows) }
	return w
}

// Flush starts a new chunk if another batch might not fit this one.
func (w *Writer[R]) Flush() {
	w.task.Poll()
	if n := len(w.Rows); n >= column.Window/2 && cap(w.Rows)-n < column.Window {
		w.chunks = append(w.chunks, w.Rows)
		w.Rows = mem.MakeIn[R](w.task.memory, min(4*n, chunkRows))[:0]
	}
}

// chunksOf returns the chunks of some partitions, and the number of their rows.
func chunksOf[R any](partitions ...any) (chunks [][]R, rows int) {
	for _, partition := range partitions {
		for _, chunk := range partition.([][]R) {
			chunks, rows = append(chunks, chunk), rows+len(chunk)
		}
	}
	return chunks, rows
}

// flatten returns the rows of some partitions in one slice.
func flatten[R any](partitions ...any) []R {
	chunks, n := chunksOf[R](partitions...)
	rows := mem.Make[R](n)[:0]
	for _, chunk := range chunks {
		rows = append(rows, chunk...)
	}
	return rows
}

// split cuts rows into chunks, so that their reader flushes as often as a scan does.
func split[R any](rows []R) (chunks [][]R) {
	for ; len(rows) > column.Window; rows = rows[column.Window:] {
		chunks = append(chunks, rows[:column.Window])
	}
	return append(chunks, rows)
}
