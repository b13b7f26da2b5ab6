package shell

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/compiler/sql"
)

const maxStatement = 16 << 20

// An input is the text that has been read of a file, and is not yet a whole statement.
type input struct {
	name      string
	text      strings.Builder
	taken     int // of the text, by statements that have been cut off
	line      int // on which the rest starts
	lineStart int // of that line, in the text
	searched  int // of the rest, for a semicolon
}

func (in *input) rest() string { return in.text.String()[in.taken:] }

// blank reports whether no statement has been begun.
func (in *input) blank() bool { return sql.Blank(in.rest()) }

func (in *input) add(line string) {
	in.text.WriteString(line)
	in.text.WriteByte('\n')
}

// statements yields and cuts off those that are whole.
func (in *input) statements(yield func(sql.Statement) bool) {
	for {
		var end int
		if end, in.searched = sql.Semicolon(in.rest(), in.searched); end < 0 || !yield(in.cut(end)) {
			break
		}
	}
	if in.lineStart > 0 {
		kept := in.text.String()[in.lineStart:]
		in.text, in.taken, in.lineStart = strings.Builder{}, in.taken-in.lineStart, 0
		in.text.WriteString(kept)
	}
}

// cut takes so many bytes as a statement.
func (in *input) cut(n int) sql.Statement {
	text := in.rest()[:n]
	st := sql.Statement{File: sql.File{Name: in.name, Text: text}, Line: in.line, Before: in.text.String()[in.lineStart:in.taken]}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		in.line, in.lineStart = in.line+strings.Count(text, "\n"), in.taken+last+1
	}
	in.taken, in.searched = in.taken+n, 0
	return st
}

// flush takes all that is left.
func (in *input) flush() sql.Statement { return in.cut(len(in.rest())) }

func (in *input) tooLong() error {
	return fmt.Errorf("%s:%d: the statement is longer than %d MiB", in.name, in.line, maxStatement>>20)
}
