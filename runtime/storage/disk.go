package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Disk is the local file system, and any that is mounted in it.
var Disk System = disk{}

type disk struct{}

func (disk) Stat(path string) (File, error) {
	info, err := os.Stat(path)
	return describe(nil, path, info, err)
}

func describe(system System, path string, info fs.FileInfo, err error) (File, error) {
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return File{}, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return File{}, err
	case info.IsDir():
		return File{Path: path, Folder: true, System: system}, nil
	case !info.Mode().IsRegular():
		return File{}, fmt.Errorf("%s: not a regular file", path)
	}
	_, inode := changeStamp(info)
	return File{Path: path, Size: info.Size(), inode: inode, modified: info.ModTime().UnixNano(), System: system}, nil
}

func (d disk) ReadDir(folder, prefix string) ([]File, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }() // only read
	entries, err := dir.ReadDir(-1)
	if err != nil {
		return nil, err
	}
	return describeAll(d, folder, prefix, entries)
}

// describeAll follows links. What cannot be described is left for Open to report, since
// the caller may not want it.
func describeAll(system System, folder, prefix string, entries []fs.DirEntry) (files []File, err error) {
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		file, err := system.Stat(path)
		if err != nil {
			file = File{Path: path, Size: 1, System: unreadable{system, err}}
		}
		files = append(files, file)
	}
	return files, nil
}

// unreadable has a broken link, a pipe or the like.
type unreadable struct {
	System
	err error
}

func (u unreadable) Open(File) (Reader, error) { return nil, u.err }

func (u unreadable) Version(File) (string, time.Time, error) { return "", time.Time{}, u.err }

// Open fails if another file has taken the place of the one that was listed. Each task opens
// its own, so a job would else read some of both. A file may grow, as a log does.
func (disk) Open(f File) (Reader, error) {
	file, err := os.Open(f.Path)
	if err != nil || f.modified == 0 {
		return file, err
	}
	info, err := file.Stat()
	if now, _ := describe(nil, f.Path, info, err); err == nil && now.replaces(f) {
		err = fmt.Errorf("%s has been replaced since it was listed", f.Path)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// replaces does not go by the inode alone, which on some mounted systems changes by itself.
func (f File) replaces(old File) bool {
	return f.Size < old.Size || f.inode != old.inode && (f.Size != old.Size || f.modified != old.modified)
}

func (disk) Version(f File) (string, time.Time, error) { return versionOf(os.Stat(f.Path)) }

func (disk) Create(path string) (Writer, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm() // what was private stays so
	}
	file, err := os.OpenFile(filepath.Join(folder, ".rddc-"+RandomName()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &diskWriter{file, path}, nil
}

func (disk) Remove(paths ...string) error {
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// A diskWriter writes a hidden file beside its path.
type diskWriter struct {
	file *os.File
	path string
}

func (w *diskWriter) Write(b []byte) (int, error) { return w.file.Write(b) }

func (w *diskWriter) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }

func (w *diskWriter) Commit() error { return os.Rename(w.file.Name(), w.path) }

func (w *diskWriter) Abort() error {
	_ = w.file.Close() // perhaps again
	return Disk.Remove(w.file.Name())
}
