package scan

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

const (
	// maxRejected is the most bytes of bad rows that wait in memory for the end of a run.
	maxRejected = 256 << 20

	// After a bad record, a splitter is shown this much, and then twice as much each time.
	// It would otherwise go through the whole buffer again for each.
	leastWindow = 2 << 10
)

// A skipper is the state of records that pass over bad ones.
type skipper struct {
	piece  *table.SkippedPiece
	window int
	intact []byte // the lines that the splitter holds, which Cells may rewrite

	counted int // bytes of intact, whose lines are in piece.Lines
}

// splitGood is Splitter.Split of the records before the first bad one. If that comes first,
// it is the one record that is used, and there are no rows.
func (r *records) splitGood(lines []byte, last bool) (rows, used int) {
	r.window = max(r.window, leastWindow)
	for shown := upTo(lines, r.window); ; {
		rows, used, fault := r.splitter.Split(r.file, shown, last && len(shown) == len(lines))
		for fault != nil {
			before := bytes.LastIndexAny(shown[:fault.At], "\r\n") + 1
			var earlier *textfile.Fault
			if rows, used, r.window = 0, 0, leastWindow/2; before > 0 {
				rows, used, earlier = r.splitter.Split(r.file, shown[:before], false)
			}
			if earlier == nil && used == 0 {
				used = r.table.Syntax.RecordLength(r.file, lines)
				r.keep(lines[:used])
				r.reject(0, fault.Message)
				return 0, used
			}
			fault = earlier
		}
		if r.window = min(2*r.window, textfile.MaxRecord); used > 0 || len(shown) == len(lines) {
			r.keep(lines[:used])
			return rows, used
		}
		shown = upTo(lines, max(r.window, len(shown)+1))
	}
}

// upTo returns the first lines, which have at least size bytes if there are so many.
func upTo(lines []byte, size int) []byte {
	if size >= len(lines) {
		return lines
	}
	return lines[:size-1+textfile.LineLength(lines[size-1:])]
}

func (r *records) keep(lines []byte) {
	r.countTo(len(r.intact))
	r.intact, r.counted = append(r.intact[:0], lines...), 0
}

func (r *records) countTo(at int) {
	r.piece.Lines += int64(textfile.CountLines(r.intact[r.counted:at]))
	r.counted = at
}

// reject notes the record that starts at a place in the kept lines, after any noted before.
func (r *records) reject(at int, problem string) {
	p := r.piece
	if p.Bad++; p.Bad == 1 || r.table.rejects != "" {
		r.countTo(at)
		record := r.intact[at:]
		text := string(bytes.TrimRight(record[:r.table.Syntax.RecordLength(r.file, record)], "\r\n"))
		p.Rows, p.HeldBytes = append(p.Rows, table.BadRow{Line: p.Lines + 1, Problem: problem, Text: text}), p.HeldBytes+len(problem)+len(text)+64
	}
}

func (r *records) beginLog(p piece) (err error) {
	file := r.table.Files[p.file]
	r.piece, r.intact, r.counted = &table.SkippedPiece{Path: file.Path, From: p.from, First: p.from == file.Start}, r.intact[:0], 0
	if r.table.skipsBad && r.piece.First && p.from > 0 {
		r.piece.Lines, err = file.LinesBefore(p.from)
	}
	return err
}

func (r *records) endLog() error {
	r.countTo(len(r.intact))
	r.piece.To = r.buffer.Offset() + int64(r.used)
	if counter, ok := r.splitter.(interface{ TakeEmptyRows() (skipped, kept int64) }); ok {
		r.piece.Empty, r.piece.Nulls = counter.TakeEmptyRows()
	}
	if r.logged && (r.table.skipsBad || r.piece.Empty+r.piece.Nulls > 0) && r.table.log.Add(r.table.Name, r.table.rejects, r.piece) > maxRejected {
		return r.tooManyRejects()
	}
	return nil
}

func (r *records) tooManyRejects() error {
	return fmt.Errorf("%s: more than %d MiB of rows are bad, which is the limit for the option rejects", r.piece.Path, maxRejected>>20)
}

// dropRefused takes out of the batch the rows for which a column has a problem, and returns
// how many are left.
func (r *reader) dropRefused(rows int) int {
	if len(r.problems) == 0 {
		return rows
	}
	for row := range rows {
		if problem, bad := r.problems[row]; bad {
			r.reject(r.splitter.Start(row), problem.message)
		}
	}
	refused := make([]bool, rows)
	for row := range r.problems {
		refused[row] = true
	}
	for _, c := range r.columns {
		dropRows(&c.vector, refused)
	}
	rows -= len(r.problems)
	clear(r.problems)
	return rows
}

func dropRows(v *column.Vector, refused []bool) {
	v.Nulls, v.Ints, v.Floats, v.Wides = without(v.Nulls, refused), without(v.Ints, refused), without(v.Floats, refused), without(v.Wides, refused)
	v.Strings.Starts, v.Strings.Ends = without(v.Strings.Starts, refused), without(v.Strings.Ends, refused)
}

func without[T any](values []T, refused []bool) []T {
	row := -1
	return slices.DeleteFunc(values, func(T) bool { row++; return refused[row] })
}
