package store

import (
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
	rows      int64
}

func mapTable(data *os.File, t *table.Table) (*Table, error) {
	info, err := data.Stat()
	if err != nil {
		return nil, err
	}
	file, err := mapFile(data, int(info.Size()))
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", data.Name(), err)
	}
	end := mem.View[trailer](file[len(file)-trailerSize:])[0]
	return &Table{fields: t.Fields, file: file, directory: view[segment](file, end.directory), rows: end.rows}, nil
}

// Close unmaps the table.
func (t *Table) Close() error { return unmapFile(t.file) }

func (t *Table) blocks() int { return len(t.directory) / len(t.fields) }

// blocksPerPartition makes partitions many enough to balance the workers, and large
// enough that a task's own costs do not count.
func (t *Table) blocksPerPartition() int { return min(max(t.blocks()/24, 1), 8) }

// Partitions implements table.Source.
func (t *Table) Partitions() int {
	return (t.blocks() + t.blocksPerPartition() - 1) / t.blocksPerPartition()
}

// EstimateRows implements table.Source.
func (t *Table) EstimateRows() int64 { return t.rows }

// Read implements table.Source.
func (t *Table) Read(partition int, fields []int) (table.Reader, error) {
	first := partition * t.blocksPerPartition()
	r := &reader{table: t, fields: fields, next: first, end: min(first+t.blocksPerPartition(), t.blocks())}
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
