package dag

import (
	"context"
	"slices"
)

// A Task is one attempt to compute a partition, with its narrow parents.
type Task struct {
	job      *Job
	ctx      context.Context
	cleanups []func()
}

func (j *Job) compute(ctx context.Context, r *RDD, partition int) (any, error) {
	t := &Task{job: j, ctx: ctx}
	defer func() {
		for _, cleanup := range slices.Backward(t.cleanups) {
			cleanup()
		}
	}()
	return t.Get(r, partition)
}

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context { return t.ctx }

// Get returns a partition of a parent, computing it unless the job has kept it.
func (t *Task) Get(parent *RDD, partition int) (any, error) {
	if outputs := t.job.Outputs(parent); outputs != nil {
		return outputs[partition], nil
	}
	return parent.Compute(t, partition)
}

// Outputs returns all partitions of a wide parent.
func (t *Task) Outputs(parent *RDD) []any { return t.job.Outputs(parent) }

// Defer calls cleanup when the attempt ends, however it does.
func (t *Task) Defer(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }
