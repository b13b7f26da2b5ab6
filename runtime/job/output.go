package job

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/exec"
)

// An Output is where a query's result goes.
type Output struct {
	run     *exec.Run
	to      io.Writer
	format  Format
	columns []string
	follows bool // another result has been printed before
	rows    int
}

// Print runs a query and prints its rows. Workers turn partitions into text side by
// side, calling write for each row.
func Print[R any](out *Output, plan func(*exec.Run) exec.Rows[R], write func(*Line, *R)) error {
	prefixes := out.prefixes()
	convert := func(chunks [][]R) *Line {
		line := &Line{format: out.format, prefixes: prefixes, numeric: make([]bool, len(prefixes))}
		for _, chunk := range chunks {
			for i := range chunk {
				write(line, &chunk[i])
				line.end()
			}
		}
		return line
	}
	return out.print(func(yield func(*Line) bool) error { return exec.Each(out.run, plan, convert, yield) })
}

// prefixes returns the text that goes before each column's value.
func (out *Output) prefixes() []string {
	prefixes := make([]string, len(out.columns))
	for i, name := range uniqueNames(out.columns) {
		switch {
		case out.format == JSONL && i == 0:
			prefixes[i] = "{" + string(appendJSON(nil, name)) + ":"
		case out.format == JSONL:
			prefixes[i] = "," + string(appendJSON(nil, name)) + ":"
		case i > 0 && out.format == CSV:
			prefixes[i] = ","
		case i > 0:
			prefixes[i] = "\t"
		}
	}
	return prefixes
}

// uniqueNames numbers the repeats of a name, which readers of JSON would drop.
func uniqueNames(names []string) []string {
	taken, seen := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		taken[name] = true
	}
	unique := make([]string, len(names))
	for i, name := range names {
		unique[i] = name
		for n := 1; seen[name] && taken[unique[i]]; n++ {
			unique[i] = name + "_" + strconv.Itoa(n)
		}
		seen[name], taken[unique[i]] = true, true
	}
	return unique
}

// print writes nothing before the first rows are known, so that a query that fails
// early leaves no header behind.
func (out *Output) print(stream func(yield func(*Line) bool) error) error {
	pending := &Line{format: out.format, prefixes: out.prefixes(), numeric: make([]bool, len(out.columns))}
	if out.format != JSONL {
		for _, name := range out.columns {
			pending.Varchar(name)
		}
		pending.end()
	}
	var writeErr error
	err := stream(func(lines *Line) bool {
		out.rows += lines.count
		for i, numeric := range lines.numeric {
			pending.numeric[i] = pending.numeric[i] || numeric
		}
		if out.format == Table || len(pending.text) > 0 {
			pending.text = append(pending.text, lines.text...)
			lines = pending
		}
		if out.format != Table && out.rows > 0 {
			_, writeErr = out.to.Write(lines.text)
			pending.text = nil
		}
		return writeErr == nil
	})
	switch err = errors.Join(err, writeErr); {
	case err != nil:
	case out.format == Table:
		err = out.align(pending)
	case len(pending.text) > 0:
		_, err = out.to.Write(pending.text)
	}
	return err
}

// A column is padded to its widest value, but one long value does not pad all rows.
const maxPadding = 120

// align prints tab-separated lines, the first a header, as columns.
func (out *Output) align(lines *Line) error {
	widths := make([]int, len(out.columns))
	for line := range bytes.Lines(lines.text) {
		for i, cell := range cells(line) {
			widths[i] = max(widths[i], min(utf8.RuneCount(cell), maxPadding))
		}
	}
	w := bufio.NewWriter(out.to) // keeps its first error for Flush
	if out.follows {
		_ = w.WriteByte('\n')
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var text []byte
	for line := range bytes.Lines(lines.text) {
		for i, cell := range cells(line) {
			padding := strings.Repeat(" ", max(0, widths[i]-utf8.RuneCount(cell)))
			if lines.numeric[i] {
				text = append(append(text, padding...), cell...)
			} else {
				text = append(append(text, cell...), padding...)
			}
			text = append(text, "  "...)
		}
		_, _ = w.Write(append(bytes.TrimRight(text, " "), '\n'))
		if text = text[:0]; rule != nil {
			_, _ = fmt.Fprintln(w, strings.Join(rule, "  "))
			rule = nil
		}
	}
	return w.Flush()
}

func cells(line []byte) [][]byte { return bytes.Split(line[:len(line)-1], []byte{'\t'}) }
