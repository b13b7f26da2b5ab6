package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/dag"
)

// A dispatcher is the remote.Dispatcher of one job. The driver hosts its own workflows, so a
// worker that hangs can hold up only its tasks, and a dead driver's stages rest until it is back.
type dispatcher struct {
	*connection
	job remote.Job

	// leaving reports whether the driver is ending so that another takes its place.
	leaving func() bool

	mu          sync.Mutex
	workers     []remote.Member
	running     int
	progress    time.Time // when a stage last began or ended
	interrupted bool      // some stage has been cut short
}

// The workflows.
const (
	stageWorkflow = "Stage"
	rollWorkflow  = "Roll"
)

func (d *dispatcher) host() error {
	w := worker.New(d.Client, d.ownQueue(d.job.Epoch), worker.Options{
		LocalActivityWorkerOnly: true, StickyScheduleToStartTimeout: 2 * time.Second,
		DeadlockDetectionTimeout: time.Minute, // the driver may be busy, or paused
	})
	w.RegisterWorkflowWithOptions(runStage, workflow.RegisterOptions{Name: stageWorkflow})
	w.RegisterWorkflowWithOptions(callRoll, workflow.RegisterOptions{Name: rollWorkflow})
	return w.Start() // it ends with the process
}

// Workers implements remote.Dispatcher.
func (d *dispatcher) Workers() []remote.Member {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.workers
}

// Run implements remote.Dispatcher.
func (d *dispatcher) Run(ctx context.Context, stage remote.Stage) (outcome remote.Outcome, err error) {
	d.count(1)
	defer d.count(-1)
	err = d.execute(ctx, stage.ID, &outcome, stageWorkflow, d.queue(), stage)
	if failure, ok := errors.AsType[*temporal.ActivityError](err); ok {
		err = fmt.Errorf("a task could not be done in %d attempts: %w", dag.MaxAttempts, failure.Unwrap())
	}
	return outcome, err
}

func (d *dispatcher) count(stages int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.running, d.progress = d.running+stages, time.Now()
}

// The server may be away for so long, as when it is restarted.
const longestOutage = 2 * time.Minute

// execute starts a workflow, unless one of that ID is running or has completed, and gets its result.
func (d *dispatcher) execute(ctx context.Context, id string, result any, name string, arguments ...any) error {
	options := client.StartWorkflowOptions{
		ID: fmt.Sprintf("%s/%s/%s/%s", d.job.Folder, d.job.Epoch, d.binary[:8], id), TaskQueue: d.ownQueue(d.job.Epoch),
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING, WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY,
		WorkflowExecutionTimeout: longestTask, EnableEagerStart: true,
	}
	for reached := time.Now(); ; time.Sleep(time.Second) {
		run, err := d.ExecuteWorkflow(ctx, options, name, arguments...)
		if err == nil {
			err, reached = run.Get(ctx, result), time.Now()
		}
		switch {
		case err != nil && ctx.Err() != nil:
			d.abandon(options.ID)
			return context.Cause(ctx)
		case !mayPass(err):
			return err
		case time.Since(reached) > longestOutage:
			return fmt.Errorf("cannot reach Temporal any more: %w", err)
		}
		d.log.Warn("Temporal does not answer; trying again", "error", err)
	}
}

func mayPass(err error) bool {
	if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); ended {
		return false
	}
	return errors.Is(err, context.DeadlineExceeded) || slices.ContainsFunc([]any{
		new(*serviceerror.Unavailable), new(*serviceerror.DeadlineExceeded), new(*serviceerror.ResourceExhausted),
		new(*serviceerror.Internal), new(*serviceerror.Canceled), new(*serviceerror.NotFound),
	}, func(target any) bool { return errors.As(err, target) })
}

// abandon ends a workflow. Its tasks learn of that at their next heartbeat.
func (d *dispatcher) abandon(id string) {
	if d.leaving() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	if d.TerminateWorkflow(ctx, id, "", "the driver no longer wants it") == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.interrupted = true
	}
}
