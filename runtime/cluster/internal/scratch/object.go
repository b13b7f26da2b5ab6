package scratch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/storage"
)

// An Object is read through whichever of its copies is good.
type Object struct {
	store *Store
	name  string

	// Neighbours are objects that a reader of this one's buckets will come to next.
	Neighbours atomic.Pointer[[]*Object]

	open atomic.Pointer[file]

	digest atomic.Uint64

	mu   sync.Mutex // held during a repair
	next Copy       // to try, if none is open
	bad  []string
}

// A file is a copy whose tail has been read.
type file struct {
	Copy
	*tail
	object  *Object
	end     int64 // of the sections
	digests []uint64
}

var errBadCopy = errors.New("the copy is missing or damaged")

// Copy returns the latest that is known.
func (o *Object) Copy() Copy {
	o.mu.Lock()
	defer o.mu.Unlock()
	c := o.next
	c.Digest = o.Digest()
	return c
}

// Digest returns that of the first copy that anybody has read, or else 0.
func (o *Object) Digest() uint64 { return o.digest.Load() }

// accepts reports whether a copy has the rows that others have been given, if any have.
func (o *Object) accepts(t *tail) bool {
	return o.digest.CompareAndSwap(0, t.Digest) || o.Digest() == t.Digest
}

// Diverged is the error of an object whose task has not given the same rows again.
func Diverged(name string) error {
	return fmt.Errorf("the scratch object %s was lost, and its task then gave other rows; "+
		"a job's functions must give the same results each time", name)
}

// Value returns a new copy of what was written. The context must come from Into.
func (o *Object) Value(ctx context.Context) (v any, err error) {
	err = o.with(func(f *file) (err error) {
		v, _, err = ship.Decode(ctx, f.Payload)
		return err
	})
	return v, err
}

// Fetch reads the tail, so that Value will not wait.
func (o *Object) Fetch() error { return o.with(func(*file) error { return nil }) }

// Close frees the tail. It is read again if it is needed.
func (o *Object) Close() { o.open.Store(nil) }

// with calls read with each copy in turn, for as long as it finds them bad.
func (o *Object) with(read func(*file) error) (err error) {
	for f := o.open.Load(); ; {
		if f != nil {
			if err := read(f); !errors.Is(err, errBadCopy) {
				return err
			}
		}
		if f, err = o.reopen(f); err != nil {
			return err
		}
	}
}

// reopen opens another copy than the one, if any, that has failed.
func (o *Object) reopen(failed *file) (*file, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if failed != nil && o.open.CompareAndSwap(failed, nil) {
		o.bad = append(o.bad, failed.Attempt)
	}
	for o.open.Load() == nil {
		if o.next.Attempt == "" || slices.Contains(o.bad, o.next.Attempt) {
			if err := o.findCopy(); err != nil {
				return nil, err
			}
		}
		switch f, err := o.readTail(o.next); {
		case err == nil && o.accepts(f.tail):
			o.open.Store(f)
			return f, nil
		case err != nil && !errors.Is(err, errBadCopy):
			return nil, err
		}
		o.bad = append(o.bad, o.next.Attempt)
	}
	return o.open.Load(), nil
}

func (o *Object) findCopy() error {
	copies, err := o.store.Copies(o.name + ".")
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(copies, func(c Copy) bool { return !slices.Contains(o.bad, c.Attempt) }); i >= 0 {
		o.next = copies[i]
		return nil
	}
	lost := Lost{o.name, slices.Clone(o.bad)}
	if o.store.Repair == nil {
		return &lost
	}
	repaired, err := o.store.Repair(lost)
	if err == nil {
		o.next = repaired
	}
	return err
}

// The first request takes this much of a copy's end, which is all of most.
const firstRequest = 256 << 10

func (o *Object) readTail(c Copy) (*file, error) {
	last, err := o.store.get(c, max(0, c.Size-firstRequest), c.Size)
	if err != nil || len(last) < footerBytes {
		return nil, cmp.Or(err, errBadCopy)
	}
	size := binary.LittleEndian.Uint64(last[len(last)-footerBytes:])
	if size > uint64(c.Size-footerBytes) {
		return nil, errBadCopy
	}
	start := c.Size - footerBytes - int64(size)
	if have := c.Size - int64(len(last)); start < have {
		if last, err = o.store.get(c, start, c.Size); err != nil {
			return nil, err
		}
	}
	encoded := last[len(last)-footerBytes-int(size) : len(last)-footerBytes]
	if !bytes.HasSuffix(last, footer(o.name, encoded)) {
		return nil, errBadCopy
	}
	decoded, _, err := ship.Decode(context.Background(), encoded)
	if err != nil {
		return nil, err
	}
	f := o.newFile(c, decoded.(*tail))
	if int64(len(last)) == c.Size {
		f.offer(func() ([]byte, error) { return f.expand(0, int64(len(f.Pages)), last) })
	}
	return f, nil
}

func (o *Object) newFile(c Copy, t *tail) *file {
	f := &file{Copy: c, tail: t, object: o, end: t.locate()}
	for _, b := range f.Blocks {
		f.digests = append(f.digests, digest(b.Starts))
	}
	return f
}

// offer spares a small file the request for its sections.
func (f *file) offer(sections func() ([]byte, error)) {
	if 0 < f.end && f.end <= f.extentBytes() {
		f.object.store.Cache.get(extentKey{f.Copy, 0}, f.end, sections)
	}
}

// get returns a range of a copy.
func (s *Store) get(c Copy, from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	r, err := s.System.Open(storage.File{Path: s.Path(c), Size: c.Size})
	if err == nil {
		_, err = r.ReadAt(data, from)
		_ = r.Close() // only read
	}
	if err == nil {
		return data, nil
	}
	if now, statErr := s.System.Stat(s.Path(c)); errors.Is(statErr, fs.ErrNotExist) || statErr == nil && now.Size != c.Size {
		return nil, errBadCopy
	}
	return nil, outage(err)
}
