package rdd

import (
	"context"
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A Task is one attempt at one partition of one dataset.
type Task struct {
	_         deepcopy.Shared
	attempt   *dag.Task
	ctx       context.Context
	done      <-chan struct{}
	partition int

	dependencies []*dependency // those that a Definition may read

	unwound atomic.Bool // a panic has cut its input or its output short

	mu       sync.Mutex
	counters []*Counter // the task's own views
}

func newTask(attempt *dag.Task, partition int) *Task {
	ctx := attempt.Context()
	return &Task{attempt: attempt, ctx: ctx, done: ctx.Done(), partition: partition}
}

// Partition returns the number of the partition, from 0.
func (t *Task) Partition() int { return t.partition }

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context { return t.ctx }

// Attempt is for generated code. It returns nil for a nil Task.
func (t *Task) Attempt() *dag.Task {
	if t == nil {
		return nil
	}
	return t.attempt
}

// poll ends the task if its result is no longer wanted.
func (t *Task) poll() {
	select {
	case <-t.done:
		dag.Abort(context.Cause(t.ctx))
	default:
	}
}

// watch calls f, which reads or emits rows, and notes if it panics. Failures travel as
// panics, and a user's function further up may recover from one.
func (t *Task) watch(f func()) {
	returned := false
	defer func() {
		if !returned {
			t.unwound.Store(true)
		}
	}()
	f()
	returned = true
}

// finish fails a task whose function has returned without all its rows.
func (t *Task) finish() {
	t.poll()
	if t.unwound.Load() {
		dag.Abort(errors.New("a function recovered from a panic in the middle of a partition, which would lose rows; recover only around the work on one row"))
	}
}

// get returns a partition of a parent.
func (t *Task) get(parent *dag.RDD, partition int) any {
	v, err := t.attempt.Get(parent, partition)
	dag.Abort(err)
	return v
}

// batchRows is the most rows that an operator is given at once.
const batchRows = 1024

// read returns a partition, in batches of 1 to batchRows rows.
func (in input) read(t *Task, partition int) batches { return in.readRun(t, partition, partition+1) }

// readRun reads the partitions from first up to end as one.
func (in input) readRun(t *Task, first, end int) batches {
	if in.shared {
		return lend(in.asIs().readRun(t, first, end))
	}
	return func(yield emitter) {
		t.watch(func() {
			for partition := first; partition < end; partition++ {
				for rows := range in.untyped(t.get(in.rdd, partition)) {
					if !inBatches(t, rows, yield) {
						return
					}
				}
			}
		})
	}
}

// inBatches yields rows, and reports whether more are wanted.
func inBatches(t *Task, rows wire.Rows, yield emitter) bool {
	for at := 0; at < rows.Len; at += batchRows {
		t.poll()
		if !yield(wire.Rows{Shape: rows.Shape, At: rowAt(rows, at), Len: min(rows.Len-at, batchRows)}) {
			return false
		}
	}
	return true
}

// rowsOf returns the rows of batches one by one.
func rowsOf[T any](batches iter.Seq[[]T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for batch := range batches {
			for _, row := range batch {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// A batcher gathers single rows into batches.
type batcher[T any] struct {
	rows    []T
	emit    func([]T) bool
	stopped bool
}

// add reports whether more rows are wanted.
func (b *batcher[T]) add(row T) bool {
	b.rows = append(b.rows, row)
	return len(b.rows) < batchRows || b.flush()
}

func (b *batcher[T]) flush() bool {
	b.stopped = !b.emit(b.rows)
	b.rows = b.rows[:0]
	return !b.stopped
}
