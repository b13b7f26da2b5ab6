package store

import (
	"errors"
	"fmt"
	"os"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/table"
)

// A Table is a cached table, mapped into memory. It is a table.Source whose strings
// stay valid until it is closed.
type Table struct {
	fields    []table.Field
	file      []byte
	directory []segment
	buckets   []int64
	rows      int64
	release   func() error
}

// newTable returns the table in a file's contents.
func newTable(file []byte, t *table.Table, release func() error) *Table {
	end := mem.View[trailer](file[len(file)-trailerSize:])[0]
	return &Table{
		fields: t.Fields, file: file, rows: end.rows, release: release,
		directory: view[segment](file, end.directory), buckets: view[int64](file, end.buckets),
	}
}

// mapTable maps a table's file, which has or will get the path.
func mapTable(data *os.File, path string, t *table.Table) (*Table, error) {
	before, err := data.Stat()
	if err != nil {
		return nil, err
	}
	file, err := mapAll(data)
	if err != nil {
		return nil, err
	}
	return newTable(file, t, func() error {
		// No job writes a file that has its name, but another program might.
		var err error
		if after, _ := os.Stat(path); os.SameFile(before, after) && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
			err = fmt.Errorf("the cached copy of table %s was overwritten while it was read; run the query again", t.Name)
		}
		return errors.Join(err, unmapFile(file))
	}), nil
}

// Close unmaps the table.
func (t *Table) Close() error { return t.release() }

// Bucketed implements table.Bucketed.
func (t *Table) Bucketed() bool { return t.buckets != nil }

func (t *Table) blocks() int { return len(t.directory) / len(t.fields) }

// blocksPerPartition makes partitions many enough to balance the workers, and large
// enough that a task's own costs do not count.
func (t *Table) blocksPerPartition() int { return min(max(t.blocks()/24, 1), 8) }

// Partitions implements table.Source.
func (t *Table) Partitions() int {
	if t.Bucketed() {
		return len(t.buckets) - 1
	}
	return (t.blocks() + t.blocksPerPartition() - 1) / t.blocksPerPartition()
}

// EstimateRows implements table.Source.
func (t *Table) EstimateRows() int64 { return t.rows }

// Read implements table.Source.
func (t *Table) Read(partition int, fields []int) (table.Reader, error) {
	first := partition * t.blocksPerPartition()
	r := &reader{table: t, fields: fields, next: first, end: min(first+t.blocksPerPartition(), t.blocks())}
	if t.Bucketed() {
		r.next, r.end = int(t.buckets[partition]), int(t.buckets[partition+1])
	}
	r.batch.Columns = make([]column.Vector, len(fields))
	return r, nil
}

type reader struct {
	table     *Table
	fields    []int
	next, end int
	batch     column.Batch
}

func (r *reader) Next() (*column.Batch, error) {
	if r.next == r.end {
		return nil, nil
	}
	t := r.table
	block := t.directory[r.next*len(t.fields):]
	r.next++
	r.batch.Rows = int(block[0].rows)
	for i, field := range r.fields {
		r.batch.Columns[i] = block[field].vector(t.file, t.fields[field].Type.Layout())
	}
	return &r.batch, nil
}

func (r *reader) Close() error { return nil }
