package parquet

import (
	"fmt"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

const (
	// batchRows keeps a batch's decoded columns in the second-level cache.
	batchRows = 8192

	// Neighbouring row groups share a partition while it stays within both of these.
	mergedRows  = 1 << 16
	mergedBytes = 8 << 20
)

// A partition is a run of row groups in one file.
type partition struct {
	file        table.File
	conversions []conversion // by the table's fields
	groups      []rowGroup
	rows, bytes int64
}

func split(f *footer, conversions []conversion) []partition {
	var parts []partition
	for _, g := range f.groups {
		if n := len(parts); n == 0 || parts[n-1].rows+g.rows > mergedRows || parts[n-1].bytes+g.bytes() > mergedBytes {
			parts = append(parts, partition{file: f.file, conversions: conversions})
		}
		p := &parts[len(parts)-1]
		p.groups = append(p.groups, g)
		p.rows += g.rows
		p.bytes += g.bytes()
	}
	return parts
}

type source []partition

func (s source) Partitions() int { return len(s) }

func (s source) EstimateRows() int64 {
	var rows int64
	for i := range s {
		rows += s[i].rows
	}
	return rows
}

func (s source) Read(partition int, fields []int) (table.Reader, error) {
	p := &s[partition]
	r := &reader{path: p.file.Path, groups: p.groups, columns: make([]columnReader, len(fields))}
	r.batch.Columns = make([]column.Vector, len(fields))
	for i, field := range fields {
		c := &p.conversions[field]
		if c.field.Unsupported != "" {
			return nil, fmt.Errorf("%s: column %q: type %s is not supported", r.path, c.field.Name, c.field.Unsupported)
		}
		r.columns[i].conversion = c
	}
	if len(fields) > 0 {
		var err error
		if r.file, err = p.file.Open(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// A reader takes the columns of a partition forward in step.
type reader struct {
	path    string
	file    table.OpenFile // nil when only counting
	groups  []rowGroup     // those not yet begun
	left    int64          // rows of the current group
	columns []columnReader
	batch   column.Batch
	err     error // final, since the columns are no longer in step
}

// Next ends a batch where any column's page ends, so that no vector has to be
// pieced together from two pages.
func (r *reader) Next() (*column.Batch, error) {
	if r.err != nil {
		return nil, r.err
	}
	if r.left == 0 {
		if len(r.groups) == 0 {
			return nil, nil
		}
		g := &r.groups[0]
		r.groups, r.left = r.groups[1:], g.rows
		for i := range r.columns {
			r.columns[i].startChunk(r.file, g)
		}
	}
	rows := int(min(r.left, batchRows))
	for i := range r.columns {
		ready, err := r.columns[i].ready()
		if err != nil {
			return nil, r.fail(i, err)
		}
		rows = min(rows, ready)
	}
	for i := range r.columns {
		if err := r.columns[i].read(&r.batch.Columns[i], rows); err != nil {
			return nil, r.fail(i, err)
		}
	}
	r.left -= int64(rows)
	r.batch.Rows = rows
	return &r.batch, nil
}

func (r *reader) fail(i int, err error) error {
	c := &r.columns[i]
	r.err = fmt.Errorf("%s: row %d: column %q: %w", r.path, c.row+1, c.conversion.from.name, err)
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
