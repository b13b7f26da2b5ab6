package typed

import (
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/table"
)

// The rows of a slice that one task reads.
const partitionRows = 1 << 16

// Bind returns the option that reads a table from a slice. The fill function appends
// one field of some rows to a plain vector, with Nulls if the field is nullable.
func Bind[R any](t *table.Table, rows []R, fill func(v *column.Vector, field int, rows []R)) rdd.Option {
	s := &slice[R]{t, rows, fill}
	return func(e *exec.Engine) { e.Bindings = append(e.Bindings, exec.Binding{Table: s.table, Source: s}) }
}

type slice[R any] struct {
	table *table.Table
	rows  []R
	fill  func(*column.Vector, int, []R)
}

func (s *slice[R]) Partitions() int     { return (len(s.rows) + partitionRows - 1) / partitionRows }
func (s *slice[R]) EstimateRows() int64 { return int64(len(s.rows)) }

func (s *slice[R]) Read(partition int, fields []int) (table.Reader, error) {
	return newSliceReader(s, s.table, fields, partition*partitionRows, min(len(s.rows), (partition+1)*partitionRows)), nil
}

func (s *slice[R]) fillWith(v *column.Vector, field, start, end int) {
	s.fill(v, field, s.rows[start:end])
}

// A filler is a slice of any type.
type filler interface {
	fillWith(v *column.Vector, field, start, end int)
}

type sliceReader struct {
	from       filler
	fields     []int
	start, end int
	lasting    bool          // stages keep its strings without copying them
	batch      *column.Batch // nil once it is closed
}

var idleBatches = sync.Pool{New: func() any { return new(column.Batch) }}

func newSliceReader(from filler, t *table.Table, fields []int, start, end int) *sliceReader {
	batch := idleBatches.Get().(*column.Batch)
	batch.Columns = slices.Grow(batch.Columns[:0], len(fields))[:len(fields)]
	for i, field := range fields {
		if t.Fields[field].NotNull {
			batch.Columns[i].Nulls = nil
		}
	}
	return &sliceReader{from: from, fields: fields, start: start, end: end, lasting: t.Cached, batch: batch}
}

func (r *sliceReader) Next() (*column.Batch, error) {
	n := min(r.end-r.start, column.Window)
	if n == 0 {
		return nil, nil
	}
	r.letGo()
	for i, field := range r.fields {
		r.batch.Columns[i].Reset()
		r.from.fillWith(&r.batch.Columns[i], field, r.start, r.start+n)
	}
	r.start, r.batch.Rows = r.start+n, n
	return r.batch, nil
}

// letGo leaves lasting strings to those who have them.
func (r *sliceReader) letGo() {
	for i := 0; r.lasting && i < len(r.fields); i++ {
		r.batch.Columns[i].Strings.Data = nil
	}
}

func (r *sliceReader) Close() error {
	if r.batch != nil {
		r.letGo()
		idleBatches.Put(r.batch)
	}
	r.start, r.batch = r.end, nil
	return nil
}
