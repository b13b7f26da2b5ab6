// Package scratch is the folder through which the processes of a run pass their data.
//
// An object has a name that says what computes it, and any number of copies: each attempt
// writes its own, and none is ever changed. A reader whose copy is missing or damaged
// takes another that holds the same rows.
package scratch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"runtime"
	"sync"
	"weak"

	"github.com/rddc/rddc/runtime/storage"
)

// A Store is one process's view of the folder.
type Store struct {
	System storage.System
	Folder string
	Cache  *Cache

	// Repair, unless nil, has a lost object written again.
	Repair func(Lost) (Copy, error)
	// Collected, unless nil, is told of each object to which nothing refers any more.
	Collected func(name string)

	objects sync.Map // of a name to a weak.Pointer[Object]
}

// A Copy is one attempt's file of an object.
type Copy struct {
	Name    string
	Attempt string `travel:"unhashed"`
	Size    int64  `travel:"unhashed"`

	// Digest, unless 0, is that of the contents. Any other copy must have the same.
	Digest uint64 `travel:"unhashed" json:",omitempty"`
}

// Lost is the error of an object that has no good copy.
type Lost struct {
	Name string
	Bad  []string // attempts
}

func (l *Lost) Error() string { return "the scratch object " + l.Name + " is missing or damaged" }

// An Outage is any other failure of the folder. Another process may not meet it.
type Outage struct{ error }

func (o Outage) Unwrap() error { return o.error }

func outage(err error) error {
	if err == nil {
		return nil
	}
	return Outage{fmt.Errorf("scratch: %w", err)}
}

// Path returns where a copy is.
func (s *Store) Path(c Copy) string { return storage.Join(s.Folder, c.Name+"."+c.Attempt) }

// Object returns the one handle of an object. The copy is the first that it will try.
func (s *Store) Object(c Copy) *Object {
	for {
		fresh := &Object{store: s, name: c.Name, next: c}
		fresh.digest.Store(c.Digest)
		pointer := weak.Make(fresh)
		found, taken := s.objects.LoadOrStore(c.Name, pointer)
		if !taken {
			runtime.AddCleanup(fresh, s.forget, entry{c.Name, pointer})
			return fresh
		}
		if o := found.(weak.Pointer[Object]).Value(); o != nil {
			return o
		}
		s.objects.CompareAndDelete(c.Name, found)
	}
}

type entry struct {
	name   string
	object weak.Pointer[Object]
}

func (s *Store) forget(e entry) {
	if s.objects.CompareAndDelete(e.name, e.object) && s.Collected != nil {
		s.Collected(e.name)
	}
}

// No other file is ever read or deleted.
var copyName = regexp.MustCompile(`^([\w-]+)\.([0-9a-f]{16})$`)

// Copies lists those of the objects whose names begin so.
func (s *Store) Copies(prefix string) (copies []Copy, err error) {
	files, err := s.System.ReadDir(s.Folder, prefix)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if parts := copyName.FindStringSubmatch(storage.Base(file.Path)); parts != nil {
			copies = append(copies, Copy{Name: parts[1], Attempt: parts[2], Size: file.Size})
		}
	}
	return copies, outage(err)
}

// Remove deletes some copies.
func (s *Store) Remove(copies ...Copy) error {
	paths := make([]string, len(copies))
	for i, c := range copies {
		paths[i] = s.Path(c)
	}
	return outage(s.System.Remove(paths...))
}

// Mark makes a file that says something by its name alone.
func (s *Store) Mark(c Copy) error {
	return s.create(s.Path(c), func(w io.Writer) error {
		_, err := io.WriteString(w, "\n")
		return outage(err)
	})
}
