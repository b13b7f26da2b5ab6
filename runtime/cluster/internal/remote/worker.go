package remote

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/storage"
)

// A Worker runs the tasks of any number of jobs.
type Worker struct {
	Member
	Engine  *exec.Engine
	Scratch string
	Cache   *scratch.Cache
	Log     *slog.Logger

	mu      sync.Mutex
	globals *gate
	jobs    map[Job]*hosted
	budgets map[int64]*spill.Budget // by their limits
	running map[runningTask]int
}

type runningTask struct {
	Job
	object string
}

// ErrRunning refuses a second attempt at a task whose first is here.
var ErrRunning = errors.New("the first attempt is on this worker")

// Do runs a task. It fails only if it is cancelled or cannot use scratch. Any other error goes
// there, since it may quote a row.
func (w *Worker) Do(ctx context.Context, a Assignment) (Result, error) {
	if !filepath.IsLocal(a.Folder) || !filepath.IsLocal(a.Program.Name+a.Program.Attempt) {
		return Result{}, errors.New("the task names no place in the scratch location")
	}
	name := pieceName(a.Program.Name, a.Task)
	h, done, err := w.begin(runningTask{a.Job, name}, a.Second)
	if err != nil {
		return Result{}, err
	}
	defer done()
	result := Result{First: a.First, End: a.End, Worker: w.Member, Start: time.Now()}
	w.Log.Debug("task begins", "job", a.Folder, "object", name)
	y, stage := h.run(ctx, a)
	if result.Lost = lossesIn(y.Err); result.Lost != nil {
		return result, nil
	}
	if _, outage := errors.AsType[scratch.Outage](y.Err); outage || ctx.Err() != nil {
		return result, cmp.Or(ctx.Err(), y.Err)
	}
	if result.Object, err = h.write(name, y); err != nil {
		if result.Lost = lossesIn(err); result.Lost != nil {
			return result, nil
		}
		return result, err
	}
	result.Failed, result.Duration = y.Err != nil, time.Since(result.Start)
	if ctx.Err() != nil || result.Duration > idleTime && !h.goesOn() { // its driver may have cleared up already
		return result, cmp.Or(h.store.Remove(result.Object), ctx.Err(), errors.New("the job has ended"))
	}
	w.Log.Info("task", "job", a.Folder, "stage", stage, "object", name, "seconds", result.Duration.Seconds())
	return result, nil
}

func lossesIn(err error) (losses []scratch.Lost) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			losses = append(losses, lossesIn(err)...)
		}
	} else if lost, ok := errors.AsType[*scratch.Lost](err); ok {
		losses = append(losses, *lost)
	}
	return losses[:min(len(losses), 20)] // a result must stay small
}

func (w *Worker) begin(task runningTask, second bool) (h *hosted, done func(), err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.jobs == nil {
		w.globals = newGate()
		w.jobs, w.budgets, w.running = map[Job]*hosted{}, map[int64]*spill.Budget{}, map[runningTask]int{}
	}
	if second && w.running[task] > 0 {
		return nil, nil, ErrRunning
	}
	if h = w.jobs[task.Job]; h == nil {
		if h, err = w.host(task.Job); err != nil {
			return nil, nil, err
		}
		w.jobs[task.Job] = h
	}
	h.tasks++
	w.running[task]++
	return h, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if h.tasks, h.used = h.tasks-1, time.Now(); w.running[task] == 1 {
			delete(w.running, task)
		} else {
			w.running[task]--
		}
	}, nil
}

// Sees reports whether the worker finds a job's folder in its own scratch location.
func (w *Worker) Sees(ctx context.Context, job Job) (bool, error) {
	store, err := w.store(ctx, job)
	if err != nil {
		return false, err
	}
	return hasMark(store, job)
}

func (w *Worker) store(ctx context.Context, job Job) (*scratch.Store, error) {
	system, err := w.Engine.Storage.ForWriting(ctx, w.Scratch)
	return &scratch.Store{System: system, Folder: storage.Join(w.Scratch, job.Folder), Cache: w.Cache}, err
}

const (
	idleTime      = 5 * time.Second // after which a worker asks whether a job goes on
	abandonedTime = time.Hour       // after which it does not care
)

// Tidy frees what jobs have left behind, until the context ends.
func (w *Worker) Tidy(ctx context.Context) {
	for tick := time.Tick(idleTime); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for job, h := range w.idle(idleTime) {
			if h.forgetPrograms(); !h.goesOn() || w.idle(abandonedTime)[job] == h {
				w.drop(job, h)
			}
		}
	}
}

func (w *Worker) idle(since time.Duration) map[Job]*hosted {
	w.mu.Lock()
	defer w.mu.Unlock()
	jobs := maps.Clone(w.jobs)
	maps.DeleteFunc(jobs, func(_ Job, h *hosted) bool { return h.tasks > 0 || time.Since(h.used) < since })
	return jobs
}

func (w *Worker) drop(job Job, h *hosted) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if h.tasks > 0 {
		return
	}
	h.close()
	if delete(w.jobs, job); len(w.jobs) == 0 {
		w.Cache.Clear()
	}
	go debug.FreeOSMemory()
}
