package store

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/table"
)

// A Table is a cached table, mapped into memory. It is a table.Source whose strings
// stay valid until it is closed.
type Table struct {
	fields    []table.Field
	parts     []int // the number of each, which ascend
	file      []byte
	directory []segment
	buckets   []int64
	rows      int64
	release   func() error
}

// newTable returns the table in a file's contents.
func newTable(file []byte, t *table.Table, release func() error) *Table {
	end := mem.View[trailer](file[len(file)-trailerSize:])[0]
	stored, parts := withLeaves(t)
	return &Table{
		fields: stored.Fields, parts: parts, file: file, rows: end.rows, release: release,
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
func (t *Table) Read(partition int, parts []int) (table.Reader, error) {
	fields := make([]int, len(parts))
	for i, part := range parts {
		var stored bool
		if fields[i], stored = slices.BinarySearch(t.parts, part); !stored {
			return nil, fmt.Errorf("the cache has no column for part %d of a table", part)
		}
	}
	first := partition * t.blocksPerPartition()
	r := &reader{table: t, fields: fields, next: first, end: min(first+t.blocksPerPartition(), t.blocks())}
	if t.Bucketed() {
		r.next, r.end = int(t.buckets[partition]), int(t.buckets[partition+1])
	}
	r.batch = column.Batch{Columns: make([]column.Vector, len(fields)), Load: r.load}
	for range fields {
		r.expansions = append(r.expansions, expansions.Get().(*expansion))
	}
	return r, nil
}

// A reader gives the summaries of each block, and the rows of a column when asked.
type reader struct {
	table      *Table
	fields     []int
	next, end  int
	block      []segment
	batch      column.Batch
	expansions []*expansion // for each column
}

var expansions = sync.Pool{New: func() any { return new(expansion) }}

func (r *reader) Next() (*column.Batch, error) {
	if r.next == r.end {
		return nil, nil
	}
	t := r.table
	r.block = t.directory[r.next*len(t.fields):]
	r.next++
	r.batch.Rows = int(r.block[0].rows)
	for i, field := range r.fields {
		r.batch.Columns[i] = column.Vector{Summary: r.block[field].summary(t.file, t.fields[field].Type.Layout()), Pending: true}
	}
	return &r.batch, nil
}

func (r *reader) load(i int) error {
	t, field := r.table, r.fields[i]
	r.block[field].show(&r.batch.Columns[i], t.file, t.fields[field].Type.Layout(), r.expansions[i])
	return nil
}

func (r *reader) Close() error {
	for _, e := range r.expansions {
		expansions.Put(e)
	}
	r.expansions = nil
	return nil
}
