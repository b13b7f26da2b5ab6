package sql

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A Session binds a script one statement at a time, each once those before it have run.
type Session struct {
	script *script
	undo   func()

	madeFrom map[*ir.Table]string // the fingerprint of each snapshot's files
}

// NewSession returns a session in which nothing is declared.
func NewSession() *Session {
	s := newScript(nil)
	s.interactive = true
	return &Session{script: s, madeFrom: map[*ir.Table]string{}}
}

// A Statement is a part of a file.
type Statement struct {
	File
	Line   int    // on which it starts
	Before string // what that line has before it
}

// Bind returns a script of one statement and the tables that it needs. If it does, End must follow.
func (s *Session) Bind(st Statement, catalog Catalog) (*ir.Script, error) {
	file, line := st.File, st.Line
	if len(file.Text) > maxScriptBytes {
		return nil, diag.List{{File: file.Name, Line: line, Message: fmt.Sprintf("the statement is longer than %d MiB", maxScriptBytes>>20)}}
	}
	script, known := s.script, len(s.script.snapshots)
	s.undo = script.mark()
	script.catalog, script.file, script.line, script.offset = catalog, file, line, 0
	fail := func(err *lex.Error) (*ir.Script, error) {
		s.End(false)
		problem := diag.At(file.Name, file.Text, min(err.Offset, len(file.Text)), err.Message, err.Hint)
		if problem.Line += line - 1; problem.Line == line {
			problem.Column, problem.Source = problem.Column+utf8.RuneCountInString(st.Before), st.Before+problem.Source
		}
		return nil, diag.List{problem}
	}
	var first lex.Token
	for tokens := range lex.Statements(file.Text) {
		if err := lex.Try(func() { script.statement(tokens) }); err != nil {
			return fail(err)
		}
		if len(tokens.Tokens) > 0 {
			first = tokens.Tokens[0]
		}
	}
	if len(script.snapshots) > known { // its errors belong to CREATE TABLE ... AS, not to the next query
		script.Tables[len(script.Tables)-1].Lazy = false
	}
	wanted := slices.DeleteFunc(slices.Clone(script.Tables), func(t *ir.Table) bool { return !t.Cached || t.Lazy })
	for _, q := range script.Queries {
		if wanted = append(wanted, q.Tables...); q.Write != nil {
			wanted = append(wanted, q.Write.Into)
		}
	}
	if t := s.changedSnapshot(ir.Beneath(script.Tables, wanted...), catalog); t != nil {
		return fail(first.Errorf("table %q was made from files that have changed since", t.Name).WithHint(snapshotHint))
	}
	return &ir.Script{Tables: ir.Beneath(script.Tables, append(wanted, script.Uncached...)...), Queries: script.Queries, Uncached: script.Uncached}, nil
}

// End says whether the statement has run well. One that has not leaves nothing declared.
func (s *Session) End(succeeded bool) {
	script := s.script
	if !succeeded || slices.ContainsFunc(script.Queries, func(q *ir.Query) bool { return q.Write == nil }) {
		s.undo()
	}
	for _, t := range script.Tables {
		t.Lazy = t.Cached // it is loaded, and only a query that reads it need check that again
	}
	// Files that were named in place, or written, are looked at afresh.
	script.Queries, script.Uncached, script.writes = nil, nil, nil
	clear(script.files)
	clear(script.queryNames)
}

// mark returns the function that puts the declarations back as they are now.
func (s *script) mark() (undo func()) {
	var steps []func()
	for _, t := range s.Tables {
		steps = append(steps, restorer(t))
	}
	for _, versions := range s.declared {
		for _, d := range versions {
			if steps = append(steps, restorer(d)); d.view != nil && d.view.listing != nil {
				steps = append(steps, restorer(&d.view.listing.contents))
			}
		}
	}
	tables, declared, settled, snapshots := slices.Clone(s.Tables), maps.Clone(s.declared), maps.Clone(s.settled), maps.Clone(s.snapshots)
	return func() {
		s.Tables, s.declared, s.settled, s.snapshots = tables, declared, settled, snapshots
		for _, step := range steps {
			step()
		}
	}
}

func restorer[T any](at *T) func() {
	saved := *at
	return func() { *at = saved }
}

// Columns returns the names of the columns of each table and view. A view that can no longer
// be bound has none.
func (s *Session) Columns(catalog Catalog) map[string][]string {
	s.undo, s.script.catalog = s.script.mark(), catalog
	defer s.End(false)
	all := map[string][]string{}
	for _, d := range s.script.present() {
		all[d.name] = nil
		_ = lex.Try(func() {
			for _, field := range s.script.fieldsOf(d) {
				all[d.name] = append(all[d.name], field.Name)
			}
		})
	}
	return all
}

// Semicolon returns the offset after the semicolon that ends the first statement of a text, or
// else -1 and the offset from which to look again once the text is longer.
func Semicolon(text string, from int) (end, resume int) { return lex.Semicolon(text, from) }

// Blank reports whether a text has nothing but space and whole comments.
func Blank(text string) bool { return lex.Blank(text) }

// OneLine returns a statement without its comments and line breaks, but for those in quotes.
func OneLine(text string) string { return lex.OneLine(text) }
