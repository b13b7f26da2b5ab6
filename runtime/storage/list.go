package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const wildcards = "*?["

// ErrNoFiles is the error of a location that exists, or is a glob, but has no files.
var ErrNoFiles = errors.New("no files found")

// List returns the files at a location, which is a file, a folder or a glob, in the
// order of their names. Folders and wildcards pass over bookkeeping.
func (s Systems) List(ctx context.Context, location string) ([]File, error) {
	if location == "" {
		return nil, errors.New("the location is empty")
	}
	system, err := s.ForReading(ctx, location)
	if err != nil {
		return nil, err
	}
	// A commit in steps may go on meanwhile. If two listings agree, the journals that were
	// read between them hid all that they should.
	var earlier []File
	for range mostListings {
		files, err := listOnce(system, location)
		if err != nil || !slices.ContainsFunc(files, isRecentStep) || slices.EqualFunc(files, earlier, func(a, b File) bool { return a.Path == b.Path }) {
			return files, err
		}
		earlier = files
	}
	return nil, fmt.Errorf("%s: its files changed during each of %d tries to list them", location, mostListings)
}

const mostListings = 10

func listOnce(system System, location string) ([]File, error) {
	root, err := system.Stat(location)
	roots := []File{root}
	if err != nil && IsGlob(location) {
		if roots, err = glob(system, location); err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
	} else if err != nil {
		return nil, err
	}
	var files []File
	for _, root := range roots {
		below, err := Walk(root)
		if err != nil {
			return nil, err
		}
		files = append(files, below...)
	}
	if root.Folder || root.Path == "" { // and not a file that was named
		if files, err = Committed(File{Path: root.Path, Folder: root.Folder, System: system}, files); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: %w", location, ErrNoFiles)
	}
	return files, nil
}

// IsGlob reports whether a location has wildcards.
func IsGlob(location string) bool { return strings.ContainsAny(location, wildcards) }

func glob(system System, pattern string) ([]File, error) {
	if above, below, found := strings.Cut(filepath.ToSlash(pattern), "**"); found {
		return globDeep(system, above, below)
	}
	if !IsGlob(pattern) {
		file, err := system.Stat(pattern)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return []File{file}, err
	}
	folder, name := Split(pattern)
	if _, err := path.Match(name, ""); err != nil {
		return nil, err
	}
	folders, err := glob(system, folder)
	if err != nil {
		return nil, err
	}
	prefix := name[:strings.IndexAny(name+"*", wildcards+`\`)]
	var matches []File
	for _, folder := range folders {
		if !folder.Folder {
			continue
		}
		entries, err := system.ReadDir(folder.Path, prefix)
		if err != nil {
			return nil, err
		}
		for _, entry := range sorted(entries) {
			if found, _ := path.Match(name, Base(entry.Path)); found && (prefix != "" || !IsBookkeeping(Base(entry.Path))) {
				matches = append(matches, entry)
			}
		}
	}
	return matches, nil
}

// globDeep returns the files that match above**below.
func globDeep(system System, above, below string) (matches []File, err error) {
	if above != "" && !strings.HasSuffix(above, "/") || below != "" && below[0] != '/' || strings.Contains(below, "**") {
		return nil, errors.New("** must stand alone between slashes, and only once")
	}
	if _, err := path.Match(below, ""); err != nil {
		return nil, err
	}
	roots, err := glob(system, cmp.Or(above, "."))
	for _, root := range roots {
		files, err := Walk(root)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			inside, _ := filepath.Rel(root.Path, file.Path)
			names := strings.Split(filepath.ToSlash(inside), "/")
			tail := strings.Join(names[max(0, len(names)-strings.Count(below, "/")):], "/")
			if found, _ := path.Match(strings.TrimPrefix(below, "/"), tail); found && root.Folder {
				matches = append(matches, file)
			}
		}
	}
	return matches, err
}

// A flat System lists all files below a folder more cheaply than it lists each folder.
type flat interface {
	ReadTree(folder string) ([]File, error)
}

// Walk returns a file itself, or the files below a folder that are not bookkeeping, in
// the order of their names.
func Walk(root File) (files []File, err error) {
	if !root.Folder {
		return []File{root}, nil
	}
	if system, ok := root.system().(flat); ok {
		files, err = system.ReadTree(root.Path)
		return sorted(slices.DeleteFunc(files, func(f File) bool {
			return slices.ContainsFunc(strings.Split(f.Path[len(root.Path):], "/"), IsBookkeeping)
		})), err
	}
	entries, err := root.system().ReadDir(root.Path, "")
	for _, entry := range sorted(entries) {
		if !IsBookkeeping(Base(entry.Path)) {
			below, err := Walk(entry)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		}
	}
	return files, err
}

// sorted orders files as a walk of sorted folders meets them.
func sorted(files []File) []File {
	slices.SortFunc(files, func(a, b File) int {
		i := 0
		for i < len(a.Path) && i < len(b.Path) && a.Path[i] == b.Path[i] {
			i++
		}
		return rank(a.Path, i) - rank(b.Path, i)
	})
	return files
}

func rank(path string, i int) int {
	switch {
	case i == len(path):
		return -2
	case path[i] == '/' || path[i] == filepath.Separator:
		return -1
	}
	return int(path[i])
}
