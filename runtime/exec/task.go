package exec

import (
	"context"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// A Task is what a generated stage is given: its input, and a place for its output.
type Task struct {
	attempt   *dag.Task
	stage     *dag.RDD
	partition int
	done      <-chan struct{}
	input     any
	output    func() any // set by a sink other than the writer; called only if the stage ends well
	writer    Writer[AnyRow]
	memory    *mem.Arena  // for the output, if that ends with the attempt
	drain     func(array) // unless nil, takes the batches of a Writer
	texts     mem.Texts   // Made counts from when it was last heavy
}

var idleTasks = sync.Pool{New: func() any { return new(Task) }}

func (t *Task) retire() {
	*t = Task{}
	idleTasks.Put(t)
}

// written returns the partition of a stage that has ended well.
func (t *Task) written() any {
	switch w := &t.writer; {
	case t.output != nil:
		return t.output()
	case w.out.chunks == nil && w.out.task != nil:
		return onlyChunk(w.out.empty, w.Rows)
	case w.out.task != nil:
		return append(w.out.chunks, holding(w.out.empty, w.Rows))
	}
	return nil
}

// Scan returns the input of a stage whose source is a table.
func (t *Task) Scan() *column.Cursor { return t.input.(*column.Cursor) }

// Poll ends the task if its result is no longer wanted.
func (t *Task) Poll() {
	select {
	case <-t.done:
		dag.Abort(context.Cause(t.attempt.Context()))
	default:
	}
}

// Keep returns a copy of s that outlives the batch that s came from.
func (t *Task) Keep(s string) string { return t.texts.Keep(s) }

// A task may hold about this much of its output before the memory limit knows of it.
const uncountedBytes = 4 << 20

// heavy reports, once for each time, that the task has kept that much text.
func (t *Task) heavy() bool {
	heavy := t.texts.Made > uncountedBytes
	if heavy {
		t.texts.Made = 0
	}
	return heavy
}

// KeepKey is Keep for a group's key, of which only a short one lies in the batch.
func (t *Task) KeepKey(k *key.Text) string {
	if long := k.Long(); long != "" {
		return long
	}
	return t.Keep(k.String())
}

// KeepLong is Keep for a key.Text, which itself holds a short string.
func (t *Task) KeepLong(s string) string {
	if len(s) <= key.MaxInline {
		return s
	}
	return t.Keep(s)
}
