package scratch

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/rddc/rddc/runtime/storage"
)

// A file up to this size is stored in one request.
const smallFile = 8 << 20

// create stores what write gives it. No copy is read before it is whole, other than as a
// damaged one, so on a disk it needs neither another name nor a sync.
func (s *Store) create(path string, write func(io.Writer) error) error {
	if s.System == storage.Disk {
		if err := os.MkdirAll(s.Folder, 0o777); err != nil {
			return outage(err)
		}
		file, err := os.Create(path)
		if err != nil {
			return outage(err)
		}
		w := bufio.NewWriterSize(file, pageBytes)
		if err = errors.Join(write(w), outage(w.Flush()), outage(file.Close())); err != nil {
			_ = os.Remove(path) // the first error is the one to report
		}
		return err
	}
	u := &upload{system: s.System, path: path}
	defer u.abort()
	if err := write(u); err != nil {
		return err
	}
	return outage(u.commit())
}

// An upload holds a file until it knows that it is not small.
type upload struct {
	system storage.System
	path   string
	held   []byte
	large  storage.Writer
}

func (u *upload) Write(data []byte) (n int, err error) {
	if u.large != nil {
		return u.large.Write(data)
	}
	if u.held = append(u.held, data...); len(u.held) > smallFile {
		if u.large, err = u.system.Create(u.path); err == nil {
			_, err = u.large.Write(u.held)
		}
		u.held = nil
	}
	return len(data), err
}

func (u *upload) commit() error {
	if u.large == nil {
		return u.system.(interface{ Put(string, []byte) error }).Put(u.path, u.held)
	}
	if err := u.large.Close(); err != nil {
		return err
	}
	return u.large.Commit()
}

func (u *upload) abort() {
	if u.large != nil {
		_ = u.large.Abort() // the first error is the one to report
	}
}
