package csv

import (
	"bytes"
	"slices"

	"github.com/rddc/rddc/runtime/internal/textfile"
)

// A dialect is the grammar of a file. Its methods read it a byte at a time, and
// define what the index must find. They take whole lines, as a stream gives them.
//
// A field is quoted if its first byte other than spaces is the quote. It then
// runs to the closing quote, which only spaces may follow. In any other field a
// quote is an ordinary character.
type dialect struct{ delimiter, quote, escape byte }

// An outcome says how a field ended.
type outcome uint8

const (
	ended     outcome = iota // at a separator
	unclosed                 // the lines ran out inside quotes
	malformed                // text follows the closing quote
)

func (d dialect) skipSpaces(lines []byte, at int) int {
	for at < len(lines) && lines[at] == ' ' && d.delimiter != ' ' {
		at++
	}
	return at
}

// fieldEnd returns the position of the separator after the field that starts at
// a position: a delimiter, a lone CR, or an LF.
func (d dialect) fieldEnd(lines []byte, at int) (int, outcome) {
	if at = d.skipSpaces(lines, at); lines[at] == d.quote {
		return d.quotedEnd(lines, at+1)
	}
	for lines[at] != d.delimiter && !textfile.IsLineEnd(lines[at]) {
		at++
	}
	return passCR(lines, at), ended
}

// quotedEnd is fieldEnd from a position inside quotes.
func (d dialect) quotedEnd(lines []byte, at int) (int, outcome) {
	for {
		n := bytes.IndexByte(lines[at:], d.quote)
		if n < 0 {
			return len(lines), unclosed
		}
		escapes := 0
		for escapes < n && lines[at+n-1-escapes] == d.escape {
			escapes++
		}
		if at += n + 1; escapes%2 == 1 {
			continue
		}
		if lines[at] != d.quote {
			break
		}
		at++
	}
	if at = d.skipSpaces(lines, at); lines[at] != d.delimiter && !textfile.IsLineEnd(lines[at]) {
		return at, malformed
	}
	return passCR(lines, at), ended
}

func passCR(lines []byte, at int) int {
	if lines[at] == '\r' && at+1 < len(lines) && lines[at+1] == '\n' {
		return at + 1
	}
	return at
}

// recordEnd returns the start of the record after the one that is at a position,
// either at the start of a field or inside quotes.
func (d dialect) recordEnd(lines []byte, at int, inQuotes bool) (int, outcome) {
	for {
		var how outcome
		if inQuotes {
			at, how = d.quotedEnd(lines, at)
		} else {
			at, how = d.fieldEnd(lines, at)
		}
		if how != ended || lines[at] != d.delimiter {
			return at + 1, how
		}
		at, inQuotes = at+1, false
	}
}

// unquote returns the bounds of the value in a field, which is all of it unless
// it is quoted. The value may still hold escapes.
func (d dialect) unquote(field []byte) (from, to int, quoted bool) {
	from = d.skipSpaces(field, 0)
	if from == len(field) || field[from] != d.quote {
		return 0, len(field), false
	}
	return from + 1, bytes.LastIndexByte(field, d.quote), true
}

// unescape rewrites a quoted value in place, and returns its new length.
func (d dialect) unescape(text []byte) int {
	n, moved := 0, 0 // text[:n] is the value of text[:moved]
	for at := 0; ; at++ {
		next := d.indexEscape(text[at:])
		if at += next; next < 0 || at+1 == len(text) {
			break
		}
		if text[at+1] == d.quote || text[at+1] == text[at] {
			n, moved, at = n+copy(text[n:], text[moved:at]), at+1, at+1
		}
	}
	if moved == 0 {
		return len(text)
	}
	return n + copy(text[n:], text[moved:])
}

// indexEscape finds the first quote or escape.
func (d dialect) indexEscape(text []byte) int {
	if d.escape == d.quote {
		return bytes.IndexByte(text, d.quote)
	}
	return slices.IndexFunc(text, func(c byte) bool { return c == d.quote || c == d.escape })
}

// quoteFault describes the field at a position, which did not end well.
func quoteFault(lines []byte, at int, how outcome, column string) *textfile.Fault {
	start := textfile.Excerpt(string(bytes.TrimRight(lines[at:at+textfile.LineLength(lines[at:])], "\r\n")))
	if how == unclosed {
		return textfile.Faultf(at, "%s: the quote that opens %s is not closed; if quotes are ordinary characters here, "+
			"set OPTIONS (quote ''), and if the field has megabytes of lines, (parallel 'false')", column, start)
	}
	return textfile.Faultf(at, "%s: the quote that opens %s is not closed at the end of a field; if quotes are ordinary "+
		`characters here, set OPTIONS (quote ''), and if they are written \", (escape '\')`, column, start)
}
