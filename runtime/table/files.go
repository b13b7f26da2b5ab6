package table

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A File is one input file of a table.
type File struct {
	Path string
	Size int64
}

// An OpenFile is read at any offset, by many goroutines at once.
type OpenFile interface {
	io.ReaderAt
	io.Closer
}

// Open opens the file for reading.
func (f File) Open() (OpenFile, error) { return os.Open(f.Path) }

// List returns the files at a location, which is a file, a folder or a glob, in
// the order of their names. Inside folders it passes over names that begin with
// "." or "_", which Spark and Hive give to their bookkeeping.
func List(location string) ([]File, error) {
	if location == "" {
		return nil, errors.New("the location is empty")
	}
	roots := []string{location}
	if _, err := os.Stat(location); err != nil && strings.ContainsAny(location, "*?[") {
		if roots, err = glob(location); err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
	}
	var files []File
	for _, root := range roots {
		var err error
		if files, err = appendFiles(files, root); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no files found", location)
	}
	return files, nil
}

func glob(pattern string) ([]string, error) {
	if strings.Contains(pattern, "**") {
		return nil, errors.New("** is not supported; name the folder to read all files below it")
	}
	matches, err := filepath.Glob(pattern)
	var kept []string
	for _, path := range matches {
		if !strays(path, pattern) {
			kept = append(kept, path)
		}
	}
	return kept, err
}

// strays reports whether a wildcard, at any depth of the pattern, has matched bookkeeping.
func strays(path, pattern string) bool {
	for ; path != filepath.Dir(path); path, pattern = filepath.Dir(path), filepath.Dir(pattern) {
		if isBookkeeping(path) && !isBookkeeping(pattern) {
			return true
		}
	}
	return false
}

func isBookkeeping(path string) bool {
	name := filepath.Base(path)
	return name[0] == '.' || name[0] == '_'
}

func appendFiles(files []File, path string) ([]File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return append(files, File{Path: path, Size: info.Size()}), nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if isBookkeeping(entry.Name()) {
			continue
		}
		if files, err = appendFiles(files, filepath.Join(path, entry.Name())); err != nil {
			return nil, err
		}
	}
	return files, nil
}
