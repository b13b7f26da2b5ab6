package storage

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"
)

// readOnly is the part of a System that refuses to write.
type readOnly struct{}

var errReadOnly = errors.New("the location can only be read")

func (readOnly) Create(string) (Writer, error) { return nil, errReadOnly }
func (readOnly) Remove(...string) error        { return errReadOnly }

// mounted is the System of an fs.FS.
type mounted struct {
	readOnly
	fsys   fs.FS
	copies sync.Map // of a path to a func() (Reader, error)
}

func fsName(location string) string { return path.Clean(filepath.ToSlash(location)) }

func (m *mounted) Stat(path string) (File, error) {
	info, err := fs.Stat(m.fsys, fsName(path))
	return describe(m, path, info, err)
}

func (m *mounted) ReadDir(folder, prefix string) ([]File, error) {
	entries, err := fs.ReadDir(m.fsys, fsName(folder))
	if err != nil {
		return nil, err
	}
	return describeAll(m, folder, prefix, entries)
}

func (m *mounted) Version(f File) (string, time.Time, error) {
	return versionOf(fs.Stat(m.fsys, fsName(f.Path)))
}

// smallFile is the most that is copied to memory, and not to the disk.
const smallFile = 1 << 20

// Open copies a file that can only be read from its start, such as one in a zip archive.
func (m *mounted) Open(f File) (Reader, error) {
	file, err := m.fsys.Open(fsName(f.Path))
	if reader, ok := file.(Reader); ok || err != nil {
		return reader, err
	}
	defer func() { _ = file.Close() }() // only read
	if f.Size <= smallFile {
		data, err := io.ReadAll(io.LimitReader(file, f.Size))
		return shared{bytes.NewReader(data)}, err
	}
	once, _ := m.copies.LoadOrStore(f.Path, sync.OnceValues(func() (Reader, error) {
		copied, err := spool(file)
		return shared{copied}, err
	}))
	return once.(func() (Reader, error))()
}

// A shared Reader stays open until it is collected.
type shared struct{ io.ReaderAt }

func (shared) Close() error { return nil }

// spool copies all of r to a file that has no name, and so cannot be left behind.
func spool(r io.Reader) (*os.File, error) {
	file, err := os.CreateTemp("", "rddc-input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows keeps it
	if _, err = io.Copy(file, r); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
