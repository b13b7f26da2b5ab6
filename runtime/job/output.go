package job

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/rowtext"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// A Line takes the values of a row, one call for each column.
type Line = rowtext.Line

var styles = [...]rowtext.Format{Table: rowtext.Table, CSV: rowtext.CSV, JSONL: rowtext.JSONL, Tabs: rowtext.Table}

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
	return out.printRows(*(*func(*exec.Run) exec.Rows[exec.AnyRow])(unsafe.Pointer(&plan)), *(*func(*Line, *exec.AnyRow))(unsafe.Pointer(&write)), int(unsafe.Sizeof(*new(R))))
}

// printRows is Print for rows of any one size, so that Go compiles it only once.
func (out *Output) printRows(plan func(*exec.Run) exec.Rows[exec.AnyRow], write func(*Line, *exec.AnyRow), size int) error {
	header := rowtext.Header(styles[out.format], out.columns)
	rows, err := exec.Pour(out.run, plan)
	if err != nil {
		return err
	}
	space := spill.In(out.run.Context())
	texts := dag.Map(rows.Name, rows, func(_ *dag.Task, partition any) (any, error) {
		text := &partitionText{Line: header.Fresh()}
		for chunk := range partition.(iter.Seq[[]exec.AnyRow]) {
			for i := range chunk {
				write(text.Line, (*exec.AnyRow)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(chunk)), i*size)))
				if text.End(); len(text.Text) >= pageBytes {
					dag.Abort(text.turnPage(space))
				}
			}
		}
		return text, nil
	})
	return out.print(header, func(yield func(*Line) bool) error {
		var own error
		err := out.run.Scheduler.Stream(out.run.Context(), texts, func(partition any) (more bool) {
			more, own = partition.(*partitionText).each(yield)
			return more
		})
		return cmp.Or(own, err)
	})
}

// The text of a large partition is cut into pages, whose memory serves again once they are printed.
const pageBytes = 1 << 20

// A partitionText is some pages and then a Line, which counts the rows of all.
type partitionText struct {
	pages []spill.Parcel
	*Line
}

func (t *partitionText) turnPage(space *spill.Space) (err error) {
	page := spill.Parcel{Held: t.Text}
	if space.Parts(4*pageBytes*len(t.pages)) > 1 { // a worker's texts wait for their turn
		err = page.Store(space)
	}
	t.pages, t.Text = append(t.pages, page), mem.Grow(spill.NewBuffer(), pageBytes+pageBytes/8)
	return err
}

func (t *partitionText) each(yield func(*Line) bool) (more bool, err error) {
	more = true
	for _, page := range append(t.pages, spill.Parcel{Held: t.Text}) {
		err = page.Open(func(text []byte) error {
			t.Text = text
			more, t.Rows = yield(t.Line), 0
			return nil
		})
		if err != nil || !more {
			return false, err
		}
	}
	return true, nil
}

// Write runs a statement that writes files, and prints nothing.
func (out *Output) Write(statement func(*exec.Run) (rows int, err error)) (err error) {
	out.rows, err = statement(out.run)
	return err
}

// print writes nothing before the first rows are known, so that a query that fails
// early leaves no header behind.
func (out *Output) print(pending *Line, stream func(yield func(*Line) bool) error) error {
	var writeErr error
	err := stream(func(lines *Line) bool {
		out.rows += lines.Rows
		for i, numeric := range lines.Numeric {
			pending.Numeric[i] = pending.Numeric[i] || numeric
		}
		if out.format == Table || len(pending.Text) > 0 {
			pending.Text = append(mem.Grow(pending.Text, len(lines.Text)), lines.Text...)
			lines = pending
		}
		if out.format != Table && out.rows > 0 {
			_, writeErr = out.to.Write(lines.Text)
			pending.Text = nil
		}
		return writeErr == nil
	})
	switch err = errors.Join(err, writeErr); {
	case err != nil:
	case out.format == Table:
		err = out.align(pending)
	case len(pending.Text) > 0:
		_, err = out.to.Write(pending.Text)
	}
	return err
}

// A column is padded to its widest value, but one long value does not pad all rows.
const maxPadding = 120

// align prints tab-separated lines, the first a header, as columns.
func (out *Output) align(lines *Line) error {
	widths := make([]int, len(out.columns))
	for line := range bytes.Lines(lines.Text) {
		for i, cell := range cells(line) {
			widths[i] = max(widths[i], min(utf8.RuneCount(cell), maxPadding))
		}
	}
	w := bufio.NewWriterSize(out.to, min(len(lines.Text), 64<<10)) // keeps its first error for Flush
	if out.follows {
		_ = w.WriteByte('\n')
	}
	rule := make([]string, len(widths))
	for i, width := range widths {
		rule[i] = strings.Repeat("-", width)
	}
	var text []byte
	spaces := strings.Repeat(" ", maxPadding)
	for line := range bytes.Lines(lines.Text) {
		for i, cell := range cells(line) {
			padding := spaces[:max(0, widths[i]-utf8.RuneCount(cell))]
			if lines.Numeric[i] {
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

func cells(line []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		rest := line[:len(line)-1]
		for i, more := 0, true; more; i++ {
			var cell []byte
			if cell, rest, more = bytes.Cut(rest, []byte{'\t'}); !yield(i, cell) {
				return
			}
		}
	}
}
