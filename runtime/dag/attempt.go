package dag

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// MaxAttempts is how often a task is tried while its failures are transient. Second
// attempts at stragglers do not count.
const MaxAttempts = 4

// An Attempt is one try at a task.
type Attempt struct {
	Name      string // of the RDD
	RDD       *RDD   // nil under ForEach
	Partition int
	Tasks     int  // the RDD's number of partitions, or that of ForEach
	Number    int  // from 1, and from 1 again for a partition that was lost
	Second    bool // it races an attempt that has not committed
	Start     time.Time
	Duration  time.Duration // less any wait for missing input
	Err       error
}

// A Fault is what [Scheduler.Inject] does to an attempt. Only the failures apply to
// second attempts, and only FailEarly under ForEach.
type Fault int

// The faults. The other thing that can go wrong is [RDD.Lose].
const (
	NoFault   Fault = iota
	FailEarly       // a transient failure before any work
	FailLate        // a transient failure after all the work
	Straggle        // it is held before its commit until a second attempt has finished
	Duplicate       // a second attempt starts at once, and runs to its end even if it loses
)

var errInjected = Transient(errors.New("injected failure"))

// A Keeper is a partition that takes another form if it is to outlive its task.
type Keeper interface{ Keep(*Task) any }

// work is a task, over all attempts at it.
type work struct {
	name      string
	rdd       *RDD
	partition int
	tasks     int
	kept      bool
	compute   func(*Task, int) (any, error)
	attempts  atomic.Int32
	first     Task // made with it, as there is seldom another
}

// run tries the work until it succeeds or may not be retried.
func (j *Job) run(w *work) (any, error) {
	// A task cannot straggle behind others that never run beside it.
	try := (*Job).race
	if w.rdd == nil || j.inTurn(w.rdd) && j.scheduler.Inject == nil {
		try = (*Job).try
	}
	for t, tries := &w.first, 1; ; t, tries = new(Task), tries+1 {
		output, err := try(j, w, t)
		if !mayRetry(err) {
			return output, err
		}
		if tries == MaxAttempts {
			return nil, exhausted{err}
		}
	}
}

// try makes one attempt.
func (j *Job) try(w *work, t *Task) (any, error) {
	if t.job, t.timed = j, j.scheduler.timed(); !j.light { // users' code may wait for its task to end
		ctx, cancel := context.WithCancel(j.ctx)
		defer cancel()
		t.job = j.branch(ctx)
	}
	attempt, fault, err := w.begin(t, false)
	if err != nil {
		return nil, err
	}
	return w.finish(t, attempt, fault)
}

// race makes an attempt, and a second one if the first straggles. Whichever ends
// first commits and cancels the other. Both have ended when race returns.
func (j *Job) race(w *work, first *Task) (output any, err error) {
	ctx, cancel := context.WithCancel(j.ctx)
	defer cancel()
	first.job, first.timed = j.branch(ctx), true
	attempt, fault, err := w.begin(first, false)
	if err != nil {
		return nil, err
	}

	var once sync.Once
	commit := func(o any, e error) { once.Do(func() { output, err = o, e; cancel() }) }
	second := func(j *Job) {
		t := &Task{job: j, timed: true}
		if attempt, fault, err := w.begin(t, true); err == nil {
			if output, err := w.finish(t, attempt, fault); !mayRetry(err) {
				commit(output, err)
			}
		}
	}
	pace := j.pace(w.rdd)
	pace.begun()
	var rival sync.WaitGroup
	defer rival.Wait()
	switch fault {
	case Straggle:
		rival.Go(func() { second(first.job) })
	case Duplicate:
		rival.Go(func() { second(j) })
	default:
		defer pace.watch(first, func() { second(first.job) })()
	}

	o, e := w.finish(first, attempt, fault)
	if fault == Straggle {
		rival.Wait()
	}
	commit(o, e)
	pace.ended(first.worked)
	return output, err
}

// begin waits for a worker for the task.
func (w *work) begin(t *Task, second bool) (attempt Attempt, fault Fault, err error) {
	t.cleanups = t.room[:0]
	if err := t.resume(); err != nil || !t.timed {
		return attempt, fault, err
	}
	attempt = Attempt{
		Name: w.name, RDD: w.rdd, Partition: w.partition, Tasks: w.tasks,
		Number: int(w.attempts.Add(1)), Second: second, Start: *t.since.Load(),
	}
	if started := t.job.scheduler.Started; started != nil {
		started(attempt)
	}
	if inject := t.job.scheduler.Inject; inject != nil {
		fault = inject(attempt)
	}
	return attempt, fault, nil
}

// finish runs the task, and gives up its worker.
func (w *work) finish(t *Task, attempt Attempt, fault Fault) (output any, err error) {
	defer t.pause()
	err = guard(w.name, w.partition, func() (err error) {
		if fault == FailEarly {
			return errInjected
		}
		defer t.cleanUp()
		output, err = w.compute(t, w.partition)
		if keeper, ok := output.(Keeper); ok && err == nil && w.kept {
			output = keeper.Keep(t)
		}
		return err
	})
	if err == nil && w.rdd != nil {
		// A cancelled task may have stopped short in silence, and no job must see its output.
		if err = context.Cause(t.Context()); err == nil && fault == FailLate {
			err = errInjected
		}
	}
	if observe := t.job.scheduler.Observe; observe != nil {
		attempt.Duration, attempt.Err = t.worked+t.running(), err
		if verdict := observe(attempt); err == nil {
			err = verdict
		}
	}
	return output, err
}
