package sql

import (
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// An annotation is a comment "-- name: X :mode", with the comment lines after it.
type annotation struct {
	name lex.Token
	mode ir.Mode
	doc  string
}

var modes = map[string]ir.Mode{":many": ir.Many, ":one": ir.One, ":iter": ir.Iter, ":exec": ir.Exec, ":dataset": ir.Dataset}

const annotationHint = "write -- name: TopVisitors :many, or :one, :iter, :exec or :dataset"

// readAnnotation returns the annotation among the comments before a statement, or nil.
func readAnnotation(comments []lex.Token) *annotation {
	var note *annotation
	var doc []string
	for _, comment := range comments {
		rest, annotates := strings.CutPrefix(strings.TrimLeft(comment.Text, " \t"), "name:")
		switch {
		case annotates && note != nil:
			panic(note.name.Errorf("no query follows this annotation"))
		case annotates:
			note = parseAnnotation(rest, comment.End)
		case note != nil:
			line := strings.TrimRight(strings.TrimPrefix(comment.Text, " "), " \t")
			doc = append(doc, strings.ToValidUTF8(line, "\uFFFD"))
		}
	}
	if note != nil {
		note.doc = strings.Trim(strings.Join(doc, "\n"), "\n")
	}
	return note
}

// parseAnnotation parses what follows "name:", which ends at the given offset.
func parseAnnotation(text string, end int) *annotation {
	word := func() lex.Token {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		t := lex.Token{Start: end - len(text)}
		rest := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
		t.Text, text = text[:len(text)-len(rest)], rest
		return t
	}
	name, modeName, extra := word(), word(), word()
	mode, known := modes[modeName.Text]
	switch {
	case !token.IsIdentifier(name.Text) || name.Text == "_":
		panic(name.Errorf("a query's name must be a Go identifier, not %q", name.Text).WithHint(annotationHint))
	case modeName.Text == "":
		panic(modeName.Errorf("the annotation has no mode").WithHint(annotationHint))
	case !known:
		panic(modeName.Errorf("there is no mode %q", modeName.Text).WithHint(annotationHint))
	case extra.Text != "":
		panic(extra.Errorf("unexpected %q after the mode", extra.Text).WithHint("put a description on the next line"))
	}
	return &annotation{name: name, mode: mode}
}

// claimName reserves a query's name as the exported name that Go code will have.
func (s *script) claimName(name lex.Token, origin string) {
	first, size := utf8.DecodeRuneInString(name.Text)
	exported := string(unicode.ToUpper(first)) + name.Text[size:]
	if earlier, taken := s.queryNames[exported]; taken {
		panic(name.Errorf("the query at %s is already named %s", earlier, exported))
	}
	s.queryNames[exported] = origin
}
