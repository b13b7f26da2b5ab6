package typed

import (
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
	return func(e *exec.Engine) { e.Bound[t] = slice[R]{t, rows, fill} }
}

type slice[R any] struct {
	table *table.Table
	rows  []R
	fill  func(*column.Vector, int, []R)
}

func (s slice[R]) Partitions() int     { return (len(s.rows) + partitionRows - 1) / partitionRows }
func (s slice[R]) EstimateRows() int64 { return int64(len(s.rows)) }

func (s slice[R]) Read(partition int, fields []int) (table.Reader, error) {
	s.rows = s.rows[partition*partitionRows : min(len(s.rows), (partition+1)*partitionRows)]
	return &sliceReader[R]{slice: s, fields: fields, batch: column.Batch{Columns: make([]column.Vector, len(fields))}}, nil
}

type sliceReader[R any] struct {
	slice[R]
	fields []int
	batch  column.Batch
}

func (r *sliceReader[R]) Next() (*column.Batch, error) {
	n := min(len(r.rows), column.Window)
	if n == 0 {
		return nil, nil
	}
	for i, field := range r.fields {
		v := &r.batch.Columns[i]
		if v.Reset(); r.table.Cached {
			v.Strings.Data = nil // stages keep these strings without copying
		}
		r.fill(v, field, r.rows[:n])
	}
	r.rows, r.batch.Rows = r.rows[n:], n
	return &r.batch, nil
}

func (r *sliceReader[R]) Close() error { return nil }
