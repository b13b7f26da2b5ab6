package store

import (
	"cmp"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A Spool holds the result of a query in scratch space, as its tasks give it, so that
// a load can read it like any other source. Each partition is one batch.
type Spool struct {
	medium  medium
	out     *fileWriter
	file    []byte
	batches []Spooled
}

// Spooled is a batch that has been written.
type Spooled struct {
	rows    int
	columns []spooledVector
}

type spooledVector struct{ nulls, ints, floats, wides, text, starts, ends extent }

// NewSpool returns an empty spool.
func NewSpool(scratch Scratch) (*Spool, error) {
	m, err := scratch()
	if err != nil {
		return nil, err
	}
	return &Spool{medium: m, out: &fileWriter{file: m}}, nil
}

// Write copies a batch of plain vectors. Many tasks may call it at once, and a batch
// counts only when it is appended.
func (s *Spool) Write(batch *column.Batch) Spooled {
	spooled, write := Spooled{rows: batch.Rows}, s.out.write
	for _, v := range batch.Columns {
		spooled.columns = append(spooled.columns, spooledVector{
			write(mem.Bytes(v.Nulls)), write(mem.Bytes(v.Ints)), write(mem.Bytes(v.Floats)), write(mem.Bytes(v.Wides)),
			write(v.Strings.Data), write(mem.Bytes(v.Strings.Starts)), write(mem.Bytes(v.Strings.Ends)),
		})
	}
	return spooled
}

// Append adds batches to the rows, and reports whether all could be written so far.
func (s *Spool) Append(batches []Spooled) bool {
	s.batches = append(s.batches, batches...)
	return s.out.failure() == nil
}

// Finish ends the writing. Then the spool can be read.
func (s *Spool) Finish() (err error) {
	flushErr := s.out.flush()
	s.file, err = s.medium.contents()
	return cmp.Or(flushErr, err)
}

// Close frees the spool's space.
func (s *Spool) Close() error { return s.medium.Close() }

// Partitions implements table.Source.
func (s *Spool) Partitions() int { return len(s.batches) }

// EstimateRows implements table.Source.
func (s *Spool) EstimateRows() (rows int64) {
	for _, batch := range s.batches {
		rows += int64(batch.rows)
	}
	return rows
}

// Read implements table.Source.
func (s *Spool) Read(partition int, fields []int) (table.Reader, error) {
	batch := &column.Batch{Rows: s.batches[partition].rows, Columns: make([]column.Vector, len(fields))}
	for i, field := range fields {
		v := s.batches[partition].columns[field]
		batch.Columns[i] = column.Vector{
			Nulls: view[bool](s.file, v.nulls), Ints: view[int64](s.file, v.ints),
			Floats: view[float64](s.file, v.floats), Wides: view[value.Int128](s.file, v.wides),
			Strings: column.Strings{Data: view[byte](s.file, v.text), Starts: view[uint32](s.file, v.starts), Ends: view[uint32](s.file, v.ends)},
		}
	}
	return &oneBatch{batch}, nil
}

type oneBatch struct{ batch *column.Batch }

func (o *oneBatch) Next() (batch *column.Batch, _ error) {
	batch, o.batch = o.batch, nil
	return batch, nil
}

func (o *oneBatch) Close() error { return nil }
