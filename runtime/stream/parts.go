package stream

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
)

// A part is something of a stream that has a record in the checkpoint.
type part interface {
	// record returns a pointer to that, which encoding/json reads and writes.
	record() any
}

// An input is a part that rows come from.
type input interface {
	part

	// plan records what the next batch is to read, and reports whether that is anything
	// and whether more is waiting.
	plan() (found, more bool, err error)
	// resume checks that what an earlier process planned can still be read, and reports
	// whether the user has changed it.
	resume() (amended bool, err error)
	// advance records that the plan has been carried out.
	advance()
	// release lets go of what has been read. The checkpoint has that by now.
	release() error
}

// A keeper is a part that has rows in the checkpoint.
type keeper interface {
	part

	restore() error
	files() []checkpoint.File
	// due returns the time by the clock at which it needs a batch, or never.
	due() int64
}

// Times are microseconds since 1970.
const (
	never = math.MaxInt64
	dawn  = -62135596800e6 // the zero time.Time
)

// A declared is a part, with all about it that must stay the same for a checkpoint to fit.
type declared struct {
	part
	name, kind string
}

// declare adds a part, unless there is a problem with it.
func (s *Stream) declare(p part, name, kind string, problems ...error) {
	err := errors.Join(problems...)
	switch {
	case s.folder != nil:
		err = errors.New("it must be declared before Run")
	case name == "" || !utf8.ValidString(name):
		err = errors.New("it needs a name in UTF-8")
	case slices.ContainsFunc(s.parts, func(d declared) bool { return d.name == name }):
		err = errors.New("the stream has another part of that name")
	}
	if err != nil {
		s.err = errors.Join(s.err, fmt.Errorf("%q: %w", name, err))
		return
	}
	s.parts = append(s.parts, declared{p, name, kind})
}

// need returns the problem, unless ok.
func need(ok bool, problem string) error {
	if ok {
		return nil
	}
	return errors.New(problem)
}

// partsOf yields the parts that are a P, with their names.
func partsOf[P any](s *Stream) iter.Seq2[P, string] {
	return func(yield func(P, string) bool) {
		for _, d := range s.parts {
			if p, ok := d.part.(P); ok && !yield(p, d.name) {
				return
			}
		}
	}
}

// each calls f for the parts that are a P, until it fails.
func each[P any](s *Stream, f func(P) error) error {
	for p, name := range partsOf[P](s) {
		if err := f(p); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

// checkLocations refuses a stream that would take what it writes for data.
func (s *Stream) checkLocations() error {
	written := []string{s.options.Checkpoint}
	var read []string
	for out := range partsOf[*Output](s) {
		written, read = append(written, out.folder), append(read, out.folder)
	}
	outputs := len(read)
	for w := range partsOf[*watcher](s) {
		read = append(read, w.Path)
	}
	for i, outer := range read {
		for j, inner := range written {
			if itself := i < outputs && j == i+1; !itself && shows(outer, inner) {
				return fmt.Errorf("%s lies in %s, whose readers would take its files for data; put it elsewhere, or begin its name with _", inner, outer)
			}
		}
	}
	return nil
}

// shows reports whether a reader of one folder also reads another.
func shows(outer, inner string) bool {
	rest, within := strings.CutPrefix(spelling(storage.Absolute(inner))+"/", spelling(storage.Absolute(outer))+"/")
	return within && !slices.ContainsFunc(strings.Split(rest, "/"), storage.IsBookkeeping)
}

// spelling returns a folder's location in one form, with no slash at its end.
func spelling(folder string) string {
	if storage.Scheme(folder) == "" {
		folder = filepath.ToSlash(filepath.Clean(folder))
	}
	return strings.TrimSuffix(folder, "/")
}
