package spill

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/edsrzf/mmap-go"
)

// A Space is one run's use of a budget, and its files.
type Space struct {
	*Budget

	// Dir returns the folder for files. It is called only when one is needed.
	Dir func() (string, error)

	spilled atomic.Int64 // in blocks

	mu     sync.Mutex
	files  []weak.Pointer[file] // of blocks; the last has room
	early  []weak.Pointer[Block]
	mapped []mmap.MMap
	free   []byte // in the last mapping
}

type spaceKey struct{}

// Into returns the context of tasks that use the space.
func (s *Space) Into(ctx context.Context) context.Context {
	return context.WithValue(ctx, spaceKey{}, s)
}

// In returns the space of a task's context. A task of no run has no limit.
func In(ctx context.Context) *Space {
	if s, ok := ctx.Value(spaceKey{}).(*Space); ok {
		return s
	}
	return &Space{Budget: &Budget{Limit: math.MaxInt64}}
}

// Close frees the files. Nothing that lies in them may be used after it.
func (s *Space) Close() (err error) {
	for _, pointer := range s.files {
		if f := pointer.Value(); f != nil {
			err = errors.Join(err, f.Close())
		}
	}
	for _, mapped := range s.mapped {
		err = errors.Join(err, mapped.Unmap())
	}
	s.files, s.mapped, s.free = nil, nil, nil
	return err
}

// A file has no name, so its space is freed when it is collected, and when the process
// ends in any way.
type file struct {
	*os.File
	dir  string
	size int64 // that has been handed out
}

// Many blocks share a file, which lasts as long as any of them.
const fileSize = 1 << 30

func (s *Space) create() (*file, error) {
	dir, err := s.Dir()
	if err != nil {
		return nil, fmt.Errorf("cannot keep rows beyond the memory limit: %w", err)
	}
	f := &file{dir: dir}
	if err = os.MkdirAll(dir, 0o700); err == nil {
		f.File, err = createNameless(dir)
	}
	return f, f.explain(err)
}

// reserve finds a place for so many bytes.
func (s *Space) reserve(bytes int) (f *file, at int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.files) > 0 {
		f = s.files[len(s.files)-1].Value()
	}
	if f == nil || f.size >= fileSize {
		if f, err = s.create(); err != nil {
			return nil, 0, err
		}
		s.files = append(s.files, weak.Make(f))
	}
	s.written.Add(int64(bytes))
	s.spilled.Add(int64(bytes))
	f.size += int64(bytes)
	return f, f.size - int64(bytes), nil
}

func (f *file) explain(err error) error {
	if err == nil {
		return nil
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err // the file's name would be of no use
	}
	return fmt.Errorf("cannot keep rows beyond the memory limit in %s: %w; free some space, or give --cache-dir or a higher --memory-limit", f.dir, err)
}

func (f *file) readBack(data []byte, at int64) error {
	if _, err := f.ReadAt(data, at); err != nil {
		return fmt.Errorf("cannot read back the rows that were kept in %s: %w", f.dir, err)
	}
	return nil
}

func (f *file) damaged() error {
	return fmt.Errorf("rows that were kept in %s came back damaged; check that disk", f.dir)
}
