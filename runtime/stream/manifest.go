package stream

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"

	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
)

// A manifest is all of a checkpoint but its rows. With the parts' records it is version 1
// of the format: to change their JSON, raise checkpoint.Format and keep reading this one.
type manifest struct {
	ID    string `json:"id"`
	Batch int64  `json:"batch"` // the first that is not complete
	Time  int64  `json:"time"`  // of the latest batch that was begun

	Begun   bool `json:"begun,omitempty"`   // the inputs' records have what Batch reads
	Amended bool `json:"amended,omitempty"` // and it has changed since the first attempt

	Parts map[string]recorded `json:"parts"`
}

type recorded struct {
	Kind   string          `json:"kind"`
	Record json.RawMessage `json:"record"`
}

// A label is a name that may not be UTF-8, which JSON would alter.
type label string

// MarshalText implements encoding.TextMarshaler.
func (l label) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Path: string(l)}).EscapedPath()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *label) UnmarshalText(text []byte) error {
	name, err := url.PathUnescape(string(text))
	*l = label(name)
	return err
}

func (s *Stream) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("checkpoint %s: %w", s.options.Checkpoint, err)
}

func (s *Stream) open() error {
	system, err := s.c.Run().Storage.ForWriting(s.c.Context(), s.options.Checkpoint)
	if err == nil {
		s.folder, err = checkpoint.Open(s.c.Context(), system, s.options.Checkpoint)
	}
	return err
}

// restore brings all parts to where the checkpoint has them. It writes nothing until all
// of that has been read and found to fit.
func (s *Stream) restore() error {
	if err := s.folder.Load(&s.manifest); err != nil {
		return err
	}
	if s.manifest.ID == "" {
		s.manifest.ID = fmt.Sprintf("%016x", rand.Uint64())
	} else if err := s.adopt(); err != nil {
		return err
	}
	if err := each(s, keeper.restore); err != nil {
		return err
	}
	if err := each(s, (*Output).check); err != nil {
		return err
	}
	// The ID must be stored before an output is marked with it.
	if err := s.store(); err != nil {
		return err
	}
	if err := each(s, (*Output).mark); err != nil {
		return err
	}
	return s.release()
}

// adopt gives each part its record, or says all the ways in which they do not fit.
func (s *Stream) adopt() error {
	var misfits []error
	misfit := func(name, format string, args ...any) {
		if !slices.Contains(s.options.StartAfresh, name) {
			misfits = append(misfits, fmt.Errorf("  %q: %s", name, fmt.Sprintf(format, args...)))
		}
	}
	left := s.manifest.Parts
	for _, d := range s.parts {
		switch r, found := left[d.name]; {
		case !found:
			misfit(d.name, "the job has %s, and the checkpoint nothing", d.kind)
		case r.Kind != d.kind:
			misfit(d.name, "the job has %s, and the checkpoint %s", d.kind, r.Kind)
		default:
			if err := json.Unmarshal(r.Record, d.record()); err != nil {
				return fmt.Errorf("%q: %w", d.name, err)
			}
		}
		delete(left, d.name)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		misfit(name, "the job has nothing, and the checkpoint %s", left[name].Kind)
	}
	if misfits != nil {
		return fmt.Errorf("it does not fit the job, and is left as it was:\n%w\nuse a new folder, or name those parts in StartAfresh", errors.Join(misfits...))
	}
	return nil
}

func (s *Stream) store() error {
	s.manifest.Parts = map[string]recorded{}
	for _, d := range s.parts {
		record, err := json.Marshal(d.record())
		if err != nil {
			return err
		}
		s.manifest.Parts[d.name] = recorded{d.kind, record}
	}
	return s.blame(s.folder.Store(&s.manifest))
}

func (s *Stream) release() error {
	if err := each(s, input.release); err != nil {
		return err
	}
	return s.store()
}

// sweep removes the files that the latest commit has stopped naming. The first one also
// finds what earlier processes left.
func (s *Stream) sweep() error {
	named, dropped := map[string]bool{}, s.named == nil
	for k := range partsOf[keeper](s) {
		for _, file := range k.files() {
			named[file.Name] = true
		}
	}
	for name := range s.named {
		dropped = dropped || !named[name]
	}
	if s.named = named; !dropped {
		return nil
	}
	return s.blame(s.folder.Sweep(s.manifest.Batch-1, named))
}

// write stores rows for the present batch.
func (s *Stream) write(chunks chunks) ([]checkpoint.File, error) {
	files, err := s.folder.Write(s.batch.Number, chunks.All())
	for _, file := range files {
		if s.named != nil { // a second update in the batch may drop it before any commit names it
			s.named[file.Name] = true
		}
	}
	return files, err
}
