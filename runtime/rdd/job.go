package rdd

import (
	"context"
	"errors"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// A Job is a driver function: ordinary Go that builds datasets and runs actions on
// them. It takes a P and gives an R.
type Job[P, R any] struct {
	twin  func(*Ctx, P) (R, error)
	stale func() error
}

// NewJob declares a job. "rddc generate" compiles f, and Run runs what it wrote.
func NewJob[P, R any](f func(*Ctx, P) (R, error)) *Job[P, R] { return new(Job[P, R]) }

// Bind is for generated code, which calls it from init. The twin is the compiled
// driver. Stale, which may be nil, gives the error for Run if the source has changed since.
func (j *Job[P, R]) Bind(twin func(*Ctx, P) (R, error), stale func() error) {
	j.twin, j.stale = twin, stale
}

var errJobEnded = errors.New("the job that made this dataset has ended")

// Run calls the driver on the caller's goroutine, so a panic in the driver itself is
// the caller's. The session may be nil.
func (j *Job[P, R]) Run(ctx context.Context, session *Session, params P) (result R, err error) {
	if j.twin == nil {
		return result, errors.New("the job has not been compiled; run go generate")
	}
	if j.stale != nil {
		if err := j.stale(); err != nil {
			return result, err
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	run := session.Engine().NewRun(ctx)
	c := &Ctx{ctx: run.Context(), session: session, run: run}
	defer func() {
		cancel(errJobEnded)
		if closeErr := c.run.Close(); err == nil {
			err = closeErr
		}
	}()
	return j.twin(c, params)
}

// A Ctx is one run of a job. Its datasets can be used until the driver returns.
type Ctx struct {
	_       deepcopy.Shared
	ctx     context.Context
	session *Session `travel:"-"`
	run     *exec.Run
}

// Context ends when the run is cancelled or over.
func (c *Ctx) Context() context.Context { return c.ctx }

// Session returns the session that was given to Run, which may be nil.
func (c *Ctx) Session() *Session { return c.session }

// Run is for generated code.
func (c *Ctx) Run() *exec.Run { return c.run }
