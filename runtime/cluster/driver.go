package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/storage"
)

// Drive implements job.Clustering.
func (f *flags) Drive(ctx context.Context, engine *exec.Engine, run func(context.Context) error) (err error) {
	if f.temporal == "" && f.scratch == "" && f.runID == "" {
		return run(ctx)
	}
	if err := f.check(); err != nil {
		return err
	}
	c, err := f.connect(ctx, "", loggerOf(engine, slog.LevelWarn))
	if err != nil {
		return err
	}
	// The folder must be cleared even once the job has been cancelled.
	system, err := engine.Storage.ForWriting(context.WithoutCancel(ctx), f.scratch)
	if err != nil {
		return err
	}
	d := &dispatcher{connection: c, job: remote.Job{Folder: "rddc-" + cmp.Or(f.runID, storage.RandomName())}, leaving: f.evicted()}
	store := &scratch.Store{System: system, Folder: storage.Join(f.scratch, d.job.Folder), Cache: newCache(memoryOf(engine))}
	var rejoined bool
	if d.job.Epoch, rejoined, err = remote.Begin(store); err != nil {
		return err
	}
	if err = d.host(); err == nil {
		err = d.await(ctx, f.wait, store.Folder)
	}
	if err != nil && rejoined {
		return err // what the last driver has done is still worth having
	}
	defer func(given context.Context) { err = errors.Join(err, d.end(store, err != nil && given.Err() == nil)) }(ctx)
	if err != nil {
		return err
	}
	if rejoined {
		c.log.Warn("rejoining the run; stages that it has finished are not run again", "run", f.runID)
	}
	engine.Memory.Limit = d.plannedMemory(engine)
	d.job.Memory = engine.Memory.Limit

	ctx, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer cancel(nil)
	watcher.Go(func() { cancel(d.watch(ctx, f.wait, store)) })
	driver := remote.NewDriver(ctx, remote.Options{
		Job: d.job, Store: store, Dispatcher: d, Scheduler: engine.Scheduler, Log: c.log,
		Binary: c.binary, Arguments: telling(f.set, os.Args[1:]), Rejoinable: f.runID != "", MaxPartitions: f.taskPartitions,
	})
	if engine.Scheduler.Remote = driver; driver.Rejoinable {
		engine.Once = driver.Once
	}
	return run(ctx)
}

// plannedMemory is the limit that the driver was given, or else the least that anybody has.
func (d *dispatcher) plannedMemory(engine *exec.Engine) int64 {
	limit := memoryOf(engine)
	for i := 0; engine.Memory.Limit == 0 && i < len(d.Workers()); i++ {
		limit = min(limit, d.Workers()[i].Memory)
	}
	return limit
}

// evicted returns a test of whether a run that can be rejoined has got SIGTERM, as it does
// when Kubernetes moves it. Ctrl-C means that the job is not wanted, and that does not.
func (f *flags) evicted() func() bool {
	signals := make(chan os.Signal, 1)
	if f.runID != "" {
		signal.Notify(signals, syscall.SIGTERM)
	}
	return func() bool { return len(signals) > 0 }
}

func (d *dispatcher) end(store *scratch.Store, failed bool) error {
	if d.leaving() {
		return nil
	}
	d.mu.Lock()
	interrupted := d.interrupted
	d.mu.Unlock()
	if interrupted {
		time.Sleep(2 * heartbeatEvery) // so that no task writes after this
	}
	if err := remote.End(store, d.job, failed); err != nil {
		return fmt.Errorf("cannot remove %s: %w", store.Folder, err)
	}
	return nil
}
