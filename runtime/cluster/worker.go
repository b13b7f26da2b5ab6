package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/storage"
)

// The activities.
const (
	runTask = "RunTask"
	answer  = "Answer"
)

const (
	heartbeatTimeout = 10 * time.Second
	heartbeatEvery   = time.Second // which is also how soon a task learns that it is not wanted
)

// Serve implements job.Clustering.
func (f *flags) Serve(ctx context.Context, engine *exec.Engine) error {
	if err := f.check(); err != nil {
		return err
	}
	if _, err := engine.Storage.ForWriting(ctx, f.scratch); err != nil {
		return err
	}
	host, _ := os.Hostname()
	// A task uses all cores. One more keeps them busy while it waits for scratch, or for its last partitions.
	self := remote.Member{ID: host + "-" + storage.RandomName()[:8], Slots: 2 + engine.Scheduler.Workers()/8, Memory: memoryOf(engine)}
	c, err := f.connect(ctx, identityOf(self), loggerOf(engine, slog.LevelInfo))
	if err != nil {
		return err
	}
	defer c.Close()
	s := &server{&remote.Worker{Member: self, Engine: engine, Scratch: f.scratch, Cache: newCache(self.Memory), Log: c.log}, make(chan struct{}, self.Slots)}
	failed := make(chan error, 2)
	for queue, options := range map[string]worker.Options{
		// It polls here for workflows too. None come, but so it is listed however busy it is.
		c.queue(): {MaxConcurrentActivityExecutionSize: self.Slots},
		// It takes these at once, and has them wait. So one that is not taken means that it is gone.
		c.ownQueue(self.ID): {DisableWorkflowWorker: true},
	} {
		options.MaxHeartbeatThrottleInterval, options.WorkerStopTimeout, options.OnFatalError = heartbeatEvery, 3*time.Second, func(err error) { failed <- err }
		w := worker.New(c.Client, queue, options)
		w.RegisterActivityWithOptions(s.run, activity.RegisterOptions{Name: runTask})
		w.RegisterActivityWithOptions(s.Sees, activity.RegisterOptions{Name: answer})
		if err := w.Start(); err != nil {
			return fmt.Errorf("cannot serve the cluster at %s: %w", f.temporal, err)
		}
		defer w.Stop()
	}
	go s.Tidy(ctx)
	c.log.Info("serving", "worker", self.ID, "queue", c.queue(), "scratch", f.scratch)
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

// Temporal lists those who poll a queue by their identities, so a worker's says all about it.
const identityFormat = "%s slots=%d memory=%d"

func identityOf(m remote.Member) string { return fmt.Sprintf(identityFormat, m.ID, m.Slots, m.Memory) }

func memberOf(identity string) (m remote.Member, ok bool) {
	_, err := fmt.Sscanf(identity, identityFormat, &m.ID, &m.Slots, &m.Memory)
	return m, err == nil
}

type server struct {
	*remote.Worker
	slots chan struct{} // for the tasks of both queues
}

func (s *server) run(ctx context.Context, a remote.Assignment) (remote.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for tick := time.Tick(heartbeatEvery); ctx.Err() == nil; {
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-ctx.Done():
			}
		}
	}()
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return remote.Result{}, ctx.Err()
	}
	return s.Do(ctx, a)
}
