// Package diag describes mistakes in a user's source, and renders them with the
// line at fault and a hint.
package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Diagnostic is one mistake at one place.
type Diagnostic struct {
	File         string
	Line, Column int // from 1, or 0 if unknown; Column counts characters
	Message      string
	Source       string // the whole line at fault
	Hint         string
}

// At returns a diagnostic for the given byte offset in the text of a file.
func At(file, text string, offset int, message, hint string) *Diagnostic {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	return &Diagnostic{
		File:    file,
		Line:    strings.Count(text[:start], "\n") + 1,
		Column:  utf8.RuneCountInString(text[start:offset]) + 1,
		Message: message,
		Source:  strings.TrimSuffix(line, "\r"),
		Hint:    hint,
	}
}

const indent = "\n    "

// Error renders the diagnostic, with no final newline:
//
//	report.sql:7:12: visits has no column "revenu"
//	    SELECT sum(revenu) FROM visits
//	               ^ did you mean "revenue"?
func (d *Diagnostic) Error() string {
	place := d.File
	if d.Line > 0 {
		place += fmt.Sprintf(":%d", d.Line)
		if d.Column > 0 {
			place += fmt.Sprintf(":%d", d.Column)
		}
	}
	text := d.Message
	if place != "" {
		text = place + ": " + text
	}
	switch {
	case d.Source != "" && d.Column > 0:
		line, caret := excerpt(d.Source, d.Column-1)
		text += indent + line + indent + strings.Repeat(" ", caret) + strings.TrimSpace("^ "+d.Hint)
	case d.Hint != "":
		text += indent + d.Hint
	}
	return text
}

// A List holds the diagnostics of one run, in source order.
type List []*Diagnostic

// Error renders each diagnostic in turn.
func (l List) Error() string {
	texts := make([]string, len(l))
	for i, d := range l {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}

// Err returns l as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}
