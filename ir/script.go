// Package ir is the compiler's intermediate representation: typed expressions,
// logical operators and stages, with their printer and verifier, and the table
// of SQL functions.
//
// Nodes are immutable once built. A rewrite makes new nodes and shares the rest.
package ir

import (
	"fmt"
	"slices"
)

// A Script is what a front end makes of its source files.
type Script struct {
	Tables  []*Table // the versions of each are together, in order
	Queries []*Query // in source order

	Uncached []*Table // those of Tables that an UNCACHE TABLE ends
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

// List makes q the query that gives some rows of texts, in which nil is NULL.
func (q *Query) List(names []string, rows [][]*string) {
	q.Columns, q.Outputs, q.Params, q.Tables, q.Listed = new(Columns), nil, nil, nil, append([][]*string{}, rows...)
	values := new(Values)
	for i, name := range names {
		values.Cols = append(values.Cols, q.Columns.New(name, Varchar))
		q.Outputs = append(q.Outputs, Output{Name: name, Column: values.Cols[i]})
	}
	for _, texts := range rows {
		row := slices.Repeat([]Expr{Null(Varchar)}, len(texts))
		for i, text := range texts {
			if text != nil {
				row[i] = textConst(*text)
			}
		}
		values.Rows = append(values.Rows, row)
	}
	q.Plan = values
}
