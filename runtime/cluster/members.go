package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/storage"
)

// This file finds out which workers there are.

// list asks Temporal who polls the shared queue. A live worker does at least once a minute,
// and a dead one is listed for some minutes more.
func (d *dispatcher) list(ctx context.Context) error {
	described, err := d.DescribeTaskQueue(ctx, d.queue(), enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return err
	}
	slices.SortFunc(described.Pollers, func(a, b *taskqueue.PollerInfo) int {
		return b.LastAccessTime.AsTime().Compare(a.LastAccessTime.AsTime())
	})
	var workers []remote.Member
	for _, poller := range described.Pollers {
		if m, ok := memberOf(poller.Identity); ok {
			workers = append(workers, m)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(workers) > 0 {
		d.workers = workers
	}
	return nil
}

// So many workers are asked at once whether they are there.
const rollSize = 32

// await returns once a worker answers that it sees the job's scratch folder.
func (d *dispatcher) await(ctx context.Context, patience time.Duration, folder string) error {
	start, told := time.Now(), false
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		var r roll
		if err := d.list(ctx); err != nil {
			return fmt.Errorf("cannot ask Temporal for the workers: %w", err)
		}
		if workers := d.Workers(); len(workers) > 0 {
			if err := d.execute(ctx, "roll/"+storage.RandomName(), &r, rollWorkflow, d.queue(), d.job, workers[:min(len(workers), rollSize)]); err != nil {
				return err
			}
		}
		switch waited := time.Since(start); {
		case r.Sees:
			return nil
		case r.Worker != "":
			return fmt.Errorf("%w: the worker %s does not see what the driver has put in %s; give all the same --scratch, and access to it", errUnshared, r.Worker, folder)
		case waited >= patience:
			return fmt.Errorf("%w on the task queue %s after %v; start this very binary with \"worker\" and the same --temporal", errNoWorkers, d.queue(), patience)
		case waited > 2*time.Second && !told:
			told = true
			d.log.Warn("waiting for a worker", "queue", d.queue())
		}
	}
	return context.Cause(ctx)
}

var (
	errNoWorkers = errors.New("no workers")
	errUnshared  = errors.New("the scratch location is not shared")
)

// watch keeps the list up to date, and the job's mark in place. It returns an error if a stage
// waits, and no worker is left.
func (d *dispatcher) watch(ctx context.Context, patience time.Duration, store *scratch.Store) error {
	for tick := time.Tick(2 * time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		_, _ = d.list(ctx), remote.KeepMark(store, d.job) // a stage reports an outage that lasts
		d.mu.Lock()
		stalled := d.running > 0 && time.Since(d.progress) > heartbeatTimeout
		d.mu.Unlock()
		if stalled {
			// Workers that were cut off from Temporal take a while to find it again.
			if err := d.await(ctx, max(patience, time.Minute), store.Folder); errors.Is(err, errNoWorkers) {
				return err
			}
			d.count(0)
		}
	}
}
