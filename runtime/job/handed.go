package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"slices"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/job/handover"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/watch"
)

// MainHandedOver is Main for a job that rddc has started with a [handover.Job].
func (s Script) MainHandedOver() {
	handed, flags := handover.Received(), s.parseFlags()
	watch.Describe(handed.Plans)
	if handed.Unaligned {
		flags.Format = Tabs
	}
	flags.loaders = func(t *table.Table, recorder *watch.Recorder) store.Loader {
		loader := handed.Loaders[slices.Index(s.Tables, t)]
		if loader == nil {
			return nil
		}
		return func(ctx context.Context, sources string, file *os.File) error {
			return flags.delegate(ctx, handed.Rddc, &handover.Load{Loader: *loader, Sources: sources}, file, recorder)
		}
	}
	flags.process(func(ctx context.Context) error {
		if ctx = handed.Attend(ctx); handed.Load != nil {
			err := s.load(ctx, flags, handed.Load)
			if handed.Orphaned() {
				return os.Remove(handed.Load.Outcome)
			}
			return err
		}
		err := s.Run(ctx, flags, os.Stdout)
		if err != nil && handed.Parent != 0 && ctx.Err() != nil {
			os.Exit(1) // its parent was interrupted too, and says so
		}
		return err
	})
}

// An outcome is what a loader tells the job that started it.
type outcome struct {
	watch.Record
	sourceChanged bool
}

// delegate has a loader write a table to a file. The job keeps the lock, the seal and the
// retries, so the table is cached by just the same rules as if it had read it itself.
func (f *Flags) delegate(ctx context.Context, rddc string, load *handover.Load, file *os.File, recorder *watch.Recorder) error {
	answer, err := os.CreateTemp("", "rddc-*.load")
	if err != nil {
		return err
	}
	_ = answer.Close() // nothing was written
	defer func() { _ = os.Remove(answer.Name()) }()

	load.Outcome, load.Detail = answer.Name(), f.showsTasks()
	args := append([]string{"load"}, f.engineOnly().Args()...)
	job := &handover.Job{Literals: load.Literals, Load: load}
	if err := job.Run(ctx, rddc, args, func(cmd *osexec.Cmd) { cmd.Stdin, cmd.Stdout = os.Stdin, file }); err != nil {
		return cmp.Or(context.Cause(ctx), fmt.Errorf("running the loader of a cached table: %w", err))
	}
	var o outcome
	text, err := os.ReadFile(answer.Name())
	if err = errors.Join(err, handover.Decode(text, &o)); err != nil {
		return err
	}
	switch recorder.Adopt(&o.Record); {
	case o.sourceChanged:
		return store.ErrSourceChanged
	case o.Error != "":
		return errors.New(o.Error)
	}
	return nil
}

// load is the other side of delegate.
func (s Script) load(ctx context.Context, flags *Flags, load *handover.Load) error {
	var recorder *watch.Recorder
	flags.recorded, flags.detailed = true, load.Detail
	err := flags.measure(ctx, func(ctx context.Context, engine *exec.Engine, w *watchers) error {
		recorder = w.Recorder
		defer recorder.Opening()()
		run := engine.NewRun(ctx)
		return errors.Join(run.WriteCached(s.Tables[load.Table], load.Sources, os.Stdout), run.Close())
	})
	if ctx.Err() != nil {
		err = context.Cause(ctx) // the job says so, if it is still there
	}
	o := outcome{sourceChanged: errors.Is(err, store.ErrSourceChanged)}
	if recorder.View(func(r *watch.Record) { o.Record = *r }); err != nil {
		o.Error = err.Error()
	}
	return os.WriteFile(load.Outcome, handover.Encode(&o), 0o600)
}
