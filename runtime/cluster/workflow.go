package cluster

import (
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/dag"
)

// This file is the code that Temporal replays, so it uses no clock, goroutine or map order.

const (
	longestTask = 7 * 24 * time.Hour
	answerTime  = 5 * time.Second // within which a live worker takes a task from its own queue
)

// A scheduling is one stage as a workflow. Each has a history of its own, of a few events for
// each task, so neither a long stage nor a long loop comes near Temporal's limits.
type scheduling struct {
	remote.Stage
	remote.Outcome
	queue    string
	selector workflow.Selector

	waiting []remote.Task // for the shared queue
	flights []*flight
	took    []time.Duration
	total   int
	err     error
}

// A flight is a task that has been handed to Temporal.
type flight struct {
	remote.Task
	since  time.Time
	cancel []workflow.CancelFunc // of each attempt

	doubled bool // a second attempt is under way
	refused int  // second attempts that have failed
}

func runStage(ctx workflow.Context, queue string, stage remote.Stage) (remote.Outcome, error) {
	s := &scheduling{Stage: stage, queue: queue, selector: workflow.NewSelector(ctx), total: len(stage.Tasks)}
	for _, task := range stage.Tasks {
		if task.Worker == "" {
			s.waiting = append(s.waiting, task)
		} else {
			s.launch(ctx, task)
		}
	}
	for timing := false; s.err == nil && len(s.waiting)+len(s.flights) > 0; s.selector.Select(ctx) {
		for len(s.waiting) > 0 && s.hasRoom() {
			s.launch(ctx, s.waiting[0])
			s.waiting = s.waiting[1:]
		}
		if wait, any := s.watchStragglers(ctx); any && !timing {
			timing = true
			s.selector.AddFuture(workflow.NewTimer(ctx, max(wait, time.Second)), func(workflow.Future) { timing = false })
		}
	}
	return s.Outcome, s.err
}

// hasRoom keeps the shared queue short. Jobs so take turns, and a task starts about when it is sent.
func (s *scheduling) hasRoom() bool {
	room := 1
	for _, w := range s.Workers {
		room += w.Slots + 1
	}
	for _, f := range s.flights {
		if f.Worker == "" {
			room--
		}
	}
	return room > 0
}

func (s *scheduling) launch(ctx workflow.Context, task remote.Task) {
	f := &flight{Task: task, since: workflow.Now(ctx)}
	s.flights = append(s.flights, f)
	s.attempt(ctx, f, false)
}

func (s *scheduling) attempt(ctx workflow.Context, f *flight, second bool) {
	options := workflow.ActivityOptions{
		TaskQueue: s.queue, StartToCloseTimeout: longestTask, HeartbeatTimeout: heartbeatTimeout,
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: dag.MaxAttempts},
	}
	worker := f.Worker
	if second {
		worker, options.RetryPolicy.MaximumAttempts = s.another(f), 1
	}
	if worker != "" {
		options.TaskQueue, options.ScheduleToStartTimeout, options.RetryPolicy.MaximumAttempts = s.queue+"/"+worker, answerTime, 1
	}
	attempt, cancel := workflow.WithCancel(workflow.WithActivityOptions(ctx, options))
	f.cancel = append(f.cancel, cancel)
	assignment := remote.Assignment{Job: s.Job, Program: s.Program, Task: f.Task, Second: second}
	s.selector.AddFuture(workflow.ExecuteActivity(attempt, runTask, assignment), func(future workflow.Future) {
		var result remote.Result
		switch err := future.Get(ctx, &result); {
		case !slices.Contains(s.flights, f): // another attempt has committed
		case err == nil:
			s.commit(ctx, f, result)
		case second:
			f.doubled, f.refused = false, f.refused+1
		case worker != "":
			s.unpin(f.Worker)
		default:
			s.err = err
		}
	})
}

// So many second attempts are offered in a row. Then the task is given twice the time.
const offers = 3

// another returns where a second attempt goes. It is offered to anyone first, but the shared
// queue may keep choosing the very worker that has the first, which refuses it.
func (s *scheduling) another(f *flight) string {
	if f.refused%offers == 0 {
		return ""
	}
	return s.Workers[(f.First+f.refused)%len(s.Workers)].ID
}

// commit takes the first result of a task, and stops what it makes needless.
func (s *scheduling) commit(ctx workflow.Context, f *flight, result remote.Result) {
	s.Results, s.took = append(s.Results, result), append(s.took, workflow.Now(ctx).Sub(f.since))
	if !slices.Contains(s.Workers, result.Worker) {
		s.Workers = append(s.Workers, result.Worker) // it has joined meanwhile
	}
	needless := func(task remote.Task) bool { return result.Failed && task.First > f.First }
	s.ground(func(other *flight) bool { return other == f || needless(other.Task) })
	s.waiting = slices.DeleteFunc(s.waiting, func(task remote.Task) bool { return needless(task) || result.Lost != nil })
}

// unpin lets any worker take the tasks of one that is gone.
func (s *scheduling) unpin(worker string) {
	s.Gone = append(s.Gone, worker)
	for _, f := range s.flights {
		if f.Worker == worker {
			s.waiting = append(s.waiting, remote.Task{First: f.First, End: f.End})
		}
	}
	s.ground(func(f *flight) bool { return f.Worker == worker })
}

func (s *scheduling) ground(which func(*flight) bool) {
	s.flights = slices.DeleteFunc(s.flights, func(f *flight) bool {
		for i := 0; which(f) && i < len(f.cancel); i++ {
			f.cancel[i]()
		}
		return which(f)
	})
}

// watchStragglers starts second attempts by the scheduler's own rule. It reports whether,
// and how soon, another may be due.
func (s *scheduling) watchStragglers(ctx workflow.Context) (wait time.Duration, any bool) {
	limit, applies := dag.StragglesAfter(s.took, s.total-s.mostHeld())
	for i := 0; applies && len(s.waiting) == 0 && i < len(s.flights); i++ {
		f := s.flights[i]
		switch left := limit<<(f.refused/offers) - workflow.Now(ctx).Sub(f.since); {
		case f.doubled:
		case left <= 0:
			f.doubled = true
			s.attempt(ctx, f, true)
		case !any || left < wait:
			wait, any = left, true
		}
	}
	return wait, any
}

// mostHeld returns how many tasks one worker may hold up. They count as one straggler, or
// else a stage of few tasks would never get far enough to have any.
func (s *scheduling) mostHeld() int {
	pinned, most := map[string]int{}, 0
	for _, f := range s.flights {
		if pinned[f.Worker]++; f.Worker != "" {
			most = max(most, pinned[f.Worker])
		}
	}
	for _, w := range s.Workers {
		most = max(most, w.Slots)
	}
	return most - 1
}

// A roll is the first answer of some workers.
type roll struct {
	Worker string // empty if none answers
	Sees   bool   // the job's folder
}

func callRoll(ctx workflow.Context, queue string, job remote.Job, workers []remote.Member) (r roll, _ error) {
	selector := workflow.NewSelector(ctx)
	for _, w := range workers {
		options := workflow.ActivityOptions{
			TaskQueue: queue + "/" + w.ID, ScheduleToStartTimeout: answerTime, StartToCloseTimeout: 2 * answerTime,
			RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
		}
		selector.AddFuture(workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), answer, job), func(future workflow.Future) {
			if err := future.Get(ctx, &r.Sees); !temporal.IsTimeoutError(err) {
				r.Worker = w.ID
			}
		})
	}
	for i := 0; i < len(workers) && r.Worker == ""; i++ {
		selector.Select(ctx)
	}
	return r, nil
}
