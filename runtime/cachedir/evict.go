package cachedir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/internal/bytesize"
)

// Each new query makes a job, and each new rddc a copy of the source. Few are used again,
// so these sections are bounded by count as well.
var mostEntries = map[Section]int{Jobs: 256, Source: 4, Profiles: 4096}

// The bound on a disk of unknown size.
const fallbackLimit = 32 << 30

// Stored is an entry as it was found.
type Stored struct {
	Entry
	Section Section
	Size    bytesize.Size
	Used    time.Time

	files      []string
	unfinished []string
	locked     bool // has a lock file, though perhaps of a job that was killed
}

// Finished reports whether the entry has more than a lock and unfinished files.
func (s *Stored) Finished() bool { return len(s.files) > 0 }

// List returns the entries, the one used last first.
func (d Dir) List() (entries []*Stored, err error) {
	for _, section := range Sections {
		dir := filepath.Join(d.Path, string(section))
		files, readErr := os.ReadDir(dir)
		if info, _ := os.Stat(dir); readErr != nil && info != nil && info.IsDir() {
			err = errors.Join(err, readErr)
		}
		for _, file := range files {
			name, _, _ := strings.Cut(file.Name(), ".")
			if !isEntryName(name) {
				continue
			}
			// The files come in order, so an entry's are together.
			if entry := (Entry{filepath.Join(dir, name)}); len(entries) == 0 || entries[len(entries)-1].Entry != entry {
				entries = append(entries, &Stored{Entry: entry, Section: section})
			}
			entries[len(entries)-1].add(filepath.Join(dir, file.Name()))
		}
	}
	slices.SortStableFunc(entries, func(a, b *Stored) int { return b.Used.Compare(a.Used) })
	return entries, err
}

func (s *Stored) add(path string) {
	switch filepath.Ext(path) {
	case lockSuffix:
		s.locked = true
		return
	case unfinishedSuffix:
		s.unfinished = append(s.unfinished, path)
		return
	}
	s.files = append(s.files, path)
	s.measure(path)
}

// sizeFile holds the size of a folder that never changes, which saves walking it.
const sizeFile = ".size"

// NoteSize lets a folder that is complete be listed quickly.
func NoteSize(dir string) error {
	var s Stored
	s.measure(dir)
	return os.WriteFile(filepath.Join(dir, sizeFile), strconv.AppendInt(nil, int64(s.Size), 10), 0o600)
}

func (s *Stored) measure(path string) {
	_ = filepath.Walk(path, func(at string, info fs.FileInfo, err error) error {
		if err != nil {
			return nil // another job has removed it
		}
		if at == path && info.ModTime().After(s.Used) {
			s.Used = info.ModTime()
		}
		if !info.IsDir() {
			s.Size += bytesize.Size(info.Size())
		} else if noted, err := os.ReadFile(filepath.Join(at, sizeFile)); err == nil {
			size, _ := strconv.ParseInt(string(noted), 10, 64)
			s.Size += bytesize.Size(size)
			return filepath.SkipDir
		}
		return nil
	})
}

// Remove removes the entry, or returns ErrInUse. A job that has already opened its
// files keeps their contents.
func (s *Stored) Remove() error { return s.remove(s.files) }

func (s *Stored) remove(files []string) error {
	release, err := s.try(true)
	if err != nil {
		return err
	}
	defer release()
	for _, path := range s.unfinished {
		err = errors.Join(err, os.RemoveAll(path))
	}
	for _, path := range files {
		// Renamed first, so that a folder is never seen with half of its files.
		if renameErr := os.Rename(path, path+unfinishedSuffix); !errors.Is(renameErr, fs.ErrNotExist) {
			err = errors.Join(err, renameErr, os.RemoveAll(path+unfinishedSuffix))
		}
	}
	return err
}

// Bound returns how much the directory may hold. Unless it has a Limit, that is a quarter
// of its disk, and no more than half of the room that other files leave.
func (d Dir) Bound(held bytesize.Size) bytesize.Size {
	if d.Limit > 0 {
		return d.Limit
	}
	size, free := diskSpace(d.Path)
	if size <= 0 {
		return fallbackLimit
	}
	return min(bytesize.Size(size/4), (bytesize.Size(free)+held)/2)
}

// Total returns the size of some entries.
func Total(entries []*Stored) (total bytesize.Size) {
	for _, s := range entries {
		total += s.Size
	}
	return total
}

// Trim removes what killed jobs left unfinished, and then the entries used longest ago
// until the rest are within the bound. It passes over those in use. Whoever adds an
// entry calls it. Failing only wastes space.
func (d Dir) Trim() {
	entries, _ := d.List()
	counts := map[Section]int{}
	for _, s := range entries {
		if s.locked || len(s.unfinished) > 0 {
			_ = s.remove(nil)
		}
		counts[s.Section]++
	}
	total := Total(entries)
	bound := d.Bound(total)
	for _, s := range slices.Backward(entries) {
		most, counted := mostEntries[s.Section]
		if (total > bound || counted && counts[s.Section] > most) && s.Remove() == nil {
			total -= s.Size
			counts[s.Section]--
		}
	}
}

// Empty removes the files of an entry that the caller has locked. Failing only wastes space.
func (e Entry) Empty() {
	dir, name := filepath.Split(e.Path)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if stem, _, _ := strings.Cut(file.Name(), "."); stem == name && filepath.Ext(file.Name()) != lockSuffix {
			_ = os.RemoveAll(filepath.Join(dir, file.Name()))
		}
	}
}
