package exec

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/fileset"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// Open checks a table against its files, and loads it if it is to be cached.
func (r *Run) Open(t *table.Table) (table.Source, error) {
	r.mu.Lock()
	if r.tables == nil {
		r.tables = map[*table.Table]func() (table.Source, error){}
	}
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
	source, bound := r.Bound(t)
	if bound && !t.Cached {
		return table.WithParts(source, t.Fields), nil
	}
	// A slice keeps its strings as the table's first version needs them.
	if bound && !t.Arranged() && t.FirstVersion().Cached && t.Leaves() == nil {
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

func (r *Run) openFiles(t *table.Table) (table.Source, error) {
	files, err := r.list(t)
	if err != nil {
		return nil, err
	}
	version := fileset.VersionOf(files)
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
	version *fileset.Version
}

// Constants implements table.Prunable.
func (u unreplaced) Constants(partition int, fields []int) []column.Vector {
	return table.Constants(u.Source, partition, fields)
}

func (u unreplaced) Read(partition int, fields []int) (table.Reader, error) {
	if path, replaced := u.version.Replaced(); replaced {
		return nil, fmt.Errorf("%s was replaced after table %s was opened; query the new rows in another job", path, u.name)
	}
	return u.Source.Read(partition, fields)
}
