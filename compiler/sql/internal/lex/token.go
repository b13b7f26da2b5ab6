// Package lex cuts a SQL script into statements, and each into tokens nested by
// their parentheses. It follows DuckDB's rules for comments, quotes and numbers.
package lex

import (
	"fmt"
	"strings"
)

// Kind is what sort of thing a token is.
type Kind uint8

// The kinds of token.
const (
	End      Kind = iota // what a Cursor gives past its last token
	Word                 // a keyword or an unquoted name
	Quoted               // a name that cannot be a keyword
	Number               // with no sign
	String               // in single quotes
	Param                // @name, :name or $name
	Symbol               // an operator or punctuation
	Group                // a pair of parentheses, with all between them
	Comment              // a line comment
	Brackets             // a Group in [], {} or Angles
)

// A Token is a piece of source text.
type Token struct {
	Kind       Kind
	Text       string  // without quotes, sigil or dashes; the opener of a Group or Brackets
	Start, End int     // byte offsets in the file
	Inner      []Token // of a Group or Brackets
}

// Is reports whether t is the given lower-case keyword or symbol; "(" asks for a Group.
func (t Token) Is(s string) bool {
	return (t.Kind == Word || t.Kind == Symbol || t.Kind == Group || t.Kind == Brackets) && len(t.Text) == len(s) && strings.EqualFold(t.Text, s)
}

// IsName reports whether t can be a name.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Quoted }

// Key returns the form of t's text in which names are compared.
func (t Token) Key() string { return strings.ToLower(t.Text) }

// Implies returns a token that the source does not spell, at the place of t.
func (t Token) Implies(kind Kind, text string) Token {
	return Token{Kind: kind, Text: text, Start: t.Start, End: t.End}
}

// An Error is a mistake at a place in a file.
//
// The front end gives up on a statement at its first mistake, by panicking with
// an *Error up to the Try around that statement.
type Error struct {
	Offset        int
	Message, Hint string
}

// Error implements error.
func (e *Error) Error() string { return e.Message }

// WithHint sets e's hint and returns e.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Errorf returns an error at t.
func (t Token) Errorf(format string, args ...any) *Error {
	return &Error{Offset: t.Start, Message: fmt.Sprintf(format, args...)}
}

// Unexpected returns the syntax error for finding t where it is.
func (t Token) Unexpected() *Error {
	switch {
	case t.Kind == End && t.Text == "":
		return t.Errorf("syntax error: the statement ends too soon")
	case t.Kind == String:
		return t.Errorf("syntax error at the string '%.40s'", t.Text)
	}
	return t.Errorf("syntax error at %.40q", t.Text)
}

// Unsupported returns the error for a feature of SQL that begins at t.
func (t Token) Unsupported(feature string) *Error { return t.Errorf("%s is not supported", feature) }

// Try calls f, and returns the *Error with which it panics, if any.
func Try(f func()) (err *Error) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}
