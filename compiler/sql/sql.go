// Package sql is the SQL front end: it binds a script to tables and logical
// plans, with DuckDB's meaning.
//
// A statement passes through the lexer, then the parser of commands. A query goes on
// through the rewrite pass and the TiDB parser to the binder, which resolves
// names and types, and leaves every improvement of the plan to the optimiser.
package sql

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
)

// A File is one source file of a script.
type File struct{ Name, Text string }

// A Catalog knows what lies outside the script: file formats and the files.
type Catalog interface {
	// Format returns the format with the given lower-case name.
	Format(name string) (table.Format, bool)
	// OutputFormat is Format for writing.
	OutputFormat(name string) (table.OutputFormat, bool)
	// Infer fills the fields of a table that declares none.
	Infer(t *ir.Table) error
}

// GoFuncs is a Catalog that also knows a Go package, whose functions SQL may call.
type GoFuncs interface {
	// GoFunc returns the function that SQL calls by the name, or nil.
	GoFunc(name string) (*ir.GoFunc, error)
}

// Bind binds the files, in order, as one script. Its error is a [diag.List] with
// one entry for each statement that has a mistake of its own.
func Bind(files []File, catalog Catalog) (*ir.Script, error) {
	s, size := newScript(catalog), 0
	for _, file := range files {
		if size += len(file.Text); size > maxScriptBytes {
			return nil, diag.List{{File: file.Name, Message: fmt.Sprintf("the script is longer than %d MiB", maxScriptBytes>>20)}}
		}
	}
	var errs diag.List
	for _, file := range files {
		file.Text = strings.TrimPrefix(file.Text, "\uFEFF")
		s.file, s.line, s.offset = file, 1, 0
		for st := range lex.Statements(file.Text) {
			err := lex.Try(func() { s.statement(st) })
			if err == nil {
				continue
			}
			s.markFailed(st)
			if err == errFollowOn {
				continue
			}
			if len(errs) == maxErrors {
				return nil, append(errs, &diag.Diagnostic{File: file.Name, Message: "too many errors"})
			}
			errs = append(errs, diag.At(file.Name, file.Text, err.Offset, err.Message, err.Hint))
		}
	}
	if len(errs) > 0 {
		return nil, errs
	}
	return &s.Script, nil
}

// A script is the state that one statement leaves for the next.
type script struct {
	ir.Script
	catalog     Catalog
	interactive bool // it is that of a Session

	declared     map[string][]*declaration // by lower-case name, oldest first
	declarations int                       // how many there have been
	files        map[string]*ir.Table      // named in place, by path
	settled      map[*ir.Table]bool        // read by a query, or uncached
	snapshots    map[*ir.Table]bool        // made by CREATE TABLE ... AS
	writes       []*ir.Write
	queryNames   map[string]string // the origin of each, by its name in Go

	file         File
	line, offset int // a place in file, from which lines are counted on
}

func newScript(catalog Catalog) *script {
	return &script{
		catalog:    catalog,
		declared:   map[string][]*declaration{},
		files:      map[string]*ir.Table{},
		settled:    map[*ir.Table]bool{},
		snapshots:  map[*ir.Table]bool{},
		queryNames: map[string]string{},
	}
}
