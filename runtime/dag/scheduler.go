package dag

import (
	"context"
	"runtime"
)

// A Scheduler runs tasks on a fixed number of workers, which its jobs share evenly.
// Each of its methods runs one job, and has stopped all its goroutines when it
// returns. A task must call none of them.
type Scheduler struct {
	// Observe, if set, is told of each attempt as it ends, from the attempt's
	// goroutine. An error from it fails the attempt. Set it before the first job.
	Observe func(Attempt) error

	// Started, if set, is told likewise of each attempt as it gets its worker.
	Started func(Attempt)

	// Decided, if set, is told of each choice that an RDD makes while a job runs, from
	// any goroutine. Set it before the first job.
	Decided func(rdd, decision string)

	// Inject, if set, is asked as each attempt starts what shall go wrong with it.
	// It is for tests; package faults has a seeded one. Set it before the first job.
	Inject func(Attempt) Fault

	// Remote, if set, runs tasks on a cluster. Set it before the first job.
	Remote Remote

	workers pool
}

// NewScheduler returns a scheduler with the given number of workers, or with one
// for each core if that is not positive.
func NewScheduler(workers int) *Scheduler {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return &Scheduler{workers: pool{size: workers}}
}

// timed reports whether anyone is told when attempts start, or how long they take.
func (s *Scheduler) timed() bool { return s.Observe != nil || s.Started != nil || s.Inject != nil }

// Workers returns how many tasks run at once.
func (s *Scheduler) Workers() int { return s.workers.size }

// Stream computes the partitions of r and yields them in order, until yield returns
// false. It works only a little ahead of yield, which holds no worker and so may run
// other jobs.
func (s *Scheduler) Stream(ctx context.Context, r *RDD, yield func(partition any) bool) error {
	return s.withPlan(ctx, r, func(j *Job) error { return j.stream(r, resultWave, yield) })
}

// Plan returns the number of partitions of r. It computes r's wide ancestors, as far
// as it must, but not r.
func (s *Scheduler) Plan(ctx context.Context, r *RDD) (partitions int, err error) {
	err = s.withPlan(ctx, r, func(j *Job) error { partitions = j.Partitions(r); return nil })
	return partitions, err
}

// Checkpoint computes r, and returns an RDD that has its partitions but not its
// lineage. They cannot be lost.
func (s *Scheduler) Checkpoint(ctx context.Context, r *RDD) (*RDD, error) {
	var outputs []any
	if err := s.withPlan(ctx, r, func(j *Job) (err error) { outputs, err = j.gather(r); return err }); err != nil {
		return nil, err
	}
	return &RDD{
		Name:       r.Name,
		Partitions: func(*Job) (int, error) { return len(outputs), nil },
		Compute:    func(_ *Task, partition int) (any, error) { return outputs[partition], nil },
	}, nil
}

// ForEach runs tasks 0 to n-1. If some fail it returns the error of the lowest, so
// that the message does not depend on timing. These tasks work by side effects, so
// two attempts at one never run at once.
func (s *Scheduler) ForEach(ctx context.Context, name string, n int, task func(ctx context.Context, i int) error) error {
	compute := func(t *Task, i int) (any, error) { return nil, task(t.Context(), i) }
	return s.newJob(ctx).each(n, func(j *Job, i int) error {
		_, err := j.run(&work{name: name, partition: i, tasks: n, compute: compute})
		return err
	})
}

func (s *Scheduler) newJob(ctx context.Context) *Job {
	all := &shared{scheduler: s}
	all.trunk = Job{all, ctx}
	return &all.trunk
}

func (s *Scheduler) withPlan(ctx context.Context, r *RDD, action func(*Job) error) error {
	j := s.newJob(ctx)
	return j.verified(j.withPlan(r, action))
}

func (j *Job) withPlan(r *RDD, action func(*Job) error) error {
	if r.ancestry()&(heavy|staged) != 0 { // or else nothing is worth keeping for it
		r.retain(true)
		defer r.release()
	}
	j.light = r.IsLight()
	if err := j.plan(r); err != nil {
		return err
	}
	return action(j)
}
