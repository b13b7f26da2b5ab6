// Package stream runs a job on data that keep arriving, as a series of small batches.
//
// A program declares a stream's parts, which are its inputs, states, windows and outputs,
// and gives Run a function. That is ordinary driver code: it gets each batch's rows as
// datasets, and uses any operator or query on them.
//
// What a batch is to read is in the checkpoint before it starts, and all that it changed
// enters the checkpoint in one step when it ends. A stream that was killed therefore runs
// its unfinished batch again, on the same rows and the same state.
package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
)

// Options set up a Stream.
type Options struct {
	// Checkpoint is the folder that holds the stream's progress and state. It is required.
	Checkpoint string

	// Interval is the time from one look for new rows to the next, unless some are known
	// to be waiting. The default is a second.
	Interval time.Duration

	// UntilIdle makes Run return once it finds nothing new.
	UntilIdle bool

	// StartAfresh names parts that have been added, removed or changed since the checkpoint
	// was written. If one does not fit, the stream forgets what it had under that name.
	StartAfresh []string
}

// A Stream is the parts that advance together. It is for the driver's goroutine.
type Stream struct {
	c       *rdd.Ctx
	options Options
	parts   []declared
	err     error // of a declaration, or of an operator: no batch ends well after it

	folder   *checkpoint.Folder // from the start of Run
	manifest manifest
	batch    *Batch          // while the user's function runs
	named    map[string]bool // the files that the latest commit named; nil before the first

	stopping sync.Once
	stopped  chan struct{}
}

// A Batch is one step of a stream. If it is run again, its Number and Time are the same.
type Batch struct {
	Number int64     // from 0
	Time   time.Time // when it was first begun, in UTC; never before that of the last batch

	// Replayed says that an earlier process began this batch, and may have done some or
	// all of its work.
	Replayed bool

	stream *Stream
}

// Ctx returns the job that the stream runs in.
func (b *Batch) Ctx() *rdd.Ctx { return b.stream.c }

// New returns a stream with no parts. An error in declaring one is returned by Run.
func New(c *rdd.Ctx, options Options) *Stream {
	s := &Stream{c: c, options: options, stopped: make(chan struct{})}
	if options.Checkpoint == "" {
		_ = s.fail(errors.New("a stream needs a folder for its Checkpoint"))
	} else if options.Interval < 0 {
		_ = s.fail(errors.New("a stream's Interval must not be negative"))
	}
	return s
}

// Stop makes Run return nil once the present batch is complete. Any goroutine may call it.
func (s *Stream) Stop() { s.stopping.Do(func() { close(s.stopped) }) }

// Run calls f for each batch, one at a time, from where the checkpoint left off. It returns
// when the job is cancelled or something fails, and then the present batch has not happened.
//
// There is a batch when an input has new rows, or a key or a window is due by the clock.
func (s *Stream) Run(f func(*Batch) error) error {
	if s.folder != nil {
		return errors.New("a stream can be run only once; declare it anew to go on from its checkpoint")
	}
	if err := cmp.Or(s.err, s.checkLocations()); err != nil {
		return err
	}
	if err := s.open(); err != nil {
		return s.blame(err)
	}
	defer s.folder.Close()
	defer s.c.Run().Resuming()()
	if err := s.restore(); err != nil {
		return s.blame(err)
	}
	for wait := time.Duration(0); s.pause(wait); {
		began, replayed := time.Now(), s.manifest.Begun
		backlog, err := s.plan(began)
		if err != nil || !s.manifest.Begun && s.options.UntilIdle {
			return err
		}
		if number := s.manifest.Batch; s.manifest.Begun {
			if err := s.runBatch(f, replayed); err != nil {
				return fmt.Errorf("batch %d: %w", number, err)
			}
		}
		if wait = cmp.Or(s.options.Interval, time.Second) - time.Since(began); backlog || replayed || s.options.UntilIdle {
			wait = 0
		}
	}
	return context.Cause(s.c.Context())
}

// pause waits, and reports whether the stream is to go on.
func (s *Stream) pause(wait time.Duration) bool {
	select {
	case <-time.After(wait):
	case <-s.stopped:
	case <-s.c.Context().Done():
	}
	select {
	case <-s.stopped:
		return false
	default:
		return s.c.Context().Err() == nil
	}
}

// plan begins a batch if there is anything to do, and stores what it is to read.
func (s *Stream) plan(now time.Time) (backlog bool, err error) {
	m := &s.manifest
	if m.Begun {
		err = each(s, func(in input) error {
			amended, err := in.resume()
			m.Amended = m.Amended || amended
			return err
		})
	} else {
		clock := max(m.Time, now.UnixMicro())
		err = each(s, func(in input) error {
			found, more, err := in.plan()
			m.Begun, backlog = m.Begun || found, backlog || more
			return err
		})
		for k := range partsOf[keeper](s) {
			// What was due at this process's last batch is waiting for the user's function. An
			// earlier process may have had a longer Expiry or the like, and so not found it due.
			due, first := k.due(), s.named == nil
			m.Begun = m.Begun || (first || m.Time < due) && due <= clock
		}
		if m.Begun {
			m.Time = clock
		}
	}
	if err != nil {
		return false, err
	}
	return backlog, s.store()
}

func (s *Stream) runBatch(f func(*Batch) error, replayed bool) error {
	m := &s.manifest
	s.batch = &Batch{Number: m.Batch, Time: time.UnixMicro(m.Time).UTC(), Replayed: replayed, stream: s}
	err := f(s.batch)
	s.batch = nil
	if err = cmp.Or(s.err, err, context.Cause(s.c.Context())); err != nil {
		return err
	}
	for in := range partsOf[input](s) {
		in.advance()
	}
	m.Batch, m.Begun, m.Amended = m.Batch+1, false, false
	if err := s.store(); err != nil {
		return err
	}
	return errors.Join(s.release(), s.sweep())
}

// fail returns err, and sees to it that the stream commits nothing more.
func (s *Stream) fail(err error) error {
	s.err = cmp.Or(s.err, err)
	return err
}

// inBatch fails outside the function that was given to Run.
func (s *Stream) inBatch(operator string) error {
	if s.batch == nil {
		return s.fail(fmt.Errorf("%s is for the function that is given to the stream's Run", operator))
	}
	return s.err
}
