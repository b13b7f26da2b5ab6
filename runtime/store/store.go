// Package store keeps cached tables as memory-mapped blocks of encoded columns.
//
// A cached table is derived data. Beside its file lies a seal that names the source
// files as they were when it was loaded, and the file itself as it was written. If
// anything differs, or the seal is missing, the table is loaded again.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/table"
)

// formatVersion changes with the layout of the file, and with any change to the
// values that a reader gives for the same input.
const formatVersion = 2

// Dir returns the cache directory: dir itself, or if it is empty the user's own.
func Dir(dir string) (string, error) {
	if dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache directory: %w; name one with --cache-dir", err)
	}
	return filepath.Join(dir, "rddc"), nil
}

// Open returns the cached form of a table, loading it from its files unless the
// cache directory has it already.
func Open(ctx context.Context, dir string, t *table.Table, location string, files []table.File, each table.ForEach) (*Table, error) {
	path, err := Path(dir, "tables", t, location)
	if err != nil {
		return nil, err
	}
	sources, err := table.Fingerprint(files)
	if err != nil {
		return nil, err
	}
	if cached, err := reopen(path, t, sources); err == nil {
		return cached, nil
	}
	return create(ctx, path, t, files, each)
}

// InMemory returns the rows of a source in the form of a cached table, and keeps no file.
func InMemory(ctx context.Context, t *table.Table, source table.Source, each table.ForEach) (*Table, error) {
	var file memory
	if err := load(ctx, &file, func() (medium, error) { return new(memory), nil }, t, source, each); err != nil {
		return nil, err
	}
	return newTable(file.Bytes(), t, file.Close), nil
}

// Path returns the file, in a section of the cache directory, that stands for a
// table's declaration at a location.
func Path(dir, section string, t *table.Table, location string) (string, error) {
	dir, err := Dir(dir)
	if err != nil {
		return "", err
	}
	location, err = filepath.Abs(location)
	declaration := fmt.Sprintf("%d %q %s %q %#v %t %v %v", formatVersion, location, t.Format.Name(), t.Options, t.Fields, t.Inferred, t.DistributeBy, t.SortBy)
	return filepath.Join(dir, section, fmt.Sprintf("%x", xxh3.HashString128(declaration).Bytes())), err
}

func seal(data fs.FileInfo, sources string) []byte {
	return []byte(sources + " " + table.Identity(data) + "\n")
}

func reopen(path string, t *table.Table, sources string) (*Table, error) {
	sealed, err := os.ReadFile(path + ".seal")
	if err != nil {
		return nil, err
	}
	data, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = data.Close() }() // the mapping outlives it
	if info, err := data.Stat(); err != nil || !bytes.Equal(seal(info, sources), sealed) {
		return nil, errors.New("stale")
	}
	return mapTable(data, t)
}

// create loads the table into a file of its own and only then gives it its name, so
// that no job sees another's unfinished work.
func create(ctx context.Context, path string, t *table.Table, files []table.File, each table.ForEach) (*Table, error) {
	sources, err := table.SettledFingerprint(ctx, files)
	if err != nil {
		return nil, err
	}
	source, err := t.Format.Open(ctx, t, files, each)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	data, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(data.Name()) }() // gone already, if all went well
	if err := load(ctx, data, func() (medium, error) { return newScratchFile(path) }, t, source, each); err != nil {
		return nil, errors.Join(err, data.Close())
	}
	if err := data.Sync(); err != nil {
		return nil, errors.Join(err, data.Close())
	}
	cached, err := mapTable(data, t)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	if err := publish(data, path, sources); err != nil {
		return nil, errors.Join(fmt.Errorf("caching table %s: %w", t.Name, err), cached.Close())
	}
	return cached, nil
}

// publish closes, names and seals a loaded file. It needs no lock: where two jobs
// race, or one is killed, the seal does not match, and the next job loads again.
func publish(data *os.File, path, sources string) error {
	written, err := data.Stat()
	if err = errors.Join(err, data.Close()); err != nil {
		return err
	}
	if err := os.Rename(data.Name(), path); errors.Is(err, fs.ErrNotExist) {
		return nil // another job has published first, and swept this file away
	} else if err != nil {
		return err
	}
	defer sweep(path)
	named, err := os.Stat(path)
	if err != nil || !os.SameFile(written, named) {
		return err
	}
	return os.WriteFile(path+".seal", seal(named, sources), 0o600)
}

// sweep removes the unfinished files of a table, which killed jobs leave behind. A job
// that is still writing one keeps its contents. Failing only wastes space.
func sweep(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name) && strings.HasSuffix(entry.Name(), ".tmp") {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
