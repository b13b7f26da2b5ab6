// Package table describes where a job's rows come from: a declared table, the
// files at its location, and what a file format must do to serve them.
package table

import (
	"context"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// A Table is a CREATE TABLE statement as a job sees it.
type Table struct {
	Name     string
	Fields   []Field
	Format   Format
	Location string  // a file, a folder or a glob; empty if the table must be bound
	Options  Options // already accepted by Format.Check
	Inferred bool    // Fields came from Format.Infer, not from the user
	Written  bool    // by its script, so it is empty and not in error while it has no files
	Partial  bool    // a Format is given only some of the files, which may all lack an inferred field

	// Cached tables are read through the column store. Their strings, from whatever
	// source, stay valid after their batch, so generated code does not copy them.
	Cached bool

	// DistributeBy lists the fields whose hash puts each row of a cached table in a
	// bucket. If it has any, the table's source is Bucketed.
	DistributeBy []int
	// SortBy orders each bucket, or else the whole table. Ties keep their order.
	SortBy []SortKey
	// A Lazy table is loaded only by a job that reads it.
	Lazy bool

	// Query, if set, gives the rows of a cached table that has no files.
	Query Query

	// First is set if this is the table as a later CACHE or UNCACHE has left it.
	First *Table
}

// A SortKey is one item of SORT BY.
type SortKey struct {
	Field                  int
	Descending, NullsFirst bool
}

// Arranged reports whether the cache holds the rows in an order of its own.
func (t *Table) Arranged() bool { return len(t.DistributeBy)+len(t.SortBy) > 0 }

// A Field is a column of a table.
type Field struct {
	Name    string
	Type    value.Type
	NotNull bool

	// Level is 0, unless the values are in the names of key=value folders. It is then the
	// depth of those among the table's, from 1.
	Level int

	// Unsupported names the type of an inferred field that rddc cannot read. The
	// compiler refuses the queries that use such a field, and no others. A Format does
	// not look for one in the files.
	Unsupported string
}

// Options are a table's OPTIONS, by lower-case name.
type Options map[string]string

// A Format reads one kind of file. Each lives in a package of its own, so that a
// job links only those that it uses.
type Format interface {
	// Name is the word after USING.
	Name() string
	// Check refuses an option that is unknown or has a bad value.
	Check(option, value string) error
	// Infer finds the fields of a table that declares none.
	Infer(ctx context.Context, files []File, options Options) ([]Field, error)
	// Open checks the files against t's fields and splits them into partitions,
	// in file order, at boundaries that depend on the files alone.
	Open(ctx context.Context, t *Table, files []File, each ForEach) (Source, error)
}

// ForEach calls f(0) to f(n-1) on the job's workers and returns the error with
// the lowest index.
type ForEach func(n int, f func(i int) error) error

// A Source is an opened table. It is safe for concurrent use, and a partition
// gives the same rows each time that it is read.
type Source interface {
	Partitions() int
	// EstimateRows guesses the number of rows cheaply, for planning.
	EstimateRows() int64
	// Read reads the given fields, by their index in the table, of one
	// partition. With no fields, the batches only count rows.
	Read(partition int, fields []int) (Reader, error)
}

// A Bucketed source has, if it says so, a power of two of partitions, and partition i
// holds just the rows whose DistributeBy fields have a hash with i as its top bits. So
// buckets 2i and 2i+1 together match bucket i of a table with half as many.
//
// The hash depends on the values as their layout stores them, and on nothing else: an
// INTEGER agrees with a BIGINT, but not with a DOUBLE or a DECIMAL of another scale.
// It is independent of the bits by which hash tables place keys.
type Bucketed interface {
	Source
	Bucketed() bool
}

// A Reader yields the batches of one partition.
type Reader interface {
	// Next returns the next batch, or nil after the last. The batch and its
	// strings are valid until the next call to Next or Close. Its columns may be Pending.
	Next() (*column.Batch, error)
	Close() error
}
