// Package exec is what generated stages call. It makes RDDs of stages and of the
// exchanges between them, and owns all that happens once for a batch or a task.
package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// An Engine is what queries run on. It must not change once it is in use.
type Engine struct {
	Scheduler *dag.Scheduler
	Storage   storage.Systems
	Cache     cachedir.Dir // its zero fields are filled from the user's settings

	// Memory bounds what all its runs hold. If nil, they share the default limit with
	// all others in the process.
	Memory *spill.Budget

	// Static keeps the compiler's choice of the side that each join indexes, whatever the
	// sides turn out to hold. It is for measuring what replanning gains.
	Static bool

	// ObserveScan, unless nil, is told what each task read of a table, from many goroutines.
	ObserveScan func(table string, counts column.Counts)

	// ObserveSkipped is told, as a run closes, of the rows that readers passed over. If it
	// is nil, they are reported on standard error.
	ObserveSkipped func(table.Skipped)

	// Logger, unless nil, is told of each query. See watch.Log for the rest.
	Logger *slog.Logger

	// Loader, unless nil, returns how another process loads a cached table, or nil if this one does.
	Loader func(*table.Table) store.Loader

	// Once, unless nil, is what [Run.WriteOnce] does.
	Once func(location string, write func(committing func() error) error) error

	// These take the place of a table's declared location.
	Locations map[string]string // by the table's name in lower case
	Bound     map[*table.Table]table.Source
}

// Location returns where the engine looks for a table's files.
func (e *Engine) Location(t *table.Table) string {
	if location, given := e.Locations[strings.ToLower(t.Name)]; given {
		return location // even if empty: an unset variable must not mean the declared data
	}
	return t.Location
}

// A Run is some queries that see the same tables: each is opened once, at first use.
type Run struct {
	*Engine
	ctx     context.Context
	space   *spill.Space
	skipped *table.SkipLog

	listed map[*table.Table][]table.File // the files of the tables that are not to be listed again

	mu      sync.Mutex
	tables  map[*table.Table]func() (table.Source, error)
	closers []io.Closer

	resuming int  // see Resuming
	hosting  bool // it is a worker's, and stands for a driver's
}

// NewRun starts a run, which ends with ctx.
func (e *Engine) NewRun(ctx context.Context) *Run {
	space := &spill.Space{Budget: cmp.Or(e.Memory, &defaultMemory), Dir: func() (string, error) {
		dir, err := e.Cache.Resolved()
		return dir.Path, err
	}}
	skipped := new(table.SkipLog)
	return &Run{
		Engine: e, ctx: table.WithSkipLog(space.Into(ctx), skipped), space: space, skipped: skipped,
		tables: map[*table.Table]func() (table.Source, error){}, closers: []io.Closer{space},
	}
}

var defaultMemory spill.Budget

// Context returns that with which the run ends, and under which its tasks must run.
func (r *Run) Context() context.Context { return r.ctx }

// Close releases the run's tables. No string that a stage saw may be used after it.
func (r *Run) Close() error {
	errs := []error{r.reportSkipped()}
	for _, closer := range r.closers {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}

// Open checks a table against its files, and loads it if it is to be cached.
func (r *Run) Open(t *table.Table) (table.Source, error) {
	r.mu.Lock()
	if r.tables[t] == nil {
		r.tables[t] = sync.OnceValues(func() (table.Source, error) { return r.open(t) })
	}
	open := r.tables[t]
	r.mu.Unlock()
	return open()
}

func (r *Run) open(t *table.Table) (table.Source, error) {
	if r.hosting {
		return nil, fmt.Errorf("a task on a cluster cannot open the table %s", t.Name)
	}
	if t.Cached && r.Scheduler.Remote != nil {
		return r.openSpread(t)
	}
	// A slice keeps its strings as the table's first version needs them.
	if source, bound := r.bound(t); bound && !t.Arranged() && (!t.Cached || t.FirstVersion().Cached) {
		return source, nil
	}
	if !t.Cached {
		return r.openFiles(t)
	}
	cached, err := r.openCached(t)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closers = append(r.closers, cached)
	return cached, nil
}

func (r *Run) bound(t *table.Table) (table.Source, bool) {
	source, ok := r.Bound[t.FirstVersion()]
	return source, ok
}

func (r *Run) openFiles(t *table.Table) (table.Source, error) {
	files, err := r.list(t)
	if err != nil {
		return nil, err
	}
	version := publish.VersionOf(files)
	source, err := r.OpenFiles(t, files, r.each(t))
	if err != nil {
		return nil, err
	}
	return unreplaced{source, t.Name, version}, nil
}

func (r *Run) list(t *table.Table) ([]table.File, error) {
	if files, ok := r.listed[t.FirstVersion()]; ok {
		return files, nil
	}
	location := r.Location(t)
	if location == "" && t.Location == "" {
		return nil, fmt.Errorf("table %s has no LOCATION, and was given none for this run", t.Name)
	}
	if t.Format == nil {
		return nil, fmt.Errorf("table %s cannot be read from files: its declaration has no USING", t.Name)
	}
	files, err := r.Storage.List(r.ctx, location)
	if err != nil && (!t.Written || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, storage.ErrNoFiles)) {
		return nil, fmt.Errorf("table %s: %w", t.Name, err)
	}
	return files, nil
}

// An unreplaced source fails once a save has replaced the files that it divided.
type unreplaced struct {
	table.Source
	name    string
	version *publish.Version
}

// Constants implements table.Prunable.
func (u unreplaced) Constants(partition int, fields []int) []column.Vector {
	if prunable, ok := u.Source.(table.Prunable); ok {
		return prunable.Constants(partition, fields)
	}
	return nil
}

func (u unreplaced) Read(partition int, fields []int) (table.Reader, error) {
	if path, replaced := u.version.Replaced(); replaced {
		return nil, fmt.Errorf("%s was replaced after table %s was opened; query the new rows in another job", path, u.name)
	}
	return u.Source.Read(partition, fields)
}
