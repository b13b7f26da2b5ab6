package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/internal/bytesize"
	"github.com/rddc/rddc/runtime/storage"
)

var errStale = errors.New("the cache has no fresh copy")

// ErrSourceChanged makes a load start over.
var ErrSourceChanged = errors.New("the source changed while it was read")

// A storedCopy is a table's place in the cache directory. Only the job that has locked
// it writes there. Others need no lock to read, since a file never changes once it has
// its name, and a seal that is half written or for another file is not believed.
type storedCopy struct {
	*Lineage
	dir   cachedir.Dir
	entry cachedir.Entry
}

func (c storedCopy) sealPath() string { return c.entry.Path + sealSuffix }

// reopen maps the copy, or returns errStale. With the lock, it goes on to hash a file
// that the seal does not trust.
func (c storedCopy) reopen(locked bool) (*Table, error) {
	files, err := c.List()
	if err != nil {
		return nil, err
	}
	sources, err := storage.Fingerprint(files)
	if err != nil {
		return nil, err
	}
	text, _ := os.ReadFile(c.sealPath())
	s, ok := parseSeal(text)
	if !ok || s.sources != sources {
		return nil, errStale
	}
	data, err := os.Open(c.entry.Path)
	if err != nil {
		return nil, errStale
	}
	defer func() { _ = data.Close() }() // the mapping outlives it
	if info, err := data.Stat(); err == nil && (s.trusts(storage.Identity(info)) || locked && c.verify(data, info, s)) {
		if cached, err := mapTable(data, c.entry.Path, c.Table); err == nil {
			cachedir.Touch(c.sealPath())
			return cached, nil
		}
	}
	return nil, errStale
}

// verify reports whether the file has the sealed contents, and if so seals it anew.
func (c storedCopy) verify(data *os.File, info fs.FileInfo, s seal) bool {
	if sum, err := checksum(data); err != nil || sum != s.checksum {
		return false
	}
	_ = c.seal(info, s) // or else the next job hashes it too
	return true
}

func (c storedCopy) seal(data fs.FileInfo, s seal) error {
	s.file, s.verified = storage.Identity(data), time.Now().Unix()
	return os.WriteFile(c.sealPath(), s.text(), 0o600)
}

// create loads the table into a file of its own and only then gives it its name, so
// that no job sees another's unfinished work.
func (c storedCopy) create(ctx context.Context) (*Table, error) {
	files, err := c.List()
	if err != nil {
		return nil, err
	}
	sources, err := storage.SettledFingerprint(ctx, files)
	if err != nil {
		return nil, err
	}
	c.entry.Empty() // so that the old copy's room is free for the new
	data, err := os.CreateTemp(c.entry.Unfinished())
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = data.Close(), os.Remove(data.Name()) }() // both done already, if it is kept

	sum, err := c.fill(ctx, data, files, sources)
	// Rows of both old and new files would be neither's, and may be why it failed.
	if after, statErr := storage.Fingerprint(files); ctx.Err() == nil && (statErr != nil || after != sources) {
		err = ErrSourceChanged
	}
	if err != nil {
		return nil, err
	}
	cached, err := c.publish(data, seal{Description: Description{Name: c.Table.Name, Origin: c.Origin}, sources: sources, checksum: sum})
	if err != nil {
		return nil, fmt.Errorf("caching table %s: %w", c.Table.Name, err)
	}
	return cached, nil
}

// publish maps a loaded file, and keeps it if the directory's bound has room for it.
func (c storedCopy) publish(data *os.File, s seal) (*Table, error) {
	// A clock is coarse. With an earlier time, even a write in this very tick shows.
	err := errors.Join(os.Chtimes(data.Name(), time.Time{}, time.Now().Add(-2*time.Second)), data.Sync())
	if err != nil {
		return nil, err
	}
	cached, err := mapTable(data, c.entry.Path, c.Table)
	if err != nil {
		return nil, err
	}
	s.Rows = cached.rows
	if err := c.keep(data, bytesize.Size(len(cached.file)), s); err != nil {
		c.dir.Noticef("table %s will be loaded again by the next job: %v", c.Table.Name, err)
	}
	c.dir.Trim()
	return cached, nil
}

func (c storedCopy) keep(data *os.File, size bytesize.Size, s seal) error {
	others, _ := c.dir.List() // only for a guess at the bound
	if bound := c.dir.Bound(size + cachedir.Total(others)); size > bound {
		return fmt.Errorf("it takes %s, and the cache is bounded at %s; see --cache-limit", size.Rounded(), bound.Rounded())
	}
	written, err := data.Stat()
	if err = errors.Join(err, data.Close()); err != nil {
		return err
	}
	if err := os.Rename(data.Name(), c.entry.Path); err != nil {
		return err
	}
	named, err := os.Stat(c.entry.Path)
	if err != nil || !os.SameFile(written, named) { // where there are no locks, it may be another job's
		return err
	}
	return c.seal(named, s)
}
