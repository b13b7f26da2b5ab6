// Package publish makes a job's output appear whole or not at all.
//
// New files are invisible until the commit. On a disk they lie in a hidden folder, and one
// rename publishes them if one can. In an object store they are uploads that have not been
// completed. A commit that takes many steps is made atomic by a [storage.Journal].
package publish

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/storage"
)

// An Output is a file or a folder that is being written, by one goroutine. Names in a
// folder are relative to it, and have slashes.
type Output struct {
	system storage.System
	path   string
	single bool
	id     string   // sorts by time
	disk   *staging // nil in an object store

	files   []newFile
	counts  map[string]int // of each folder's files
	closing errgroup.Group
	failure atomic.Pointer[error] // the first of closing
}

// A newFile has two names, since one that appears beside old files must differ from them.
type newFile struct {
	storage.Writer
	plain, unique string
}

// atOnce is how many files are closed or committed side by side. Each mostly waits.
const atOnce = 16

// Begin starts an output, which is one file or else a folder. The caller must call Close.
func Begin(system storage.System, path string, single bool) (_ *Output, err error) {
	id := storage.NewCommitID(time.Now())
	o := &Output{system: system, path: strings.TrimSuffix(path, "/"), single: single, id: id, counts: map[string]int{}}
	o.closing.SetLimit(atOnce)
	if system == storage.Disk {
		if o.path, err = resolve(path); err != nil {
			return nil, err
		}
	}
	if _, err = o.stat(); err == nil && system == storage.Disk {
		o.disk, err = newStaging(o.path)
	}
	return o, err
}

// stat describes what is at the path, which is the zero File if nothing is.
func (o *Output) stat() (storage.File, error) {
	old, err := o.system.Stat(o.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return storage.File{}, nil
	case err == nil && o.single && old.Folder:
		err = errors.New("it exists and is not a regular file")
	case err == nil && !o.single && !old.Folder:
		err = errors.New("it exists and is not a folder")
	}
	return old, err
}

// Existing returns the names of the files that a reader of the folder finds now.
func (o *Output) Existing() (names []string, err error) {
	root, err := o.stat()
	if !root.Folder || err != nil {
		return nil, err
	}
	files, err := storage.Walk(root)
	if err == nil {
		files, err = storage.Committed(root, files)
	}
	for _, file := range files {
		names = append(names, below(o.path, file.Path))
	}
	return names, err
}

func below(folder, path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(folder):]), "/")
}

// IsPart reports whether a name is that of a file that rddc wrote in a folder. The mark
// tells it from the parts of other programs, with no manifest for readers to trip over.
func IsPart(name string) bool {
	stem, extension, _ := strings.Cut(path.Base(name), ".")
	_, compression, _ := strings.Cut(extension, ".")
	marked, _ := path.Match("part-*[0-9]-rddc", stem)
	return marked && (compression == "" || compression == "gz" || compression == "zst")
}

// Create starts the next file in a folder of the output, or the only one. Closing it may
// go on in the background, and then Commit reports what went wrong.
func (o *Output) Create(folder, extension string) (_ io.WriteCloser, err error) {
	if failure := o.failure.Load(); failure != nil {
		return nil, *failure
	}
	var file newFile
	if n := o.counts[folder]; !o.single {
		name := fmt.Sprintf("%05d-rddc%s", n, extension)
		if n > 99999 {
			name = fmt.Sprintf("x%010d-rddc%s", n, extension) // still in order
		}
		file.plain, file.unique = path.Join(folder, "part-"+name), path.Join(folder, "part-"+o.id+"-"+name)
	}
	if o.disk != nil {
		file.Writer, err = o.disk.create(file.plain, o.at(file.unique))
	} else {
		file.Writer, err = o.system.Create(o.at(file.unique))
	}
	if err != nil {
		return nil, err
	}
	o.files = append(o.files, file)
	o.counts[folder]++
	return closingLater{file, o}, nil
}

func (o *Output) at(name string) string {
	if name == "" {
		return o.path
	}
	return storage.Join(o.path, name)
}

type closingLater struct {
	storage.Writer
	output *Output
}

func (w closingLater) Close() error {
	w.output.closing.Go(func() error {
		err := w.Writer.Close()
		if err != nil {
			w.output.failure.CompareAndSwap(nil, &err)
		}
		return err
	})
	return nil
}

// Close removes all that was written and not committed.
func (o *Output) Close() error {
	_ = o.closing.Wait() // Commit has reported it, or else the job has another error
	err := o.eachFile(storage.Writer.Abort)
	if o.disk != nil {
		err = errors.Join(err, o.disk.remove())
	}
	return err
}

func (o *Output) eachFile(f func(storage.Writer) error) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, file := range o.files {
		group.Go(func() error { return f(file.Writer) })
	}
	return group.Wait()
}
