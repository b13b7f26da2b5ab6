package lex

import "strings"

// This file reads text that is still being typed.

// Semicolon returns the offset after the semicolon that ends the first statement, or else -1
// and the offset from which to look again once the text is longer. It looks from such an offset.
func Semicolon(text string, from int) (end, resume int) {
	for s := (scanner{text: text, pos: from}); ; {
		start := s.pos
		switch t, err := s.next(); {
		case t.Is(";"):
			return s.pos, s.pos
		case s.pos == len(text) && (err != nil || t.Kind != End): // a token that may go on
			return -1, start
		case s.pos == len(text):
			return -1, s.pos
		}
	}
}

// Blank reports whether a text has nothing but space and whole comments.
func Blank(text string) bool {
	for s := (scanner{text: text}); ; {
		if t, err := s.next(); err != nil || t.Kind != Comment {
			return err == nil && t.Kind == End
		}
	}
}

// OneLine returns the text with a space in place of its comments and line breaks, other
// than those within quotes.
func OneLine(text string) string {
	var line strings.Builder
	for s, last := (scanner{text: text}), 0; s.pos < len(text); {
		if t, err := s.next(); err != nil || t.Kind != Comment && t.Kind != End {
			if line.Len() > 0 && t.Start > last {
				line.WriteByte(' ')
			}
			line.WriteString(text[t.Start:t.End])
			last = t.End
		}
	}
	return line.String()
}
