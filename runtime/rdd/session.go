// Package rdd is what Go programs import from rddc: jobs over resilient distributed
// datasets, the sessions on which jobs and generated queries run, and the Go types of
// SQL values.
//
// The functions given to operators run on many goroutines at once, and may run again
// for the same rows. They may change their arguments.
package rdd

import (
	"io/fs"
	"log/slog"
	"strings"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/bytesize"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/watch"
)

// A Session is the workers that queries run on, and where their tables come from.
// It is safe for concurrent use, and holds nothing between queries that needs closing.
//
// A nil or zero Session uses all cores and reads each table from its declared location.
type Session struct{ engine exec.Engine }

// An Option sets up a Session. Generated code adds one for each table, which binds
// it to a slice.
type Option func(*exec.Engine)

// NewSession returns a session with the given options.
func NewSession(options ...Option) *Session {
	s := &Session{exec.Engine{Scheduler: dag.NewScheduler(0), Bindings: make([]exec.Binding, 0, len(options))}}
	for _, option := range options {
		option(&s.engine)
	}
	watch.Log(&s.engine)
	return s
}

var defaultSession = NewSession()

// Engine is for generated code.
func (s *Session) Engine() *exec.Engine {
	if s == nil || s.engine.Scheduler == nil {
		s = defaultSession
	}
	return &s.engine
}

// WithWorkers runs at most n tasks at once, over all of the session's queries.
func WithWorkers(n int) Option { return func(e *exec.Engine) { e.Scheduler = dag.NewScheduler(n) } }

// WithMemoryLimit has the session's queries hold about so many bytes between them, and
// keep further rows in files under the cache directory. Without it, all sessions share
// GOMEMLIMIT, or most of what the machine or the container has.
func WithMemoryLimit(bytes int64) Option {
	return func(e *exec.Engine) { e.Memory = &spill.Budget{Limit: max(bytes, 0)} }
}

// WithCacheDir keeps cached tables in dir, not in the user's cache directory.
func WithCacheDir(dir string) Option { return func(e *exec.Engine) { e.Cache.Path = dir } }

// WithCacheLimit bounds the cache directory at so many bytes.
func WithCacheLimit(bytes int64) Option {
	return func(e *exec.Engine) { e.Cache.Limit = bytesize.Size(bytes) }
}

// WithFS reads locations from fsys, such as an embed.FS, and not from the disk. Locations
// with a scheme, and all that are written, stay where they were.
func WithFS(fsys fs.FS) Option { return func(e *exec.Engine) { e.Storage.FS = fsys } }

// Skipped says which rows of a table were passed over.
type Skipped = table.Skipped

// WithSkipped calls f at the end of a query or a job, for each table that has passed over
// rows or has the option rejects. Without it, their number goes to standard error.
func WithSkipped(f func(Skipped)) Option { return func(e *exec.Engine) { e.ObserveSkipped = f } }

// WithLogger has the session log to l: each task at the level Debug, each query and each
// choice made at run time at Info, and failed tasks and skipped rows at Warn.
func WithLogger(l *slog.Logger) Option { return func(e *exec.Engine) { e.Logger = l } }

// WithLocation reads the named table from a file, folder or glob of the caller's
// choice, in the format that the table declares.
func WithLocation(table, location string) Option {
	return func(e *exec.Engine) {
		if e.Locations == nil {
			e.Locations = map[string]string{}
		}
		e.Locations[strings.ToLower(table)] = location
	}
}
