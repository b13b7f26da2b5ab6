package parquet

import (
	"fmt"
	"io"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/storage"
)

// batchRows keeps a batch's decoded columns in the second-level cache.
const batchRows = 8192

// A columnReader reads one column, in step with a reader's batches.
type columnReader interface {
	// start goes to a row group, reads nothing, and returns what is known of it.
	start(io.ReaderAt, *rowGroup) column.Summary
	// chunks appends those of the row group that it reads.
	chunks([]*chunk) []*chunk
	// describe sets v to what is known of the rows from the given one on, and says how far that holds.
	describe(v *column.Vector, row int64) (end int64, err error)
	// load sets v to rows that were just described. With an error, it gives the row at fault.
	load(v *column.Vector, row int64, rows int) (int64, error)
	release()
}

func newColumnReader(c *conversion) columnReader {
	switch {
	case c.from == nil, c.from.meaning == isNull && !c.field.NotNull:
		return &absentReader{layout: c.field.Type.Layout()}
	case c.parts != nil:
		return &nestedReader{part: newPart(c)}
	}
	return &flatReader{pageFinder: pageFinder{pageDecoder: pageDecoder{conversion: c}}}
}

// A reader gives the batches of a partition with their summaries alone. A column is
// decoded only when it is asked for, and so catches up with the reader in its own time.
type reader struct {
	path    string
	file    storage.Reader // nil when only counting
	runs    []run          // those not yet begun
	columns []columnReader
	names   []string // of the columns, as the file spells them

	row, end  int64 // in the file: the batch's first row, and the end of its run
	batch     column.Batch
	announced bool  // the batch has no rows, and announces the run
	expected  bool  // the file has been told what the run will read
	err       error // final
}

func (r *reader) Next() (*column.Batch, error) {
	if r.err != nil {
		return nil, r.err
	}
	if r.row += int64(r.batch.Rows); r.announced && r.batch.Ahead == 0 {
		r.row = r.end
	}
	r.batch.Rows, r.batch.Ahead, r.announced = 0, 0, false
	if r.row == r.end {
		if len(r.runs) == 0 {
			return nil, nil
		}
		if r.startRun(); r.announced {
			return &r.batch, nil
		}
	}
	if !r.expected {
		r.expect()
	}
	end := min(r.end, r.row+batchRows)
	for i, c := range r.columns {
		until, err := c.describe(&r.batch.Columns[i], r.row)
		if err != nil {
			return nil, r.fail(i, r.row, err)
		}
		end = min(end, until)
	}
	r.batch.Rows = int(end - r.row)
	return &r.batch, nil
}

// startRun announces the next run if its statistics could have it skipped.
func (r *reader) startRun() {
	next := r.runs[0]
	r.runs, r.row, r.end, r.expected = r.runs[1:], next.firstRow, next.firstRow+next.rows, false
	for i, c := range r.columns {
		summary := c.start(r.file, next.group)
		r.batch.Columns[i] = column.Vector{Summary: summary, Pending: true}
		if summary.Bounded || summary.AllNull {
			r.batch.Ahead, r.announced = next.rows, true
		}
	}
}

// expect lets a remote file fetch the run's columns and their indexes in few requests.
func (r *reader) expect() {
	var chunks []*chunk
	for _, c := range r.columns {
		chunks = c.chunks(chunks)
	}
	var ranges []storage.Range
	for _, c := range chunks {
		for _, e := range [...]extent{c.extent, c.columnIndex, c.offsetIndex} {
			if e.size > 0 {
				ranges = append(ranges, storage.Range{From: e.offset, To: e.offset + e.size})
			}
		}
	}
	storage.Expect(r.file, ranges...)
	r.expected = true
}

func (r *reader) load(i int) error {
	if r.err != nil || r.announced {
		return r.err
	}
	if row, err := r.columns[i].load(&r.batch.Columns[i], r.row, r.batch.Rows); err != nil {
		return r.fail(i, row, err)
	}
	return nil
}

func (r *reader) fail(i int, row int64, err error) error {
	r.err = fmt.Errorf("%s: row %d: column %q: %w", r.path, row+1, r.names[i], err)
	return r.err
}

func (r *reader) Close() error {
	for _, c := range r.columns {
		c.release()
	}
	file := r.file
	*r = reader{}
	if file == nil {
		return nil
	}
	return file.Close()
}
