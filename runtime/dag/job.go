package dag

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/internal/syncmap"
)

// A Job is the computing of one RDD and of what it lacks of its ancestors.
type Job struct {
	*shared
	ctx context.Context // of this branch of the job
}

// shared is common to all branches of a job.
type shared struct {
	scheduler *Scheduler
	trunk     Job
	light     bool // the RDD that it is for
	share     share
	failed    atomic.Bool // there are failures
	failures  syncmap.Map // step to error, so that a job fails at each step only once
	paces     syncmap.Map // *RDD to *pace
	checks    atomic.Pointer[checks]
}

func (j *Job) branch(ctx context.Context) *Job { return &Job{j.shared, ctx} }

// Context ends when the job has failed or is cancelled.
func (j *Job) Context() context.Context { return j.ctx }

// Partitions returns the number of partitions of a parent.
func (j *Job) Partitions(parent *RDD) int {
	n, _ := parent.planned()
	return n
}

// Outputs returns all partitions of a wide parent, from within Partitions. The caller
// must not change the slice. If lost ones cannot be recomputed it calls [Abort].
func (j *Job) Outputs(parent *RDD) []any {
	outputs, err := j.outputs(parent)
	Abort(err)
	return outputs
}

// Stream is [Scheduler.Stream] for a parent, from within Partitions. An RDD that
// needs only the first rows of its parent saves the rest of the work so.
func (j *Job) Stream(r *RDD, yield func(partition any) bool) error {
	return j.stream(r, plannerWave, yield)
}

func (j *Job) stream(r *RDD, wave int, yield func(partition any) bool) error {
	if remote := j.remoteFor(r); remote != nil {
		return j.streamFrom(remote, r, wave, yield)
	}
	if !j.inTurn(r) {
		return j.streamAhead(r, yield)
	}
	for i := range j.Partitions(r) {
		if output, err := j.partition(r, i); err != nil || !yield(output) {
			return err
		}
	}
	return nil
}

// A light RDD of more partitions than this has probably multiplied its rows.
const fewPartitions = 4

// inTurn reports whether the tasks of r are best run one by one, on the goroutine that wants them.
func (j *Job) inTurn(r *RDD) bool {
	n := j.Partitions(r)
	return n <= 1 || n <= fewPartitions && r.IsLight()
}

func (j *Job) streamAhead(r *RDD, yield func(partition any) bool) error {
	type result struct {
		output any
		err    error
	}
	ctx, cancel := context.WithCancel(j.ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()

	n, branch := j.Partitions(r), j.branch(ctx)
	ahead := make([]chan result, min(n, 2*j.scheduler.Workers()))
	for i := range ahead {
		ahead[i] = make(chan result, 1)
	}
	start := func(partition int) {
		wg.Go(func() {
			output, err := branch.partition(r, partition)
			ahead[partition%len(ahead)] <- result{output, err}
		})
	}
	for partition, started := 0, 0; partition < n; partition++ {
		for ; started < min(n, partition+len(ahead)); started++ {
			start(started)
		}
		done := <-ahead[partition%len(ahead)]
		if done.err != nil || !yield(done.output) {
			return done.err
		}
	}
	return nil
}

// outputs returns all partitions of a kept RDD, and computes those that are missing.
func (j *Job) outputs(r *RDD) ([]any, error) {
	outputs, found := r.lookUpAll()
	if found {
		return outputs, nil
	}
	err := j.alone(step{r, gathering}, func() (err error) {
		if outputs, found = r.lookUpAll(); !found {
			outputs, err = j.gather(r)
		}
		return err
	})
	return outputs, err
}

// gather returns all partitions of r. It takes hold of each as it comes, so it gets
// to its end however many are lost meanwhile.
func (j *Job) gather(r *RDD) ([]any, error) {
	if remote := j.remoteFor(r); remote != nil {
		return j.gatherFrom(remote, r)
	}
	outputs := make([]any, j.Partitions(r))
	if !j.inTurn(r) {
		return outputs, j.each(len(outputs), func(j *Job, i int) (err error) {
			outputs[i], err = j.partition(r, i)
			return err
		})
	}
	for i := range outputs {
		var err error
		if outputs[i], err = j.partition(r, i); err != nil {
			return outputs, err
		}
	}
	return outputs, nil
}

// partition returns a partition of r, from memory or from a task of its own.
func (j *Job) partition(r *RDD, i int) (any, error) {
	output, found, keeps := r.lookUp(i)
	if found {
		return output, context.Cause(j.ctx)
	}
	task := work{name: r.Name, rdd: r, partition: i, tasks: j.Partitions(r), kept: keeps, compute: r.Compute}
	if !keeps {
		return j.run(&task)
	}
	if j.remoteFor(r) != nil {
		outputs, err := j.outputs(r)
		if err != nil {
			return nil, err
		}
		return outputs[i], nil
	}
	err := j.alone(step{r, i}, func() (err error) {
		if output, found, _ = r.lookUp(i); found {
			return nil
		}
		r.retain(false)
		defer r.release()
		if output, err = j.run(&task); err == nil {
			r.keep(i, output)
		}
		return err
	})
	return output, err
}

// each calls f for 0 to n-1, in a branch for each worker. A failure cancels only the
// calls after it, so the error is that of the lowest, whatever the timing.
func (j *Job) each(n int, f func(j *Job, i int) error) error {
	branches := min(n, j.scheduler.Workers())
	if branches <= 1 {
		for i := range n {
			if err := f(j, i); err != nil {
				return err
			}
		}
		return nil
	}
	var (
		mu       sync.Mutex
		next     int
		failure  error
		inFlight = map[int]context.CancelFunc{}
	)
	loop := func() {
		ctx, cancel := context.WithCancel(j.ctx)
		defer cancel()
		branch := j.branch(ctx)
		mu.Lock()
		for next < n {
			i := next
			next, inFlight[i] = i+1, cancel
			mu.Unlock()
			err := f(branch, i)
			mu.Lock()
			delete(inFlight, i)
			if err != nil && i < n {
				n, failure = i, err
				for later, cancel := range inFlight {
					if later > i {
						cancel()
					}
				}
			}
		}
		mu.Unlock()
	}
	var wg sync.WaitGroup
	for range branches - 1 {
		wg.Go(loop)
	}
	loop()
	wg.Wait()
	return failure
}
