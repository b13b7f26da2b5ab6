package dag

import (
	"context"
	"slices"
)

// A Remote runs tasks in other processes. Planning stays here: a worker is sent an RDD
// only once it is planned, and calls nothing but Compute.
type Remote interface {
	// Takes reports whether the tasks of a planned RDD are to run elsewhere.
	Takes(r *RDD) bool

	// Run yields the partitions from first up to end, in order, until yield returns false.
	Run(j *Job, r *RDD, first, end int, yield func(partition any) bool) error
}

// A Place is where a Remote lets an RDD's own tasks run.
type Place uint8

// The places.
const (
	Anywhere   Place = iota
	Everywhere       // each process that reads it makes its own, which costs less than to send it
	Driver           // its tasks run jobs, or its partitions are in the driver already
)

// remoteFor returns nil if the partitions of r are here, or are to be computed here.
func (j *Job) remoteFor(r *RDD) Remote {
	remote := j.scheduler.Remote
	if remote == nil || r.Place != Anywhere {
		return nil
	}
	if _, whole := r.lookUpAll(); whole || !remote.Takes(r) {
		return nil
	}
	return remote
}

func (j *Job) gatherFrom(remote Remote, r *RDD) (outputs []any, err error) {
	err = remote.Run(j, r, 0, j.Partitions(r), func(output any) bool {
		outputs = append(outputs, output)
		return true
	})
	for i := 0; err == nil && i < len(outputs); i++ {
		r.keep(i, outputs[i])
	}
	return outputs, err
}

// streamFrom asks for ever larger waves of partitions, as each costs a round trip.
func (j *Job) streamFrom(remote Remote, r *RDD, wave int, yield func(partition any) bool) (err error) {
	more, n := true, j.Partitions(r)
	for first := 0; first < n && more && err == nil; first, wave = first+wave, 4*wave {
		err = remote.Run(j, r, first, min(n, first+wave), func(output any) bool {
			more = yield(output)
			return more
		})
	}
	return err
}

// The first wave of a job's result, and of a planner that expects to stop early.
const resultWave, plannerWave = 2000, 4

// Gather is Outputs for a Remote, which can return an error.
func (j *Job) Gather(r *RDD) ([]any, error) { return j.outputs(r) }

// A Status is what a Remote needs to know of a planned RDD.
type Status struct {
	Partitions      int
	Parents         []*RDD
	Persisted, Wide bool
}

// Status returns how r stands now.
func (r *RDD) Status() Status {
	readers.Lock()
	defer readers.Unlock()
	partitions, _ := r.planned()
	return Status{partitions, slices.Collect(r.upstream), r.state.persisted, r.state.wide}
}

// Record returns what a Remote keeps with r, after making it if there is none.
func (r *RDD) Record(make func() any) any {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()
	if r.state.record == nil {
		r.state.record = make()
	}
	return r.state.record
}

// Planned returns an RDD that stands for one which another process has planned.
func Planned(name string, partitions int, compute func(*Task, int) (any, error)) *RDD {
	r := &RDD{Name: name, Compute: compute}
	r.setPlanned(partitions)
	return r
}

// Serve is for a worker. It returns the partitions of a planned RDD from first up to end, or
// up to the first that fails, in the form in which they are kept.
func (s *Scheduler) Serve(ctx context.Context, r *RDD, first, end int) ([]any, error) {
	outputs, failed := make([]any, end-first), make([]bool, end-first)
	job := s.newJob(ctx)
	err := job.each(len(outputs), func(j *Job, i int) (err error) {
		outputs[i], err = j.run(&work{name: r.Name, rdd: r, partition: first + i, tasks: j.Partitions(r), kept: true, compute: r.Compute})
		failed[i] = err != nil
		return err
	})
	if err != nil {
		return outputs[:slices.Index(failed, true)], err
	}
	if err := job.verified(nil); err != nil {
		return nil, err
	}
	return outputs, nil
}

// Guard calls f, which may use what calls [Abort], outside any task.
func Guard(name string, f func() error) error { return guard(name, planning, f) }
