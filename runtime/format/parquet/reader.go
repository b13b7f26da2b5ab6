package parquet

import (
	"fmt"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/storage"
)

// batchRows keeps a batch's decoded columns in the second-level cache.
const batchRows = 8192

// A reader gives the batches of a partition with their summaries alone. A column is
// decoded only when it is asked for, and so catches up with the reader in its own time.
type reader struct {
	path    string
	file    storage.Reader // nil when only counting
	runs    []run          // those not yet begun
	columns []columnReader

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
	// A batch ends where any column's page ends, so that no vector has to be pieced
	// together, and the summary of each page is used.
	end := min(r.end, r.row+batchRows)
	for i := range r.columns {
		c := &r.columns[i]
		if err := c.find(r.row); err != nil {
			return nil, r.fail(c, r.row, err)
		}
		c.describe(&r.batch.Columns[i])
		end = min(end, c.found.end)
	}
	r.batch.Rows = int(end - r.row)
	return &r.batch, nil
}

// startRun announces the next run if its statistics could have it skipped.
func (r *reader) startRun() {
	next := r.runs[0]
	r.runs, r.row, r.end, r.expected = r.runs[1:], next.firstRow, next.firstRow+next.rows, false
	for i := range r.columns {
		c := &r.columns[i]
		c.startChunk(r.file, next.group)
		r.batch.Columns[i] = column.Vector{Summary: c.chunkSummary, Pending: true}
		if c.chunkSummary.Bounded || c.chunkSummary.AllNull {
			r.batch.Ahead, r.announced = next.rows, true
		}
	}
}

// expect lets a remote file fetch the run's columns and their indexes in few requests.
func (r *reader) expect() {
	var ranges []storage.Range
	for i := range r.columns {
		c := r.columns[i].chunk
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
	c := &r.columns[i]
	if err := c.load(&r.batch.Columns[i], r.row, r.batch.Rows); err != nil {
		return r.fail(c, c.row, err)
	}
	return nil
}

func (r *reader) fail(c *columnReader, row int64, err error) error {
	r.err = fmt.Errorf("%s: row %d: column %q: %w", r.path, row+1, c.conversion.from.name, err)
	return r.err
}

func (r *reader) Close() error {
	for i := range r.columns {
		r.columns[i].release()
	}
	file := r.file
	*r = reader{}
	if file == nil {
		return nil
	}
	return file.Close()
}
