// Package exec is what generated stages call. It makes RDDs of stages and of the
// exchanges between them, and owns all that happens once for a batch or a task.
package exec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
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
	Bindings  []Binding
}

// A Binding gives a table rows that are in memory.
type Binding struct {
	Table  *table.Table
	Source table.Source
}

// Bound returns the source that a table was last bound to, if any.
func (e *Engine) Bound(t *table.Table) (table.Source, bool) {
	for _, b := range slices.Backward(e.Bindings) {
		if b.Table == t.FirstVersion() {
			return b.Source, true
		}
	}
	return nil, false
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
	kit     *kit // nil unless it is a Call's

	listed map[*table.Table][]table.File // the files of the tables that are not to be listed again

	mu      sync.Mutex
	tables  map[*table.Table]func() (table.Source, error)
	closers []io.Closer

	resuming int  // see Resuming
	hosting  bool // it is a worker's, and stands for a driver's

	own struct { // what space and skipped point to, made in one piece with the rest
		space   spill.Space
		skipped table.SkipLog
	}
}

// NewRun starts a run, which ends with ctx.
func (e *Engine) NewRun(ctx context.Context) *Run {
	r := new(Run)
	r.start(ctx, e)
	return r
}

func (r *Run) start(ctx context.Context, e *Engine) {
	r.Engine, r.space, r.skipped = e, &r.own.space, &r.own.skipped
	r.space.Budget, r.space.Dir = cmp.Or(e.Memory, &defaultMemory), e.spillDir
	r.ctx = table.WithSkipLog(r.space.Into(ctx), r.skipped)
}

func (e *Engine) spillDir() (string, error) {
	dir, err := e.Cache.Resolved()
	return dir.Path, err
}

var defaultMemory spill.Budget

// Context returns that with which the run ends, and under which its tasks must run.
func (r *Run) Context() context.Context { return r.ctx }

// Close releases the run's tables. No string that a stage saw may be used after it.
func (r *Run) Close() error {
	err := errors.Join(r.reportSkipped(), r.space.Close())
	for _, closer := range r.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}
