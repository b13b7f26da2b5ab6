// Package ir is the compiler's intermediate representation: typed expressions,
// logical operators and stages, with their printer and verifier, and the table
// of SQL functions.
//
// Nodes are immutable once built. A rewrite makes new nodes and shares the rest.
package ir

import (
	"fmt"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Type is a SQL type.
type Type = value.Type

// The types that take no parameters.
var (
	Unknown   = Type{Kind: value.Unknown}
	Boolean   = Type{Kind: value.Boolean}
	TinyInt   = Type{Kind: value.TinyInt}
	SmallInt  = Type{Kind: value.SmallInt}
	Integer   = Type{Kind: value.Integer}
	BigInt    = Type{Kind: value.BigInt}
	Float     = Type{Kind: value.Float}
	Double    = Type{Kind: value.Double}
	Varchar   = Type{Kind: value.Varchar}
	Date      = Type{Kind: value.Date}
	Timestamp = Type{Kind: value.Timestamp}
	Interval  = Type{Kind: value.Interval}
	Opaque    = Type{Kind: value.Opaque}

	UTinyInt    = Type{Kind: value.UTinyInt}
	USmallInt   = Type{Kind: value.USmallInt}
	UInteger    = Type{Kind: value.UInteger}
	UBigInt     = Type{Kind: value.UBigInt}
	Time        = Type{Kind: value.Time}
	TimestampS  = Type{Kind: value.TimestampS}
	TimestampMS = Type{Kind: value.TimestampMS}
	TimestampNS = Type{Kind: value.TimestampNS}
	TimestampTZ = Type{Kind: value.TimestampTZ}
	UUID        = Type{Kind: value.UUID}
	Blob        = Type{Kind: value.Blob}
	JSON        = Type{Kind: value.JSON}
)

// A Script is what a front end makes of its source files.
type Script struct {
	Tables  []*Table // the versions of each are together, in order
	Queries []*Query // in source order

	Uncached []*Table // those of Tables that an UNCACHE TABLE ends
}

// A Table is a declared table, or a file that a query names in place.
type Table struct {
	table.Table

	First   *Table      // if this is the table as a later CACHE or UNCACHE has left it
	Derived *Derivation // if it is the result of a query

	// Analyse, if set, returns the table's statistics or nil. It may have to read the
	// data, so it is called only for a query with a choice to make.
	Analyse func() *TableStats
}

// Stats returns what is known of the table, or nil.
func (t *Table) Stats() *TableStats {
	if t.Analyse == nil {
		return nil
	}
	return t.Analyse()
}

// TableStats are hints for the optimiser. They affect speed alone.
type TableStats struct {
	Rows   float64
	Fields []FieldStats // parallel to the table's fields
}

// FieldStats describe one field. The zero value says that nothing is known.
type FieldStats struct {
	Distinct float64
	Nulls    float64 // the share of rows that are NULL
	Min, Max float64 // of unscaled values, for the Ints and Floats layouts
	Ascends  bool    // integers with no NULL, which never fall from one row to the next
}

// Mode is how a generated function returns a query's rows.
type Mode uint8

// The modes, named after their annotations.
const (
	Many Mode = iota
	One
	Iter
	Exec
	Dataset
)

// A Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int
}

// String returns the position as "file:line".
func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Query is one SELECT, COPY or INSERT statement.
type Query struct {
	Name   string // from its "-- name:" annotation; may be empty
	Mode   Mode
	Doc    string // the comment lines that follow the annotation
	Text   string // the statement as written
	Origin Position

	Params  []*Param // in order of first use
	Tables  []*Table // that its text and its views name, in order of first use
	Inputs  []*Table // of a Dataset query: its tables with no location, as declared
	Plan    Plan
	Outputs []Output
	Columns *Columns // made every column of Plan
	Write   *Write   // nil if the rows go to the user

	Explain, Analyze bool        // it is to give its plan, or that and what it did as it ran
	Listed           [][]*string // unless nil, its rows, which need no data; see List
}

// An Output is a column of a query's result. Names and columns may repeat.
type Output struct {
	Name     string
	Column   *Column
	Nullable bool // set by the optimiser
}

// OutputColumns returns the columns that the query's result is made of.
func (q *Query) OutputColumns() ColumnSet {
	columns := make([]*Column, len(q.Outputs))
	for i, output := range q.Outputs {
		columns[i] = output.Column
	}
	return SetOf(columns...)
}
