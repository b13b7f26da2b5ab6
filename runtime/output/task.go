package output

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
)

// A task keeps at most so much of its output in memory, and spills the rest.
const mostTaskBytes = 16 << 20

// An encoder gathers at most so much for one segment.
const mostEncoderBytes = 64 << 20

// A piece is a segment on its way to a file.
type piece struct {
	table.Segment
	folder       string
	spill.Parcel // in the place of Data
}

// A task encodes the rows of one partition.
type task struct {
	*writer
	encoder table.Encoder
	folder  string
	open    bool // the encoder has rows
	pieces  []piece
	held    int
}

func (w *writer) newTask() *task {
	return &task{writer: w, encoder: w.encoders.take(w.newEncoder)}
}

// newEncoder starts from the target, which unlike an encoding can be sent to a worker.
func (t *Target) newEncoder() table.Encoder {
	encoding, _ := t.encoding() // begin has checked it
	return encoding.NewEncoder()
}

func (t *task) write(folder string, batch *column.Batch) error {
	if folder != t.folder {
		if err := t.flush(); err != nil {
			return err
		}
	}
	t.folder, t.open = folder, true
	if err := t.encoder.Write(batch); err != nil {
		return t.blame(err)
	}
	// With segments this small, a file ends up within a quarter of its size.
	if t.encoder.Full(t.encoderBytes) || int64(t.encoder.Size()) >= t.files.limit/5 {
		return t.flush()
	}
	return nil
}

func (t *task) flush() error {
	if !t.open {
		return nil
	}
	segment, err := t.encoder.Flush(spill.NewBuffer())
	p := piece{Segment: segment, folder: t.folder, Parcel: spill.Parcel{Held: segment.Data}}
	if t.open, p.Data = false, nil; err == nil && t.held >= t.taskBytes {
		err = p.Store(t.space)
	} else if cap(p.Held) > 2*len(p.Held) { // many small ones must not each hold a large buffer
		p.Held = slices.Clone(segment.Data)
		spill.FreeBuffer(segment.Data)
	}
	t.pieces, t.held = append(t.pieces, p), t.held+len(p.Held)
	return t.blame(err)
}

// finish returns the task's output, given how its rows ended.
func (t *task) finish(err error) (any, error) {
	if err == nil {
		err = t.flush()
	}
	if err != nil {
		return nil, err
	}
	t.encoders.give(t.encoder)
	return t.pieces, nil
}

// A scratch is the memory of a task's batches.
type scratch struct {
	fields  []table.Field
	vectors []column.Vector
	shown   column.Batch
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newScratch(fields []table.Field) *scratch {
	s := scratches.Get().(*scratch)
	s.fields, s.vectors = fields, slices.Grow(s.vectors[:0], len(fields))[:len(fields)]
	return s
}

func (s *scratch) release() { scratches.Put(s) }

func (s *scratch) reset() []column.Vector {
	for i := range s.vectors {
		s.vectors[i].Reset()
	}
	return s.vectors
}

// batch returns the vectors as an Encoder takes them.
func (s *scratch) batch(rows int) (*column.Batch, error) {
	s.shown = column.Batch{Rows: rows, Columns: append(s.shown.Columns[:0], s.vectors...)}
	for i := range s.shown.Columns {
		v := &s.shown.Columns[i]
		switch {
		case !slices.Contains(v.Nulls, true):
			v.Nulls = nil
		case s.fields[i].NotNull:
			return nil, fmt.Errorf("column %q is NOT NULL, but a row has no value for it", s.fields[i].Name)
		default:
			clearNulls(v)
		}
	}
	return &s.shown, nil
}

func clearNulls(v *column.Vector) {
	zeroWhere(v.Nulls, v.Ints)
	zeroWhere(v.Nulls, v.Floats)
	zeroWhere(v.Nulls, v.Wides)
	for row, start := range v.Strings.Starts {
		if v.Nulls[row] {
			v.Strings.Ends[row] = start
		}
	}
}

func zeroWhere[T any](nulls []bool, values []T) {
	for row := range values {
		if nulls[row] {
			values[row] = *new(T)
		}
	}
}
