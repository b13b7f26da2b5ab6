package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// No system changes many files in one step. So a writer that must do so first stores a
// journal, which hides the new files while it adds them. It then replaces that with one
// that hides the old files while it removes them. That replacement is the commit: if the
// writer is killed, List gives all old files or all new ones.

const journalPrefix = "_rddc-commit-"

// A Journal hides some files from List.
type Journal struct {
	System System
	Folder string // from JournalFolder
	ID     string
	Hidden []string // paths below Folder, with slashes
}

// JournalFolder returns where the journals of a folder are: above any key=value folders,
// where a reader of one partition finds them as a reader of all does.
func JournalFolder(folder string) string {
	for {
		parent, name := Split(folder)
		if !strings.Contains(name, "=") {
			if Scheme(folder) == "" {
				return filepath.Clean(folder)
			}
			return strings.TrimSuffix(folder, "/")
		}
		folder = parent
	}
}

func (j Journal) path() string { return Join(j.Folder, journalPrefix+j.ID) }

// Store writes the journal, in the place of any with its ID.
func (j Journal) Store() error {
	var text []byte
	for _, name := range j.Hidden {
		text = append(append(text, url.PathEscape(name)...), '\n')
	}
	return Put(j.System, j.path(), text)
}

// Finish removes the hidden files, and then the journal.
func (j Journal) Finish() error {
	if err := j.System.Remove(j.paths()...); err != nil {
		return err
	}
	return j.System.Remove(j.path())
}

func (j Journal) paths() (paths []string) {
	for _, name := range j.Hidden {
		paths = append(paths, Join(j.Folder, name))
	}
	return paths
}

// Journals returns those that are in a folder.
func Journals(system System, folder string) (journals []Journal, err error) {
	files, err := system.ReadDir(folder, journalPrefix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	for _, file := range files {
		var text strings.Builder
		if err := file.copyTo(&text); err != nil {
			return nil, fmt.Errorf("%s is being written by another job: %w", folder, err)
		}
		j := Journal{System: system, Folder: folder, ID: strings.TrimPrefix(Base(file.Path), journalPrefix)}
		for line := range strings.FieldsSeq(text.String()) {
			name, err := url.PathUnescape(line)
			if err != nil || !filepath.IsLocal(name) {
				return nil, fmt.Errorf("%s is damaged", file.Path)
			}
			j.Hidden = append(j.Hidden, name)
		}
		journals = append(journals, j)
	}
	return journals, nil
}

// Committed returns the files, found below root, that no journal hides.
func Committed(root File, files []File) ([]File, error) {
	folders := map[string]bool{}
	if root.Folder {
		folders[JournalFolder(root.Path)] = true
	}
	previous := ""
	for _, file := range files {
		if folder, _ := Split(file.Path); folder != previous {
			folders[JournalFolder(folder)], previous = true, folder
		}
	}
	hidden := map[string]bool{}
	for folder := range folders {
		journals, err := Journals(root.system(), folder)
		if err != nil {
			return nil, err
		}
		for _, j := range journals {
			for _, path := range j.paths() {
				hidden[path] = true
			}
		}
	}
	return slices.DeleteFunc(files, func(f File) bool { return hidden[f.Path] }), nil
}
