package sql

import (
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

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
		if (note == nil || s.listed(parsed.Name) != nil) && s.list(parsed, s.text(st.Cursor())) {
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
