package parquet

import (
	"io"
	"math"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// An absentReader gives NULLs for a column that a file lacks.
type absentReader struct {
	layout             value.Layout
	nulls, space, more buffer
}

func (*absentReader) start(io.ReaderAt, *rowGroup) column.Summary {
	return column.Summary{AllNull: true}
}

func (*absentReader) chunks(all []*chunk) []*chunk { return all }

func (*absentReader) describe(v *column.Vector, _ int64) (end int64, err error) {
	*v = column.Vector{Summary: column.Summary{AllNull: true}, Pending: true}
	return math.MaxInt64, nil
}

func (r *absentReader) load(v *column.Vector, row int64, rows int) (int64, error) {
	fill(r.nulls.bytes(rows), 1)
	*v = column.Vector{Summary: v.Summary, Nulls: sized[bool](&r.nulls, rows)}
	fillNulls(v, r.layout, v.Nulls, &r.space, &r.more)
	return row, nil
}

func (r *absentReader) release() {
	r.nulls.release()
	r.space.release()
	r.more.release()
}
