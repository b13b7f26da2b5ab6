package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/storage"
)

// An Input gives each batch its new rows.
type Input[T any] struct {
	s    *Stream
	rows func() rdd.Dataset[T]
}

// Rows returns those of the present batch. There may be none.
func (in *Input[T]) Rows() rdd.Dataset[T] {
	if err := in.s.inBatch("Rows"); err != nil {
		return rdd.Failed[T](in.s.c, err)
	}
	return in.rows()
}

// A Folder is where files arrive, at any depth. Each must appear whole, as by a rename,
// and never change. Empty files, and names that begin with . or _, are passed over. So
// archive files outside the folder, or in one such as _done.
type Folder struct {
	Path    string
	Pattern string // such as "*.csv", for the last part of a name; by default all match

	// A batch takes files in the order of their names, up to these limits, and at least
	// one. The defaults are 1,000 files and 256 MiB.
	MaxFiles int
	MaxBytes int64

	// Remove deletes each file once the checkpoint has its batch.
	Remove bool

	// InOrder promises that each file's name sorts after those that came before it. The
	// stream then remembers only the latest name, and passes over any that is lower.
	InOrder bool
}

// MaxRemembered is how many files that have been read may stay in a watched folder, unless
// they arrive InOrder.
const MaxRemembered = 1_000_000

// Watch declares an input of the files that arrive in a folder, and those that are there
// at first. Read gives the rows of one file, as [rdd.ReadLines] does.
func Watch[T any](s *Stream, name string, folder Folder, read func(c *rdd.Ctx, path string) rdd.Dataset[T]) *Input[T] {
	w := &watcher{Folder: folder, c: s.c}
	kind := fmt.Sprintf("the files of %q", spelling(folder.Path))
	if folder.InOrder {
		kind += " in order"
	}
	_, badPattern := path.Match(folder.Pattern, "")
	s.declare(w, name, kind, badPattern,
		need(folder.Path != "" && !storage.IsStdin(folder.Path), "it needs the Path of a folder"),
		need(!strings.ContainsAny(folder.Path, "*?"), "its Path has a wildcard; name the folder, and give a Pattern"),
		need(!strings.Contains(folder.Pattern, "/"), "its Pattern is for a file's own name, and cannot have a /"),
		need(folder.MaxFiles >= 0 && folder.MaxBytes >= 0, "its limits must not be negative"))
	return &Input[T]{s, func() rdd.Dataset[T] {
		var (
			files []rdd.Dataset[T]
			bytes int64
		)
		for _, file := range w.progress.Reading {
			if bytes += file.Size; file.Size > 0 {
				files = append(files, read(s.c, storage.Join(w.Path, string(file.Name))))
			}
		}
		return coalesced(union(s.c, files), bytes)
	}}
}

type watcher struct {
	Folder
	c        *rdd.Ctx
	progress struct {
		Read    []arrival `json:"read,omitempty"`  // and still there
		Latest  label     `json:"after,omitempty"` // if they arrive in order
		Reading []arrival `json:"reading,omitempty"`
	}
}

func (w *watcher) record() any { return &w.progress }

func (w *watcher) inbox() (inbox, error) {
	system, err := w.c.Run().Storage.ForReading(w.c.Context(), w.Path)
	return inbox{system, w.Path}, err
}

// wants reports whether a file is to be read, if it has not been.
func (w *watcher) wants(file arrival) bool {
	matches, _ := path.Match(cmp.Or(w.Pattern, "*"), file.base()) // Watch has checked it
	return matches && file.Size > 0 && file.Name > w.progress.Latest
}

// list returns the files that a batch may consider, and whether it has left others for later.
//
// A listing can have a file and lack one that came before it, which InOrder would then pass
// over for ever. But all that came before are in a listing that begins afterwards.
func (w *watcher) list(in inbox) (files []arrival, more bool, err error) {
	if files, err = in.list(); err != nil || !w.InOrder {
		return files, false, err
	}
	for _, last := range slices.Backward(files) {
		if w.wants(last) {
			files, err = in.list()
			end := sort.Search(len(files), func(i int) bool { return files[i].Name > last.Name })
			return files[:end], slices.ContainsFunc(files[end:], w.wants), err
		}
	}
	return files, false, nil
}

func (w *watcher) plan() (found, more bool, err error) {
	in, err := w.inbox()
	if err != nil {
		return false, false, err
	}
	listed, later, err := w.list(in)
	if err != nil {
		return false, false, err
	}
	p, room := &w.progress, cmp.Or(w.MaxBytes, 256<<20)
	known := in.ledger(p.Read, listed)
	p.Read = nil
	for _, file := range listed {
		read, err := known.has(&file)
		switch {
		case err != nil:
		case read:
			p.Read = append(p.Read, file)
		case !w.wants(file):
		case more || len(p.Reading) == cmp.Or(w.MaxFiles, 1000) || len(p.Reading) > 0 && file.Size > room:
			more = true
		default:
			if err = in.sum(&file); err == nil {
				p.Reading, room = append(p.Reading, file), room-file.Size
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may have gone since it was listed
			return false, false, err
		}
	}
	if len(p.Read) > MaxRemembered {
		return false, false, fmt.Errorf("%s holds more than %d files that have been read; delete some, move them out of it, or set Remove", w.Path, MaxRemembered)
	}
	return len(p.Reading) > 0, more || later, nil
}

// resume lets the user mend a file that the batch failed on.
func (w *watcher) resume() (amended bool, err error) {
	in, err := w.inbox()
	if err != nil {
		return false, err
	}
	for i, file := range w.progress.Reading {
		now, err := in.stat(file.Name)
		if err == nil {
			err = in.sum(&now)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return false, fmt.Errorf("%s is gone, and an unfinished batch needs it; put it back, or an empty file to go on without its rows", in.at(file.Name))
		case err != nil:
			return false, err
		case now.Size != file.Size || now.Sum != file.Sum:
			w.progress.Reading[i], amended = now, true
		}
	}
	return amended, nil
}

func (w *watcher) advance() {
	p := &w.progress
	if len(p.Reading) == 0 {
		return
	}
	// The last batch's files are remembered in any case, to see that they were whole.
	if w.InOrder {
		p.Read, p.Latest = nil, p.Reading[len(p.Reading)-1].Name
	}
	p.Read, p.Reading = append(p.Read, p.Reading...), nil
}

func (w *watcher) release() error {
	if !w.Remove {
		return nil
	}
	in, err := w.inbox()
	if err != nil {
		return err
	}
	var paths []string
	for _, file := range w.progress.Read {
		now, err := in.stat(file.Name)
		if err == nil {
			err = in.verify(&now, file)
		}
		if err == nil {
			paths = append(paths, in.at(file.Name))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	w.progress.Read = nil
	return in.system.Remove(paths...)
}
