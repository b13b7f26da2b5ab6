package remote

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/storage"
)

// hosted is what a worker holds of one job.
type hosted struct {
	Job
	worker *Worker
	ctx    context.Context
	store  *scratch.Store
	close  func()

	// The worker's lock guards these.
	tasks int
	used  time.Time

	mu       sync.Mutex
	recent   []*recentProgram // the latest last; they keep their inputs and join tables alive
	standIns map[standInKey]weak.Pointer[standIn]
	cached   map[string]*standIn
	wanted   []string // what is to be cached
	told     time.Time
}

type recentProgram struct {
	id   string
	load func() (*loaded, error)
}

const recentPrograms = 4

func (w *Worker) host(job Job) (*hosted, error) {
	ctx, cancel := context.WithCancel(context.Background())
	store, err := w.store(ctx, job)
	if err != nil {
		cancel()
		return nil, err
	}
	// Tasks divide their work by the job's limit, so that they do it alike on any worker.
	if w.budgets[job.Memory] == nil {
		w.budgets[job.Memory] = &spill.Budget{Limit: job.Memory}
	}
	engine := *w.Engine
	engine.Memory = w.budgets[job.Memory]
	run := engine.NewRun(store.Into(ctx))
	return &hosted{
		Job: job, worker: w, ctx: run.Host(), store: store, close: func() { cancel(); _ = run.Close() },
		standIns: map[standInKey]weak.Pointer[standIn]{}, cached: map[string]*standIn{},
	}, nil
}

func (h *hosted) goesOn() bool {
	there, err := hasMark(h.store, h.Job)
	return there || err != nil
}

// run computes a task, and returns the name of its RDD too.
func (h *hosted) run(task context.Context, a Assignment) (y *yield, name string) {
	ctx, cancel := context.WithCancel(h.ctx)
	defer cancel()
	defer context.AfterFunc(task, cancel)()
	l, err := h.program(a.Program)
	if err != nil {
		return &yield{Err: err}, ""
	}
	leave, err := h.worker.globals.enter(ctx, h.ctx, h.store.Object(l.Globals))
	if err != nil {
		return &yield{Err: err}, ""
	}
	defer leave()
	y = &yield{Worker: h.worker.ID, Holds: map[string][]int{}, impure: l.Impure}
	y.Partitions, y.Err = h.worker.Engine.Scheduler.Serve(ctx, l.rdd, a.First, a.End)
	if err := y.survey(l, map[*loaded]bool{}); err != nil {
		y.Partitions, y.Err = nil, err
	}
	return y, l.rdd.Name
}

// program returns that of a task, which other tasks of its stage then share.
func (h *hosted) program(c scratch.Copy) (*loaded, error) {
	h.mu.Lock()
	i := slices.IndexFunc(h.recent, func(r *recentProgram) bool { return r.id == c.Name })
	if i < 0 {
		h.recent = append(slices.Delete(h.recent, 0, max(0, len(h.recent)+1-recentPrograms)), &recentProgram{c.Name, sync.OnceValues(func() (*loaded, error) {
			l, err := h.load(c)
			if err == nil {
				h.keepOnly(l)
			}
			return l, err
		})})
		i = len(h.recent) - 1
	}
	recent := h.recent[i]
	h.mu.Unlock()
	l, err := recent.load()
	if err != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.recent = slices.DeleteFunc(h.recent, func(r *recentProgram) bool { return r == recent })
	}
	return l, err
}

// keepOnly caches what a program says, unless a later one has said otherwise.
func (h *hosted) keepOnly(l *loaded) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l.Time.After(h.told) {
		h.told, h.wanted = l.Time, l.Cached
	}
	for key, pointer := range h.standIns {
		switch s := pointer.Value(); {
		case s == nil:
			delete(h.standIns, key)
		case !s.isCache():
		case slices.Contains(h.wanted, s.ID):
			s.rdd.Persist()
			h.cached[s.ID] = s
		case h.cached[s.ID] != nil:
			s.rdd.Unpersist()
			delete(h.cached, s.ID)
		}
	}
}

func (h *hosted) forgetPrograms() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.recent = nil
}

func (y *yield) write(store *scratch.Store, name string) (scratch.Copy, error) {
	if y.impure {
		return store.WriteDigested(name, y)
	}
	return store.Write(name, y)
}

// write stores a yield. Why it cannot be sent becomes its error.
func (h *hosted) write(name string, y *yield) (c scratch.Copy, err error) {
	if _, refused := new(ship.Encoder).Append(nil, y.Err); refused != nil {
		y.Err = errors.New(y.Err.Error())
	}
	// A later job may try the task again, and must not be handed this failure.
	failed := name + "-" + storage.RandomName()
	if y.Err != nil {
		name = failed
	}
	err = dag.Guard(name, func() (err error) { c, err = y.write(h.store, name); return err })
	if _, outage := errors.AsType[scratch.Outage](err); err == nil || outage || lossesIn(err) != nil {
		return c, err
	}
	*y = yield{Err: errors.New("a task's result cannot leave its worker: " + err.Error())}
	return h.store.Write(failed, y)
}
