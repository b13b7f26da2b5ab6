package dag

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Task is one attempt to compute a partition, with its narrow parents. Its methods
// are not for concurrent use.
type Task struct {
	job      *Job
	cleanups []func()
	room     [2]func() // for the first of those
	arena    *mem.Arena

	working bool // it has a worker
	timed   bool
	since   atomic.Pointer[time.Time] // when it got that, if it is timed
	worked  time.Duration             // before that
}

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context { return t.job.ctx }

// Light reports whether all sources of its job are Light. No result may depend on that.
func (t *Task) Light() bool { return t.job.light }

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

// Memory returns where to make arrays that last only as long as cleanups wait.
func (t *Task) Memory() *mem.Arena {
	if t.arena == nil {
		t.arena = mem.NewArena()
	}
	return t.arena
}

// Scope calls f, and then the cleanups that it has deferred. A task that takes many
// partitions in turn so holds the resources of only one.
func (t *Task) Scope(f func()) {
	outer, arena := t.cleanups, t.arena
	t.cleanups, t.arena = nil, nil
	defer func() {
		t.cleanUp()
		t.cleanups, t.arena = outer, arena
	}()
	f()
}

func (t *Task) cleanUp() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	if t.arena != nil {
		t.arena.Release()
	}
}

// Fork does a task's work in parts, side by side: at most the given number, and no
// more than there are workers. The outcome must not depend on how many there are.
func (t *Task) Fork(most int, f func(part, parts int)) {
	parts := min(most, t.job.scheduler.Workers())
	if parts <= 1 {
		f(0, 1)
		return
	}
	var worked atomic.Int64
	err := t.await(func() error {
		return t.job.each(parts, func(j *Job, part int) error {
			helper := &Task{job: j, timed: t.timed}
			if err := helper.resume(); err != nil {
				return err
			}
			defer func() { helper.pause(); worked.Add(int64(helper.worked)) }()
			return guard("a part of a task", part, func() error { f(part, parts); return nil })
		})
	})
	t.worked += time.Duration(worked.Load())
	Abort(err)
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
	if t.working = err == nil; t.working && t.timed {
		t.since.Store(new(time.Now()))
	}
	return err
}

func (t *Task) pause() {
	if !t.working {
		return
	}
	if t.working = false; t.timed {
		t.worked += time.Since(*t.since.Swap(nil))
	}
	t.job.scheduler.workers.release(&t.job.share)
}

// running returns for how long the task has had its worker.
func (t *Task) running() time.Duration {
	if since := t.since.Load(); since != nil {
		return time.Since(*since)
	}
	return 0
}
