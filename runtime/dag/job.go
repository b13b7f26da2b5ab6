package dag

import (
	"context"
	"slices"
	"sync"
)

// A Job is the computing of one RDD and of all that it descends from.
type Job struct {
	scheduler *Scheduler
	ctx       context.Context
	cancel    context.CancelCauseFunc
	states    map[*RDD]*state // fixed before anything runs

	mu sync.Mutex // guards each state's readers and outputs
}

// state is how far a job has got with one RDD.
type state struct {
	plan, store func() error // each does its work once
	partitions  int

	kept    bool  // it is some RDD's wide parent
	readers int   // RDDs that may yet read it
	outputs []any // committed partitions, while it is kept and has readers
}

// Stream computes the partitions of r and yields them in order, until yield returns
// false. It works only a little ahead of yield, and has stopped all its goroutines
// when it returns.
func (s *Scheduler) Stream(ctx context.Context, r *RDD, yield func(partition any) bool) error {
	j := &Job{scheduler: s, states: map[*RDD]*state{}}
	j.ctx, j.cancel = context.WithCancelCause(ctx)
	defer j.cancel(nil)
	j.add(r)
	if err := j.states[r].plan(); err != nil {
		return err
	}
	return j.Stream(r, yield)
}

func (j *Job) add(r *RDD) *state {
	st := j.states[r]
	if st != nil {
		return st
	}
	st = &state{
		plan:  sync.OnceValue(func() error { return j.plan(r) }),
		store: sync.OnceValue(func() error { return j.store(r) }),
	}
	j.states[r] = st
	for _, parent := range r.Narrow {
		j.add(parent).readers++
	}
	for _, parent := range r.Wide {
		j.add(parent).readers++
		j.states[parent].kept = true
	}
	return st
}

// plan readies the parents of r, side by side, and then asks for its partitions.
func (j *Job) plan(r *RDD) error {
	parents := slices.Concat(r.Narrow, r.Wide)
	ready := func(parent *RDD) {
		st := j.states[parent]
		step := st.plan
		if st.kept {
			step = st.store
		}
		if err := step(); err != nil {
			j.cancel(err)
		}
	}
	var wg sync.WaitGroup
	for i, parent := range parents {
		if i < len(parents)-1 {
			wg.Go(func() { ready(parent) })
		} else {
			ready(parent)
		}
	}
	wg.Wait()
	if err := context.Cause(j.ctx); err != nil {
		return err
	}
	return guard(r.Name, func() (err error) {
		j.states[r].partitions, err = r.Partitions(j)
		return err
	})
}

// store computes and keeps all partitions of r.
func (j *Job) store(r *RDD) error {
	st := j.states[r]
	if err := st.plan(); err != nil {
		return err
	}
	outputs := make([]any, st.partitions)
	err := j.scheduler.ForEach(j.ctx, r.Name, len(outputs), func(ctx context.Context, partition int) (err error) {
		outputs[partition], err = j.compute(ctx, r, partition)
		return err
	})
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	st.outputs = outputs
	j.release(r)
	return nil
}

// release notes that r will read its parents no more, and frees those that no other
// RDD will.
func (j *Job) release(r *RDD) {
	for _, parent := range slices.Concat(r.Narrow, r.Wide) {
		st := j.states[parent]
		if st.readers--; st.readers > 0 {
			continue
		}
		if st.outputs = nil; !st.kept {
			j.release(parent)
		}
	}
}

// Context ends when the job has failed or is cancelled.
func (j *Job) Context() context.Context { return j.ctx }

// Partitions returns the number of partitions of a parent.
func (j *Job) Partitions(parent *RDD) int { return j.states[parent].partitions }

// Outputs returns all partitions of a wide parent.
func (j *Job) Outputs(parent *RDD) []any {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.states[parent].outputs
}

// Stream is [Scheduler.Stream] for a parent, from within Partitions. An RDD that
// needs only the first rows of its parent saves the rest of the work so.
func (j *Job) Stream(r *RDD, yield func(partition any) bool) error {
	type result struct {
		output any
		err    error
	}
	ctx, cancel := context.WithCancel(j.ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()

	n, ahead := j.Partitions(r), 2*j.scheduler.Workers()
	results := make([]chan result, n)
	start := func(partition int) {
		results[partition] = make(chan result, 1)
		wg.Go(func() {
			var done result
			done.err = j.scheduler.run(ctx, r.Name, partition, func(ctx context.Context, partition int) (err error) {
				done.output, err = j.compute(ctx, r, partition)
				return err
			})
			results[partition] <- done
		})
	}
	for partition, started := 0, 0; partition < n; partition++ {
		for ; started < min(n, partition+ahead); started++ {
			start(started)
		}
		done := <-results[partition]
		if done.err != nil || !yield(done.output) {
			return done.err
		}
	}
	return nil
}
