package scratch

import (
	"bufio"
	"bytes"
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
		// It holds the job's rows and secrets. The umask says whether the group shares it.
		if err := os.MkdirAll(s.Folder, 0o770); err != nil {
			return outage(err)
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o660)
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
	held   bytes.Buffer
	large  storage.Writer
}

func (u *upload) Write(data []byte) (n int, err error) {
	if u.large != nil {
		return u.large.Write(data)
	}
	if u.held.Write(data); u.held.Len() > smallFile {
		if u.large, err = u.system.Create(u.path); err == nil {
			_, err = u.large.Write(u.held.Bytes())
		}
		u.held = bytes.Buffer{}
	}
	return len(data), err
}

func (u *upload) commit() error {
	if u.large == nil {
		return u.system.(interface{ Put(string, []byte) error }).Put(u.path, u.held.Bytes())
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
