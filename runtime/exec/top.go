package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
)

// A Top collects the rows of a task that may be among the first of an Order. The
// stage appends to Rows those whose rank is at most Cutoff, and calls Flush after
// each batch of its input.
type Top[R any] struct {
	Rows   []R
	Cutoff int64

	order   *ordering
	task    *Task
	trimmed int // rows left by the last trim
}

// Top returns the task's collector.
func (s Sorted[R]) Top(t *Task) *Top[R] { return (*Top[R])(unsafe.Pointer(newTop(t, s.order))) }

func newTop(t *Task, o *ordering) *Top[AnyRow] {
	top := &Top[AnyRow]{Cutoff: o.cutoff, order: o, task: t}
	t.output = func() any {
		if len(o.keys) > 0 && int64(len(top.Rows))/2 > o.wanted {
			trimTop(top)
		}
		return chunkList{holding(o.empty, top.Rows)}
	}
	return top
}

// seeded returns what the stages write. Of a scan with a Top it first runs a few tasks, whose
// rows give the others a cutoff. If the table lies in the order, or in its reverse, as a log
// does, those then skip all their blocks.
func (o *ordering) seeded(stages []Stage) *dag.RDD {
	const leastTasks, mostWanted = 6, 1 << 14
	input := written(stages)
	if o.rank == nil || o.wanted == 0 || o.wanted > mostWanted || len(stages) > 1 || stages[0].scanner == nil {
		return input
	}
	return dag.Choose(input.Name, []*dag.RDD{input}, func(p *dag.Planner) *dag.RDD {
		tasks := p.Plan(input)
		if tasks < leastTasks {
			return input
		}
		sample, all := p.Sample(input, min(tasks/3, sampledTasks))
		w := o.take()
		defer o.release(w)
		if last := o.limited(w, o.chunks(sample...), o.wanted-1, o.wanted); last.len() > 0 {
			o.cutoff = o.rank(strideOf(last).at(0))
		}
		return all
	})
}

// Flush drops rows that cannot be among the first. It reports whether later rows
// still could be.
func (top *Top[R]) Flush() bool { return flushTop((*Top[AnyRow])(unsafe.Pointer(top))) }

func flushTop(top *Top[AnyRow]) bool {
	top.task.Poll()
	n, o := len(top.Rows), top.order
	if len(o.keys) == 0 {
		return int64(n) < o.wanted
	}
	if int64(n)/2 >= o.wanted && n >= 2*top.trimmed+column.Window/4 {
		trimTop(top)
	}
	if n = len(top.Rows); n >= 4*column.Window && cap(top.Rows)-n < column.Window { // append would not use huge pages
		larger := o.empty.make(2 * n)
		larger.put(0, holding(o.empty, top.Rows))
		top.Rows = rowsOf[AnyRow](larger)[:n]
	}
	return o.wanted > 0
}

func trimTop(top *Top[AnyRow]) {
	o := top.order
	w := o.take()
	defer o.release(w)
	rows := holding(o.empty, top.Rows)
	kept := o.limited(w, []array{rows}, 0, o.wanted)
	rows.put(0, kept)
	if top.trimmed, top.Rows = kept.len(), top.Rows[:kept.len()]; top.trimmed > 0 {
		top.Cutoff = o.rank(strideOf(rows).at(top.trimmed - 1))
	}
}
