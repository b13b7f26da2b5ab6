package cachedir

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// Locks are the system's, so they end with their process however that ends.

const (
	lockSuffix   = ".lock"
	lockInterval = 10 * time.Millisecond
)

// ErrInUse is the error of removing an entry that is locked or held.
var ErrInUse = errors.New("in use")

// Lock waits until no one else has locked or holds the entry, and calls waiting once
// if that takes long. It makes the entry's folder.
func (e Entry) Lock(ctx context.Context, waiting func()) (release func(), err error) {
	return e.await(ctx, true, waiting)
}

// Hold is a Lock that many may have at once. It keeps the entry from being removed.
func (e Entry) Hold(ctx context.Context) (release func(), err error) {
	return e.await(ctx, false, func() {})
}

func (e Entry) await(ctx context.Context, exclusive bool, waiting func()) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(e.Path), 0o700); err != nil {
		return nil, err
	}
	for long := time.After(time.Second); ; {
		if release, err := e.try(exclusive); !errors.Is(err, ErrInUse) {
			return release, err
		}
		select {
		case <-time.After(lockInterval):
		case <-long:
			waiting()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (e Entry) try(exclusive bool) (release func(), err error) {
	path := e.Path + lockSuffix
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// The last to leave removes the file, and a lock on a removed file excludes no one.
	if !tryLock(f, exclusive) || !hasName(f, path) {
		return nil, errors.Join(ErrInUse, f.Close())
	}
	return func() {
		if tryLock(f, true) && hasName(f, path) {
			_ = os.Remove(path) // or else Trim does
		}
		_ = f.Close() // nothing was written
	}, nil
}

func hasName(f *os.File, path string) bool {
	opened, err := f.Stat()
	named, _ := os.Stat(path)
	return err == nil && os.SameFile(opened, named)
}
