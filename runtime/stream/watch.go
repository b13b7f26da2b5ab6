package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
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
// and never change. Empty files, and names that begin with . or _, are passed over.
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
				files = append(files, read(s.c, w.at(file)))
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

// An arrival is a file, by its name below the folder.
type arrival struct {
	Name label `json:"name"`
	Size int64 `json:"size"`
}

func (w *watcher) record() any { return &w.progress }

func (w *watcher) at(file arrival) string { return storage.Join(w.Path, string(file.Name)) }

func (w *watcher) system() (storage.System, error) {
	return w.c.Run().Storage.ForReading(w.c.Context(), w.Path)
}

// list returns all files in the folder, in the order of their names.
func (w *watcher) list() (found []arrival, err error) {
	system, err := w.system()
	if err != nil {
		return nil, err
	}
	root, err := system.Stat(w.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && storage.Scheme(w.Path) != "":
		return nil, nil // an object store has no empty folders
	case err != nil:
		return nil, err
	case !root.Folder:
		return nil, fmt.Errorf("%s is not a folder", w.Path)
	}
	files, err := storage.Walk(root)
	// Whoever clears out old files may take a folder from under the walk.
	for retries := 3; errors.Is(err, fs.ErrNotExist) && retries > 0; retries-- {
		files, err = storage.Walk(root)
	}
	if err == nil {
		files, err = storage.Committed(root, files)
	}
	prefix := spelling(w.Path) + "/"
	for _, file := range files {
		// A file that went while the folder was listed is given a size of 1.
		if file.Size == 1 {
			if _, err := system.Stat(file.Path); errors.Is(err, fs.ErrNotExist) {
				continue
			}
		}
		found = append(found, arrival{label(strings.TrimPrefix(filepath.ToSlash(file.Path), prefix)), file.Size})
	}
	slices.SortFunc(found, func(a, b arrival) int { return cmp.Compare(a.Name, b.Name) })
	return found, err
}

func (w *watcher) plan() (found, more bool, err error) {
	listed, err := w.list()
	if err != nil {
		return false, false, err
	}
	p, sizes := &w.progress, map[label]int64{}
	for _, file := range p.Read {
		sizes[file.Name] = file.Size
	}
	p.Read = nil
	room := cmp.Or(w.MaxBytes, 256<<20)
	for _, file := range listed {
		matches, _ := path.Match(cmp.Or(w.Pattern, "*"), path.Base(string(file.Name))) // Watch has checked it
		switch size, read := sizes[file.Name]; {
		case read && size != file.Size:
			return false, false, w.changed(file, size)
		case read:
			p.Read = append(p.Read, file)
		case !matches || file.Size == 0 || file.Name <= p.Latest:
		case more || len(p.Reading) == cmp.Or(w.MaxFiles, 1000) || len(p.Reading) > 0 && file.Size > room:
			more = true
		default:
			p.Reading, room = append(p.Reading, file), room-file.Size
		}
	}
	if len(p.Read) > MaxRemembered {
		return false, false, fmt.Errorf("%s holds more than %d files that have been read; delete some, or set Remove", w.Path, MaxRemembered)
	}
	return len(p.Reading) > 0, more, nil
}

func (w *watcher) changed(file arrival, size int64) error {
	return fmt.Errorf("%s had %d bytes when it was read, and now has %d; move it away, and put any rows that were missed in a new file. "+
		"Write files under a name that begins with . and then rename them", w.at(file), size, file.Size)
}

// resume lets the user mend a file that the batch failed on.
func (w *watcher) resume() (amended bool, err error) {
	system, err := w.system()
	if err != nil {
		return false, err
	}
	for i, file := range w.progress.Reading {
		now, err := system.Stat(w.at(file))
		if errors.Is(err, fs.ErrNotExist) {
			return false, fmt.Errorf("%s is gone, and an unfinished batch needs it; put it back, or an empty file to go on without its rows", w.at(file))
		} else if err != nil {
			return false, err
		}
		w.progress.Reading[i].Size, amended = now.Size, amended || now.Size != file.Size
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
	system, err := w.system()
	if err != nil {
		return err
	}
	var paths []string
	for _, file := range w.progress.Read {
		switch now, err := system.Stat(w.at(file)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case now.Size != file.Size:
			return w.changed(arrival{file.Name, now.Size}, file.Size)
		default:
			paths = append(paths, now.Path)
		}
	}
	w.progress.Read = nil
	return system.Remove(paths...)
}
