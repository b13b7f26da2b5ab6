// Package storage is where bytes come from and go to: the local disk, an fs.FS,
// standard input, or an object store. It knows nothing of formats.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// A System holds files. Its paths are whole locations, as users write them, and its
// requests end with the context that it was made for. It is safe for concurrent use.
type System interface {
	// Stat describes a file or a folder. If there is neither, its error is fs.ErrNotExist.
	Stat(path string) (File, error)
	// ReadDir returns the files and folders in a folder whose names begin with prefix.
	ReadDir(folder, prefix string) ([]File, error)
	// Open reads a file that Stat or ReadDir described.
	Open(File) (Reader, error)
	// Version returns text that changes when the file does, and the time of the latest
	// change if the text goes by a clock. It is empty if only the contents can tell.
	Version(File) (version string, changed time.Time, err error)

	// Create starts a file, which replaces any at the path once it is committed.
	Create(path string) (Writer, error)
	// Remove deletes files. It is no error that one is not there.
	Remove(paths ...string) error
}

// A File is a file or a folder as it was when it was listed.
type File struct {
	Path   string
	Size   int64
	Folder bool

	// Tag is an object's ETag. Reading fails if the object no longer has it.
	Tag string
	// These do the same for a file that was listed on the disk.
	inode    uint64
	modified int64

	// System is nil on the local disk.
	System System
}

func (f File) system() System {
	if f.System == nil {
		return Disk
	}
	return f.System
}

// Open opens the file for reading.
func (f File) Open() (Reader, error) { return f.system().Open(f) }

// A Reader is read at any offset, by many goroutines at once.
type Reader interface {
	io.ReaderAt
	io.Closer
}

// A Range is the bytes of a file from one offset up to another.
type Range struct{ From, To int64 }

// Expect says which ranges are about to be read, each from its start to its end, in the
// place of any that were expected before. A reader for which requests are dear fetches
// neighbours together. Any other does nothing.
func Expect(r Reader, ranges ...Range) {
	if remote, ok := r.(interface{ Expect([]Range) }); ok {
		remote.Expect(ranges)
	}
}

// A Writer makes a file that nobody sees before Commit. Any number may be open for one
// path, so each attempt at a task can have its own.
type Writer interface {
	io.Writer
	// Close stores all that was written, and frees the writer's memory.
	Close() error
	// Commit makes the closed file appear, whole.
	Commit() error
	// Abort discards the file. After Commit it does nothing.
	Abort() error
}

// A Service makes the System for the locations of one scheme, such as s3://.
type Service func(context.Context) (System, error)

var linked = map[string]Service{}

// Register makes a service the default for its scheme. A package calls it from init, so
// that a job links only the services that it imports.
func Register(scheme string, service Service) { linked[scheme] = service }

// Systems says which System has each location. The zero value has the local disk,
// standard input, and the services that are linked.
type Systems struct {
	// FS, unless nil, is read in the place of the local disk.
	FS fs.FS
	// Services take the place of the linked ones, by scheme.
	Services map[string]Service
}

// Scheme returns what comes before :// in a location, in lower case, or "" for a path.
func Scheme(location string) string {
	scheme, _, found := strings.Cut(location, "://")
	if scheme = strings.ToLower(scheme); !found || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return ""
	}
	return scheme
}

// ForReading returns the System from which a location is read.
func (s Systems) ForReading(ctx context.Context, location string) (System, error) {
	switch {
	case IsStdin(location):
		return stdin{}, nil
	case s.FS != nil && Scheme(location) == "":
		return &mounted{fsys: s.FS}, nil
	}
	return s.ForWriting(ctx, location)
}

// ForWriting returns the System to which a location is written.
func (s Systems) ForWriting(ctx context.Context, location string) (System, error) {
	switch scheme := Scheme(location); {
	case scheme == "":
		return Disk, nil
	case s.Services[scheme] != nil:
		return s.Services[scheme](ctx)
	case linked[scheme] != nil:
		return linked[scheme](ctx)
	case scheme == "s3":
		return nil, errors.New(`this job was built without S3; build it with --s3, or in Go import _ "github.com/rddc/rddc/runtime/storage/s3"`)
	default:
		return nil, fmt.Errorf("%s:// is not supported; a location is a path or begins with s3://", scheme)
	}
}
