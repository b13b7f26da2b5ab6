// Package rewrite turns a query in rddc's dialect into text that the TiDB parser
// reads with the same structure.
//
// That text has only a few keywords, operators, and numbers in backticks. Each
// number stands for a Term: a name, a literal, or a marker for syntax that
// MySQL's grammar lacks or misreads.
//
//	SELECT key::INT || 'x' FROM t LIMIT @n
//	SELECT `0`(`1`) | `2` | `3` AS `4` FROM `5` ORDER BY `6`(`7`)
//
// So the parser never sees a user's word, which it might reserve or give one of
// MySQL's meanings, and every name in its tree has a source position.
//
// To accept more syntax, add an entry to rules (within expressions), forms
// (calls with keywords inside), clauses or joins, with a marker if it needs one.
// Like the lexer's cursor, the package reports a mistake by a panic for lex.Try.
package rewrite

import (
	"sort"
	"strconv"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// A Text is a rewritten query, with its source map.
type Text struct {
	SQL    string
	terms  []*Term
	places []place // by offset
}

// A place says where a token of the rewritten text came from.
type place struct {
	offset int
	source lex.Token
}

// Query rewrites all the tokens of c, which must be one query.
func Query(c *lex.Cursor) *Text {
	var text Text
	var sql strings.Builder
	markNames(c.Rest)
	text.write(&sql, query(c))
	text.places = append(text.places, place{sql.Len(), c.Peek(0)})
	text.SQL = sql.String()
	return &text
}

// Term returns what a name in the parser's tree stands for.
func (t *Text) Term(name string) (*Term, bool) {
	i, err := strconv.Atoi(name)
	if err != nil {
		return nil, false
	}
	return t.terms[i], true
}

// Source returns the token from which the text at an offset of SQL was made.
func (t *Text) Source(offset int) lex.Token {
	after := sort.Search(len(t.places), func(i int) bool { return t.places[i].offset > offset })
	return t.places[max(after-1, 0)].source
}

// markNames makes names of the words that their neighbours show to be no keywords.
func markNames(tokens []lex.Token) {
	for i := range tokens {
		t := &tokens[i]
		markNames(t.Inner)
		if t.Kind != lex.Word || i == 0 {
			continue
		}
		if before := tokens[i-1]; before.Is(".") || before.Is("as") && !t.Is("not") && !t.Is("materialized") && !isJoinWord(*t) {
			t.Kind = lex.Quoted
		}
	}
}

// A piece is part of the rewritten text: a keyword or symbol, a term, or a
// sequence of pieces that later rules treat as one.
type piece struct {
	source  lex.Token
	keyword string
	term    *Term
	parts   []piece
	operand bool // it is, or ends, an expression
}

func keyword(source lex.Token, text string) piece { return piece{source: source, keyword: text} }

func term(source lex.Token, marker Marker) piece {
	return piece{source: source, term: &Term{Token: source, Marker: marker}, operand: true}
}

// operand joins pieces into one expression.
func operand(parts ...piece) piece {
	return piece{source: parts[0].source, parts: parts, operand: true}
}

// parenthesised puts pieces in parentheses that come from source.
func parenthesised(source lex.Token, inner ...piece) piece {
	opening, closing := source, source
	if source.Kind == lex.Group {
		closing = source.Enter().Peek(len(source.Inner))
	}
	return operand(keyword(opening, "("), piece{parts: inner}, keyword(closing, ")"))
}

// list rewrites each item of a list with f.
func list(c *lex.Cursor, f func(*lex.Cursor) piece) piece {
	return each(c.List(), f)
}

// each rewrites each of the items with f, and puts commas between them. A syntax
// error at a comma shows whatever ended the item before it.
func each(items []*lex.Cursor, f func(*lex.Cursor) piece) piece {
	parts := make([]piece, 0, 2*len(items))
	for i, item := range items {
		if i > 0 {
			parts = append(parts, keyword(items[i-1].Peek(0), ","))
		}
		parts = append(parts, f(item))
		item.Finish()
	}
	return piece{parts: parts}
}

func commas(at lex.Token, items []piece) piece {
	var parts []piece
	for i, item := range items {
		if i > 0 {
			parts = append(parts, keyword(at, ","))
		}
		parts = append(parts, item)
	}
	return piece{parts: parts}
}

// call returns marker(args).
func call(source lex.Token, marker Marker, args ...piece) piece {
	return operand(term(source, marker), parenthesised(source, args...))
}

// callOf returns the call of a function with arguments that are already rewritten.
func callOf(at lex.Token, function string, args ...piece) piece {
	return call(at, Call{Name: function}, commas(at, args))
}

func (t *Text) write(sql *strings.Builder, p piece) {
	if p.keyword == "" && p.term == nil {
		for _, part := range p.parts {
			t.write(sql, part)
		}
		return
	}
	t.places = append(t.places, place{sql.Len(), p.source})
	if p.term != nil {
		p.keyword = "`" + strconv.Itoa(len(t.terms)) + "`"
		t.terms = append(t.terms, p.term)
	}
	sql.WriteString(p.keyword)
	sql.WriteByte(' ')
}
