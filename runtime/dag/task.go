package dag

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

// A Task is one attempt to compute a partition, with its narrow parents. Its methods
// are not for concurrent use.
type Task struct {
	job      *Job
	cleanups []func()

	since  atomic.Pointer[time.Time] // when it got its worker; nil while it has none
	worked time.Duration             // before that
}

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context { return t.job.ctx }

// Get returns a partition of a parent. One that is not to be kept is computed here,
// as part of this task.
func (t *Task) Get(parent *RDD, partition int) (output any, err error) {
	output, found, keeps := parent.lookUp(partition)
	switch {
	case found:
		return output, nil
	case !keeps:
		return parent.Compute(t, partition)
	}
	err = t.await(func() (err error) { output, err = t.job.partition(parent, partition); return err })
	return output, err
}

// Outputs returns all partitions of a wide parent. The caller must not change the
// slice. If lost ones cannot be recomputed it calls [Abort].
func (t *Task) Outputs(parent *RDD) []any {
	outputs, found := parent.lookUpAll()
	if !found {
		Abort(t.await(func() (err error) { outputs, err = t.job.outputs(parent); return err }))
	}
	return outputs
}

// Defer calls cleanup when the attempt ends, however it does.
func (t *Task) Defer(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

func (t *Task) cleanUp() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
}

// await gives up the task's worker while other tasks compute its input.
func (t *Task) await(input func() error) error {
	t.pause()
	err := input()
	if cancelled := t.resume(); cancelled != nil {
		return cancelled
	}
	return err
}

func (t *Task) resume() error {
	err := t.job.scheduler.workers.acquire(t.job.ctx, &t.job.share)
	if err == nil {
		t.since.Store(new(time.Now()))
	}
	return err
}

func (t *Task) pause() {
	if since := t.since.Swap(nil); since != nil {
		t.worked += time.Since(*since)
		t.job.scheduler.workers.release(&t.job.share)
	}
}

// running returns for how long the task has had its worker.
func (t *Task) running() time.Duration {
	if since := t.since.Load(); since != nil {
		return time.Since(*since)
	}
	return 0
}
