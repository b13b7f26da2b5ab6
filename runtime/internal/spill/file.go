package spill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"weak"
)

// A file has no name, so its space is freed when it is collected, and when the process
// ends in any way.
type file struct {
	*os.File
	dir  string
	size int64 // that has been handed out
}

// Many blocks share a file, which lasts as long as any of them.
const fileSize = 256 << 20

func (b *Budget) create() (*file, error) {
	dir, err := b.Dir()
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	f := &file{dir: dir}
	if err == nil {
		f.File, err = createNameless(dir)
	}
	return f, f.explain(err)
}

// write puts the data somewhere, and says where.
func (b *Budget) write(data []byte) (f *file, at int64, err error) {
	b.mu.Lock()
	if f = b.file.Value(); f == nil || f.size >= fileSize {
		if f, err = b.create(); err == nil {
			b.file = weak.Make(f)
		}
	}
	at = f.size
	f.size += int64(len(data))
	b.mu.Unlock()
	if err == nil {
		_, err = f.WriteAt(data, at)
		b.written.Add(int64(len(data)))
		err = f.explain(err)
	}
	return f, at, err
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
