package csv

import (
	"bytes"
	"fmt"
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/value"
)

// A splitter finds the rows of some lines, and then their cells.
type splitter struct {
	*syntax
	wanted []int // fields

	index
	layout    *layout
	lines     []byte
	emptyRows int64
	rows      []uint32 // the number in the index of each row's first field

	openings [256]opening // by a field's first byte
}

// An opening is what a field's first byte says of it.
type opening = uint8

const (
	emptyField opening = 1 << iota // the byte is its separator
	special                        // it may not be its own value
)

var splitters = sync.Pool{New: func() any { return new(splitter) }}

func (s *syntax) NewSplitter(fields []int) scan.Splitter {
	sp := splitters.Get().(*splitter)
	sp.syntax, sp.wanted = s, fields
	return sp
}

func (s *splitter) Release() {
	s.syntax, s.layout, s.lines = nil, nil, nil
	splitters.Put(s)
}

func (s *splitter) Split(file int, lines []byte, last bool) (rows, used int, fault *textfile.Fault) {
	if l := s.layouts[file]; l != s.layout {
		s.layout, s.openings = l, [256]opening{' ': special}
		if s.openings[l.quote] = special; s.options.null != "" {
			s.openings[s.options.null[0]] = special
		}
		s.openings[l.delimiter], s.openings['\r'], s.openings['\n'] = emptyField, emptyField, emptyField
	}
	s.lines = lines
	before := s.emptyRows
	how := unclosed
	if !s.buildFast(s.layout.dialect, lines) {
		how = s.buildSlow(s.layout.dialect, lines)
	}
	next, ok := s.findRegularRows()
	if !ok {
		next, fault = s.findRows()
	}
	used = int(s.separators[next] + 1)
	if !s.ascii {
		// Another encoding explains any other fault, so it comes first.
		if fault := textfile.CheckUTF8(lines); fault != nil {
			s.emptyRows = before
			return 0, 0, fault
		}
	}
	if fault == nil && used == 0 && (last || how == malformed) {
		k := len(s.separators) - 1
		fault = quoteFault(lines, int(s.separators[k]+1), how, s.layout.describe(k))
	}
	if fault == nil {
		fault = s.checkUnclaimed()
	}
	if fault != nil { // the lines may be split again
		s.emptyRows = before
	}
	return len(s.rows), used, fault
}

func (s *splitter) Start(row int) int { return int(s.separators[s.rows[row]] + 1) }

// TakeEmptyRows returns how many doubtful rows there have been since it was last called.
func (s *splitter) TakeEmptyRows() (skipped, kept int64) {
	if skipped, s.emptyRows = s.emptyRows, 0; s.options.keepEmptyRows {
		return 0, skipped
	}
	return skipped, 0
}

// findRegularRows is findRows for the usual case, in which every line is a row.
// If each width-th separator is a line end, and their number is right, then no
// other is one.
func (s *splitter) findRegularRows() (next int, ok bool) {
	width, n := s.layout.width, s.lineEnds
	if n*width >= len(s.separators) || n > column.MaxBatchRows {
		return 0, false
	}
	s.rows = resize(s.rows, n)
	rows, separators, lines := s.rows, s.separators, s.lines
	shortest := uint32(width + 1) // only a row this short can be empty, with a CRLF
	if width == 1 {
		shortest = 0
	}
	for i := range rows {
		end := separators[next+width]
		if lines[end] != '\n' || end-separators[next] <= shortest {
			return 0, false
		}
		rows[i] = uint32(next)
		next += width
	}
	return next, true
}

// findRows lists the records that are rows, and returns the number of the first
// field that it has not reached.
func (s *splitter) findRows() (next int, fault *textfile.Fault) {
	s.rows = s.rows[:0]
	for k := 1; k < len(s.separators) && len(s.rows) < column.MaxBatchRows; k++ {
		if s.lines[s.separators[k]] == s.layout.delimiter {
			continue
		}
		start := s.separators[next] + 1
		switch record := s.lines[start:s.separators[k]]; {
		case k-next == s.layout.width && (k-next == 1 || !s.layout.isEmptyRow(record, false)):
			s.rows = append(s.rows, uint32(next))
		case !s.layout.isEmptyRow(record, true):
			return next, s.layout.widthFault(int(start), record, k-next, s.options)
		case k-next == s.layout.width:
			if s.options.keepEmptyRows {
				s.rows = append(s.rows, uint32(next))
			}
			if s.countsEmptyRows {
				s.emptyRows++
			}
		}
		next = k
	}
	return next, nil
}

// checkUnclaimed refuses a value in a column that must be empty.
func (s *splitter) checkUnclaimed() *textfile.Fault {
	for _, position := range s.layout.unclaimed {
		for _, first := range s.rows {
			from, to := s.field(s.lines, int(first)+position)
			if text := bytes.Trim(s.lines[from:to], ` "`); len(text) > 0 {
				return textfile.Faultf(int(from), "field %d has the value %s, but the table has no column for it",
					position+1, textfile.Excerpt(string(text)))
			}
		}
	}
	return nil
}

func (s *splitter) Cells(i int, c *cell.Cells) {
	field := s.wanted[i]
	position := s.layout.positions[field]
	c.Reset(s.lines, len(s.rows))
	if position == absent {
		for row, first := range s.rows {
			c.SetNull(row, s.separators[first]+1)
		}
		return
	}
	openings := mem.Bytes(c.Nulls) // a NULL is an empty field, until some are special
	seen := s.bounds(c.Starts, c.Ends, openings, s.separators[position:])
	if position == s.layout.width-1 {
		for row, first := range s.rows {
			_, c.Ends[row] = s.field(s.lines, int(first)+position)
		}
	}
	kind := s.fields[field].Type.Kind
	text, padded := kind == value.Varchar || kind == value.Blob, s.layout.padded && position > 0
	emptyIsText := text && s.options.null != ""
	c.AnyNull = seen&emptyField != 0 && !emptyIsText
	for row := 0; row < len(openings) && (seen&special != 0 || emptyIsText); row++ {
		if openings[row] == special {
			openings[row] = 0
			s.decode(c, row, text, padded)
		} else if emptyIsText {
			openings[row] = 0
		}
	}
}

// bounds notes each row's field that follows the first of separators, and returns all their
// openings together. It is apart from its caller so that its loop keeps to registers.
//
//go:noinline
func (s *splitter) bounds(starts, ends []uint32, openings []opening, separators []uint32) (seen opening) {
	rows, pairs, lines := s.rows, unsafe.Pointer(unsafe.SliceData(separators)), unsafe.Pointer(unsafe.SliceData(s.lines))
	starts, ends, openings = starts[:len(rows)], ends[:len(rows)], openings[:len(rows)]
	for row, first := range rows { // each has all its separators, and those lie in the lines
		pair := (*[2]uint32)(unsafe.Add(pairs, 4*uintptr(first)))
		start := pair[0] + 1
		first := s.openings[*(*byte)(unsafe.Add(lines, start))]
		starts[row], ends[row], openings[row], seen = start, pair[1], first, seen|first
	}
	return seen
}

// decode turns a field into its value. In a column of text, quotes protect a
// value from being NULL. In any other, nothing but NULL can be blank.
func (s *splitter) decode(c *cell.Cells, row int, text, padded bool) {
	start := c.Starts[row]
	field := s.lines[start:c.Ends[row]]
	from, to, quoted := s.layout.unquote(field)
	if quoted {
		to = from + s.layout.unescape(field[from:to])
	} else if padded && to > 0 && field[0] == ' ' {
		from++
	}
	content := field[from:to]
	if !text {
		content = bytes.TrimSpace(content)
	}
	if text && !quoted && string(content) == s.options.null || !text && (len(content) == 0 || string(content) == s.options.null) {
		c.SetNull(row, start)
		return
	}
	c.Starts[row], c.Ends[row] = start+uint32(from), start+uint32(to)
}

// isEmptyRow reports whether a record has nothing but delimiters, or perhaps spaces.
func (d dialect) isEmptyRow(record []byte, orSpaces bool) bool {
	for _, c := range record {
		if c != d.delimiter && c != '\r' && (!orSpaces || c != ' ' && c != '\t') {
			return false
		}
	}
	return true
}

func (l *layout) widthFault(at int, record []byte, found int, o *options) *textfile.Fault {
	problem := fmt.Sprintf("too few fields (%d of %d, so %s is missing)", found, l.width, l.describe(found))
	if found > l.width {
		problem = fmt.Sprintf("too many fields (%d, not %d)", found, l.width)
	}
	advice := fmt.Sprintf("a value that holds %q needs quotes", l.delimiter)
	if found < l.width {
		advice = "a value that holds a line break needs quotes"
	}
	if o.delimiter == 0 || o.skip < 0 {
		advice += ", or the file needs the option delimiter or skip"
	}
	return textfile.Faultf(at, "%s in %s; %s", problem, textfile.Excerpt(string(bytes.TrimSuffix(record, []byte("\r")))), advice)
}
