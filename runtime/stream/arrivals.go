package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/storage"
)

// An arrival is a file, by its name below the folder.
//
// Its time is the cheap way to see that it has not changed. Only its sum can say that it has,
// since a copy of the folder has other times.
type arrival struct {
	Name     label  `json:"name"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified,omitempty"` // 0 for an object
	Sum      string `json:"sum"`                // an object's ETag; or else a hash, once a batch has taken the file
}

func (a arrival) base() string { return path.Base(string(a.Name)) }

// unnamed returns what a move to another folder keeps, but for the sum.
func (a arrival) unnamed() arrival {
	return arrival{Name: label(a.base()), Size: a.Size, Modified: a.Modified}
}

// An inbox is a watched folder, as its System has it.
type inbox struct {
	system storage.System
	path   string
}

func (in inbox) at(name label) string { return storage.Join(in.path, string(name)) }

// list returns all files, in the order of their names. It is no snapshot: of those that
// arrive meanwhile it may have any.
func (in inbox) list() (found []arrival, err error) {
	root, err := in.system.Stat(in.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && storage.Scheme(in.path) != "":
		return nil, nil // an object store has no empty folders
	case err != nil:
		return nil, err
	case !root.Folder:
		return nil, fmt.Errorf("%s is not a folder", in.path)
	}
	files, err := storage.Walk(root)
	// Whoever clears out old files may take a folder from under the walk.
	for retries := 3; errors.Is(err, fs.ErrNotExist) && retries > 0; retries-- {
		files, err = storage.Walk(root)
	}
	if err == nil {
		files, err = storage.Committed(root, files)
	}
	prefix := spelling(in.path) + "/"
	for _, file := range files {
		if strings.HasPrefix(storage.Base(file.Path), "_") { // the walk takes _day=1.csv for data
			continue
		}
		// Any other fault is reported if the file is wanted.
		if a, err := describe(label(strings.TrimPrefix(filepath.ToSlash(file.Path), prefix)), file); !errors.Is(err, fs.ErrNotExist) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, func(a, b arrival) int { return cmp.Compare(a.Name, b.Name) })
	return found, err
}

func (in inbox) stat(name label) (arrival, error) {
	file, err := in.system.Stat(in.at(name))
	if err != nil {
		return arrival{}, err
	}
	return describe(name, file)
}

func describe(name label, file storage.File) (arrival, error) {
	a := arrival{Name: name, Size: file.Size, Sum: file.Tag}
	if file.System != nil {
		_, changed, err := file.System.Version(file)
		if !changed.IsZero() {
			a.Modified = changed.UnixMicro()
		}
		return a, err
	}
	info, err := os.Stat(file.Path) // the disk's Version would change with a rename
	if err == nil {
		a.Modified = info.ModTime().UnixMicro()
	}
	return a, err
}

// sum reads a file for its Sum, unless it has one.
func (in inbox) sum(a *arrival) error {
	if a.Sum != "" {
		return nil
	}
	file, err := in.system.Stat(in.at(a.Name))
	if err != nil {
		return err
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	hash := xxh3.New()
	_, err = io.Copy(hash, io.NewSectionReader(r, 0, a.Size))
	a.Sum = fmt.Sprintf("%016x", hash.Sum64())
	return errors.Join(err, r.Close())
}

// verify fails unless a file still holds what was read. It gives it its Sum.
func (in inbox) verify(now *arrival, read arrival) error {
	const advice = "move it out of the folder, and put any rows that were missed in a new file. " +
		"Write files under a name that begins with . and then rename them"
	if now.Size != read.Size {
		return fmt.Errorf("%s had %d bytes when it was read, and now has %d; %s", in.at(now.Name), read.Size, now.Size, advice)
	}
	if now.Sum == "" && now.Modified == read.Modified {
		now.Sum = read.Sum
	}
	if err := in.sum(now); err != nil || now.Sum == read.Sum {
		return err
	}
	return fmt.Errorf("%s has changed since it was read; %s", in.at(now.Name), advice)
}

// A ledger is the files that have been read, ready to be found in a new listing.
type ledger struct {
	inbox
	byName map[label]arrival
	gone   map[arrival][]string // the sums of those that are not in the listing, by what a move keeps
}

func (in inbox) ledger(read, listed []arrival) ledger {
	l := ledger{in, map[label]arrival{}, map[arrival][]string{}}
	for _, file := range read {
		l.byName[file.Name] = file
		_, there := slices.BinarySearchFunc(listed, file.Name, func(a arrival, name label) int { return cmp.Compare(a.Name, name) })
		// With no time, a move cannot be told from a new file that has the same rows.
		if !there && file.Modified != 0 {
			l.gone[file.unnamed()] = append(l.gone[file.unnamed()], file.Sum)
		}
	}
	return l
}

// has reports whether a file has been read, where it is or before it was moved there.
func (l ledger) has(file *arrival) (bool, error) {
	if read, found := l.byName[file.Name]; found {
		return true, l.verify(file, read)
	}
	sums := l.gone[file.unnamed()]
	if len(sums) == 0 {
		return false, nil
	}
	if err := l.sum(file); err != nil || !slices.Contains(sums, file.Sum) {
		return false, err
	}
	i := slices.Index(sums, file.Sum)
	l.gone[file.unnamed()] = slices.Delete(sums, i, i+1)
	return true, nil
}
