package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"

	"golang.org/x/term"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/watch"
)

// A Service does what some flags ask, from before a job's first query until stop is called.
// Each is a package of its own, which a job links only if it is to have it.
type Service func(*Flags, *watch.Recorder) (stop func() error, err error)

// The services, each by the last name of its package.
const (
	Profile = "profile"
	Report  = "report"
	UI      = "ui"

	// Clustered is linked like a service, but sets [Cluster].
	Clustered = "cluster"
)

var services = map[string]Service{}

// Provide is called by the package of a service as it is initialised.
func Provide(name string, s Service) { services[name] = s }

// Services returns those that the flags ask for, in the order in which they start.
func (f *Flags) Services() (names []string) {
	if f.UI != "" {
		names = append(names, UI)
	}
	if f.Report != "" {
		names = append(names, Report)
	}
	if f.CPUProfile+f.HeapProfile != "" {
		names = append(names, Profile)
	}
	return names
}

func (f *Flags) showsTasks() bool { return f.detailed || f.Report != "" || f.UI != "" }

// watchers are those that follow a job.
type watchers struct {
	*watch.Recorder                 // nil unless a flag wants what it keeps
	progress        *watch.Progress // nil unless there is a terminal
}

// around returns a writer whose text is not mixed with progress bars.
func (w *watchers) around(to io.Writer) io.Writer {
	if w.progress == nil {
		return to
	}
	return w.progress.Around(to)
}

// measure calls run with a new engine, whose memory is limited and which is watched as
// the flags ask.
func (f *Flags) measure(ctx context.Context, run func(context.Context, *exec.Engine, *watchers) error) (err error) {
	engine := f.Engine()
	engine.Scheduler.Observe = func(dag.Attempt) error { return checkMemory(f.MemoryLimit) }
	w := f.watch(engine)
	if f.loaders != nil {
		engine.Loader = func(t *table.Table) store.Loader { return f.loaders(t, w.Recorder) }
	}
	stops, err := f.startServices(w.Recorder)
	if err == nil && f.serves {
		err = run(ctx, engine, w)
	} else if err == nil {
		err = onCluster(ctx, engine, func(ctx context.Context) error { return run(ctx, engine, w) })
	}
	if w.progress != nil {
		w.progress.Stop()
	}
	if w.Recorder != nil {
		w.End(readMetric("/memory/classes/total:bytes"), err)
	}
	if f.Metrics != "" {
		w.View(func(record *watch.Record) { err = errors.Join(err, writeJSON(f.Metrics, record)) })
	}
	for _, stop := range slices.Backward(stops) {
		err = errors.Join(err, stop())
	}
	return err
}

func (f *Flags) watch(engine *exec.Engine) *watchers {
	w := new(watchers)
	if f.drawsProgress() {
		w.progress = watch.NewProgress(engine, os.Stderr, func() int {
			width, _, _ := term.GetSize(int(os.Stderr.Fd()))
			return cmp.Or(max(width, 0), 80)
		})
	}
	engine.Cache.Notice = w.around(os.Stderr)
	if f.Log.On {
		options := &slog.HandlerOptions{Level: f.Log.Level}
		if engine.Logger = slog.New(slog.NewTextHandler(engine.Cache.Notice, options)); f.LogJSON {
			engine.Logger = slog.New(slog.NewJSONHandler(engine.Cache.Notice, options))
		}
		watch.Log(engine)
	}
	switch {
	case f.showsTasks():
		w.Recorder = watch.NewRecorder(engine, watch.Tasks)
	case f.recorded || f.Metrics != "":
		w.Recorder = watch.NewRecorder(engine, watch.Totals)
	}
	return w
}

func (f *Flags) drawsProgress() bool {
	// Of Windows' consoles, only those that say who they are take escape codes unasked.
	plain := os.Getenv("TERM") == "dumb" || runtime.GOOS == "windows" && os.Getenv("WT_SESSION")+os.Getenv("TERM") == ""
	return !f.NoProgress && !plain && term.IsTerminal(int(os.Stderr.Fd()))
}

func (f *Flags) startServices(recorder *watch.Recorder) (stops []func() error, _ error) {
	for _, name := range f.Services() {
		start := services[name]
		if start == nil {
			how := "build it with rddc build"
			if name == UI {
				how += " --ui"
			}
			return stops, fmt.Errorf("this job was built without its %s; %s, or import _ %q", name, how, ServicePackage(name))
		}
		stop, err := start(f, recorder)
		if err != nil {
			return stops, err
		}
		stops = append(stops, stop)
	}
	return stops, nil
}

// ServicePackage returns the import path of a service.
func ServicePackage(name string) string {
	if name != Clustered {
		name = "job/" + name
	}
	return "github.com/rddc/rddc/runtime/" + name
}

// query starts the n-th query of the job, and returns the function that ends it.
func (w *watchers) query(ctx context.Context, engine *exec.Engine, n int, name, origin string) func(rows int, err error) *watch.Query {
	logged, recorded := watch.LogQuery(ctx, engine, origin), w.Query(n, name, origin)
	return func(rows int, err error) *watch.Query {
		logged(rows, err)
		return recorded(rows)
	}
}

func writeJSON(path string, v any) error {
	text, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}
