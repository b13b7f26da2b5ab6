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
	"unicode/utf8"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/command"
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

func (s *script) statement(st lex.Statement) {
	if st.Err != nil {
		panic(st.Err)
	}
	note := readAnnotation(st.Comments)
	var parsed command.Statement
	if len(st.Tokens) > 0 {
		parsed = command.Parse(st.Cursor())
	}
	switch parsed := parsed.(type) {
	case *command.Query:
		s.query(parsed.Tokens, note)
		return
	case *command.Copy:
		s.write(st, parsed.Query, note, func(b *binder, r relation) (relation, *ir.Write) { return s.copyTo(parsed, b, r) })
		return
	case *command.Insert:
		if s.list(parsed, s.text(st.Cursor())) {
			break
		}
		s.write(st, parsed.Query, note, func(b *binder, r relation) (relation, *ir.Write) { return s.insert(parsed, b, r) })
		return
	case *command.CreateTable:
		s.createTable(parsed)
	case *command.CreateView:
		s.createView(parsed, s.text(st.Cursor()))
	case *command.CacheTable:
		s.cacheTable(parsed)
	case *command.UncacheTable:
		s.uncacheTable(parsed)
	case *command.Drop:
		s.drop(parsed)
	case *command.Explain:
		s.explain(st, parsed)
		return
	case *command.Describe:
		s.describe(st, parsed)
	case command.ShowTables:
		s.showTables(st)
	}
	if note != nil {
		panic(note.name.Errorf("no query follows this annotation"))
	}
}

func (s *script) query(tokens *lex.Cursor, note *annotation) {
	if note != nil {
		s.claimName(note.name, s.origin(tokens.Peek(0)).String())
	}
	q, b := s.bindQuery(tokens)
	if note != nil {
		q.Name, q.Mode, q.Doc = note.name.Text, note.mode, note.doc
	}
	q.Params = b.paramList()
	s.settle(q.Tables)
	s.Queries = append(s.Queries, q)
}

func (s *script) bindQuery(tokens *lex.Cursor) (*ir.Query, *binder) {
	q, b := &ir.Query{Text: s.text(tokens), Origin: s.origin(tokens.Peek(0))}, newBinder(s)
	q.Plan, q.Outputs = b.result(parse(s.file.Text, tokens))
	q.Tables, q.Columns = b.tables, b.columns
	return q, b
}

// text returns the source of some tokens, of which there is at least one.
func (s *script) text(tokens *lex.Cursor) string {
	return s.file.Text[tokens.Peek(0).Start:tokens.Peek(len(tokens.Rest)-1).End]
}

// origin returns "file:line" for t, which comes after any token passed before.
func (s *script) origin(t lex.Token) ir.Position {
	s.line += strings.Count(s.file.Text[s.offset:t.Start], "\n")
	s.offset = t.Start
	before := s.file.Text[strings.LastIndexByte(s.file.Text[:t.Start], '\n')+1 : t.Start]
	return ir.Position{File: s.file.Name, Line: s.line, Column: utf8.RuneCountInString(before) + 1}
}
