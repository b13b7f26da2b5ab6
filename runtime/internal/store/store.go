// Package store keeps cached tables as memory-mapped blocks of encoded columns.
//
// A cached table is derived data. Beside its file lies a seal that names the source
// files as they were when it was loaded, and the file itself as it was written. If
// anything differs, or the seal is missing, the table is loaded again.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/table"
)

// formatVersion changes with the layout of the file, and with any change to the
// values that a reader gives for the same input.
const formatVersion = 4

// How often a load starts over because its source changed under it.
const loadAttempts = 3

// A Lineage says how to make a cached table.
type Lineage struct {
	Table *table.Table

	// Key tells the table's rows from those of any other table, given the same files.
	// Variant tells apart the ways to compute them that may give another order.
	Key, Variant string
	Origin       string // where the rows come from, for people to read

	// List returns the files that the rows come from, and Open the rows in those files.
	List func() ([]table.File, error)
	Open func(files []table.File, scratch Scratch) (table.Source, error)
	Each table.ForEach

	Loader Loader // unless nil, it takes the place of Open for a copy in the directory
}

func (l *Lineage) entry(dir cachedir.Dir) cachedir.Entry {
	variant := fmt.Sprint(formatVersion, unsafe.Sizeof(segment{}), l.Table.DistributeBy, l.Table.SortBy, l.Variant)
	return dir.Entry(cachedir.Tables, l.Key, variant)
}

func (l *Lineage) load(ctx context.Context, file io.Writer, files []table.File, scratch Scratch) (err error) {
	source, err := l.Open(files, scratch)
	if err != nil {
		return err
	}
	if spool, ok := source.(*Spool); ok {
		defer func() { err = errors.Join(err, spool.Close()) }()
	}
	return load(ctx, file, scratch, l.Table, source, l.Each)
}

// InMemory returns a table in its cached form, and neither reads nor keeps a copy.
func InMemory(ctx context.Context, l *Lineage) (*Table, error) {
	var file memory
	if err := l.load(ctx, &file, nil, func() (medium, error) { return new(memory), nil }); err != nil {
		return nil, err
	}
	return newTable(file.Bytes(), l.Table, file.Close), nil
}

// Open returns the cached form of a table, loading it unless the directory has a fresh
// copy. Of the jobs that need it at once, one loads it and the others wait.
func Open(ctx context.Context, dir cachedir.Dir, l *Lineage) (*Table, error) {
	c := storedCopy{Lineage: l, dir: dir, entry: l.entry(dir)}
	if cached, err := c.reopen(false); !errors.Is(err, errStale) {
		return cached, err
	}
	release, err := c.entry.Lock(ctx, func() { dir.Noticef("waiting for another job to load table %s", l.Table.Name) })
	if err != nil {
		return nil, fmt.Errorf("caching table %s: %w", l.Table.Name, err)
	}
	defer release()
	if cached, err := c.reopen(true); !errors.Is(err, errStale) {
		return cached, err
	}
	for range loadAttempts {
		if cached, err := c.create(ctx); !errors.Is(err, ErrSourceChanged) {
			return cached, err
		}
	}
	return nil, fmt.Errorf("table %s: its files changed during each of %d tries to cache it; wait until they are written, or do not cache it",
		l.Table.Name, loadAttempts)
}

// Drop removes the copies of some tables, in whatever arrangement, but not those that
// are to be kept. It leaves one that another job is loading.
func Drop(dir cachedir.Dir, dropped, kept []*Lineage) error {
	entries, err := dir.List()
	for _, stored := range entries {
		drops := func(l *Lineage) bool { return l.entry(dir).SameKey(stored.Entry) }
		keeps := func(l *Lineage) bool { return l.entry(dir) == stored.Entry }
		if slices.ContainsFunc(dropped, drops) && !slices.ContainsFunc(kept, keeps) {
			if removeErr := stored.Remove(); !errors.Is(removeErr, cachedir.ErrInUse) {
				err = errors.Join(err, removeErr)
			}
		}
	}
	return err
}

// A Description is what a stored table says of itself.
type Description struct {
	Name, Origin string
	Rows         int64
}

// Describe reads the description of an entry of cachedir.Tables, unless it is damaged.
func Describe(entry cachedir.Entry) (_ Description, ok bool) {
	text, _ := os.ReadFile(entry.Path + sealSuffix)
	s, ok := parseSeal(text)
	return s.Description, ok
}
