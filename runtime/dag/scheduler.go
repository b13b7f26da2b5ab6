package dag

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// MaxAttempts is how often a task is tried while its failures are transient.
const MaxAttempts = 4

// A Scheduler runs tasks on a fixed number of workers. Jobs that share one take
// turns a task at a time.
type Scheduler struct {
	// Observe, if set, is told of each attempt as it ends, from the attempt's
	// goroutine. An error from it fails the attempt. Set it before the first job.
	Observe func(Attempt) error

	workers chan struct{}
}

// An Attempt is one try at a task.
type Attempt struct {
	Name      string // of the RDD
	Partition int
	Number    int // from 1
	Start     time.Time
	Duration  time.Duration
	Err       error
}

// NewScheduler returns a scheduler with the given number of workers, or with one
// for each core if that is not positive.
func NewScheduler(workers int) *Scheduler {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return &Scheduler{workers: make(chan struct{}, workers)}
}

// Workers returns how many tasks run at once.
func (s *Scheduler) Workers() int { return cap(s.workers) }

// ForEach runs tasks 0 to n-1. If some fail it returns the error of the lowest, so
// that the message does not depend on timing. A task must not call it.
func (s *Scheduler) ForEach(ctx context.Context, name string, n int, task func(ctx context.Context, i int) error) error {
	var (
		mu       sync.Mutex
		next     int
		failure  error
		inFlight = map[int]context.CancelFunc{}
	)
	work := func() {
		mu.Lock()
		defer mu.Unlock()
		for next < n {
			i := next
			taskCtx, cancel := context.WithCancel(ctx)
			next, inFlight[i] = i+1, cancel
			mu.Unlock()
			err := s.run(taskCtx, name, i, task)
			cancel()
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
	}
	var wg sync.WaitGroup
	for range min(n, s.Workers()) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	return failure
}

// run waits for a worker and tries the task until it succeeds or may not be retried.
func (s *Scheduler) run(ctx context.Context, name string, i int, task func(context.Context, int) error) error {
	select {
	case s.workers <- struct{}{}:
		defer func() { <-s.workers }()
	case <-ctx.Done():
	}
	for number := 1; ; number++ {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		start := time.Now()
		err := guard(name, func() error { return task(ctx, i) })
		if s.Observe != nil {
			attempt := Attempt{Name: name, Partition: i, Number: number, Start: start, Duration: time.Since(start), Err: err}
			if verdict := s.Observe(attempt); err == nil {
				err = verdict
			}
		}
		if !errors.As(err, new(transient)) {
			return err
		}
		if number == MaxAttempts {
			return fmt.Errorf("%w (tried %d times)", err, number)
		}
	}
}

type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// Transient marks err as a failure that another attempt may not meet. Any other
// error, such as bad data, stops the job at once.
func Transient(err error) error { return transient{err} }

// guard turns a panic into an error, so that a fault stops the job and not the
// program around it. That includes reading a mapped file that has been cut short.
func guard(name string, f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = &PanicError{Name: name, Value: p, Stack: debug.Stack()}
		}
	}()
	return f()
}

// A PanicError is a panic in a task.
type PanicError struct {
	Name  string
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("internal error in %s: %v", e.Name, e.Value) }
