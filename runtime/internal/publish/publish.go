// Package publish makes a job's output appear whole or not at all.
//
// Each attempt at a partition writes a private file, in a hidden folder on the
// destination's file system. An attempt publishes nothing: it returns its [Part] as
// its task's result, so the scheduler's choice of one attempt is also the choice of
// one file. The driver commits the chosen parts with one rename.
package publish

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// An Output is a file or a folder that is being written. It is safe for concurrent use.
type Output struct {
	path      string // absolute, with no link at its end
	extension string
	single    bool
	staging   string

	mu       sync.Mutex
	attempts int
	closed   bool
}

// A Part is the path of a complete file that is not yet published.
type Part string

// Begin starts an output: one file if the path ends in the extension, such as ".csv",
// and otherwise a folder. It fails early if what is there may not be replaced.
// The caller must call Close.
func Begin(path, extension string) (*Output, error) {
	if path == "" {
		return nil, errors.New("the path is empty")
	}
	o := &Output{extension: extension, single: strings.EqualFold(filepath.Ext(path), extension)}
	var err error
	if o.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(o.path); err == nil {
		if o.path, err = filepath.EvalSymlinks(o.path); err != nil {
			return nil, err
		}
	}
	if _, err := o.replaced(); err != nil {
		return nil, err
	}
	// Missing parents are made at the commit, so that a failure leaves none behind.
	for dir := o.path; o.staging == ""; {
		child := dir
		dir = filepath.Dir(dir)
		o.staging, err = os.MkdirTemp(dir, ".rddc-staging-")
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || dir == child) {
			return nil, err
		}
	}
	return o, nil
}

// Stage writes a new private file. Any number of attempts at a partition may call it.
func (o *Output) Stage(write func(io.Writer) error) (part Part, err error) {
	file, err := o.create()
	if err != nil {
		return "", err
	}
	defer func() { // also when write panics
		if part == "" {
			_ = file.Close()
			_ = os.Remove(file.Name()) // only frees the space before Close does
		}
	}()
	if err := write(file); err != nil {
		return "", err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return "", err
	}
	return Part(file.Name()), nil
}

// create holds the lock so that a late attempt cannot add a file while Close removes them.
func (o *Output) create() (*os.File, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return nil, fs.ErrClosed
	}
	o.attempts++
	return os.Create(filepath.Join(o.staging, strconv.Itoa(o.attempts)))
}

// Single reports whether the output is one file, and so takes exactly one part.
func (o *Output) Single() bool { return o.single }

var commits atomic.Uint64

// Commits counts this process's commits. While it is unchanged, the process has
// replaced no file.
func Commits() uint64 { return commits.Load() }

// Commit replaces what is at the output's path with the parts, in order.
func (o *Output) Commit(parts []Part) error {
	if o.single && len(parts) != 1 {
		return fmt.Errorf("one file cannot be made of %d parts", len(parts))
	}
	old, err := o.replaced() // it may have changed while the job ran
	if err != nil {
		return err
	}
	var ready string
	if o.single {
		ready = string(parts[0])
	} else if ready, err = o.assemble(parts); err != nil {
		return err
	}
	if old != nil {
		err = os.Chmod(ready, old.Mode()) // what was private stays so
	} else {
		err = os.MkdirAll(filepath.Dir(o.path), 0o777)
	}
	if err != nil {
		return err
	}
	defer commits.Add(1)
	defer syncFolder(filepath.Dir(o.path))
	if o.single || old == nil {
		return os.Rename(ready, o.path)
	}
	return o.replaceFolder(ready)
}

// replaced returns what a commit would replace, or nil. It fails if that must be kept.
func (o *Output) replaced() (fs.FileInfo, error) {
	info, err := os.Lstat(o.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case o.single && !info.Mode().IsRegular():
		return nil, errors.New("it exists and is not a regular file")
	case o.single:
		return info, nil
	case !info.IsDir():
		return nil, fmt.Errorf("it exists and is not a folder; to write one file, end its name in %s", o.extension)
	}
	_, err = partsIn(o.path)
	return info, err
}

// Close removes all that was staged and not committed.
func (o *Output) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	return os.RemoveAll(o.staging)
}
