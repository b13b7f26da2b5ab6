package exec

import (
	"math"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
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
	top := &Top[AnyRow]{Cutoff: math.MaxInt64, order: o, task: t}
	t.output = func() any {
		if len(o.keys) > 0 && int64(len(top.Rows))/2 > o.wanted {
			trimTop(top)
		}
		return chunkList{holding(o.empty, top.Rows)}
	}
	return top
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
