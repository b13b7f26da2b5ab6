package csv

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/internal/textfile"
)

const (
	headBytes   = 32 << 10
	headRecords = 32
)

// readHead moves b past a byte-order mark and the lines to skip, and returns the
// first lines after them, with the delimiters that they may have.
func readHead(b *textfile.Buffer, o *options) (lines, delimiters []byte, err error) {
	if lines, err = someLines(b); err != nil {
		return nil, nil, err
	}
	b.Consume(len(lines) - len(bytes.TrimPrefix(lines, []byte(textfile.Mark))))
	for skip := o.skip; skip > 0 && len(lines) > 0; skip-- {
		b.Consume(textfile.LineLength(b.Lines()))
		if lines = b.Lines(); len(lines) == 0 {
			if lines, err = someLines(b); err != nil {
				return nil, nil, err
			}
		}
	}
	if lines, err = someLines(b); err != nil {
		return nil, nil, err
	}
	first := lines[:textfile.LineLength(lines)]
	fault := textfile.CheckUTF8(lines)
	if nul := bytes.IndexByte(first, 0); fault == nil && nul >= 0 && o.header { // UTF-16 without a mark
		fault = textfile.NotUTF8(lines, nul)
	}
	if fault != nil {
		return nil, nil, b.Locate(fault)
	}
	// Excel reads a first line such as "sep=;", so exporters write one.
	if rest, ok := bytes.CutPrefix(bytes.TrimRight(first, "\r\n"), []byte("sep=")); ok && len(rest) == 1 && rest[0] != o.quote && rest[0] != o.escape {
		b.Consume(len(first))
		return b.Lines(), []byte{cmp.Or(o.delimiter, rest[0])}, nil
	}
	return lines, o.delimiters(), nil
}

// someLines returns at least two lines, unless the file ends first.
func someLines(b *textfile.Buffer) ([]byte, error) {
	err := b.Fill(headBytes)
	for err == nil && !b.Last() && textfile.LineLength(b.Lines()) == len(b.Lines()) {
		err = b.Grow()
	}
	return b.Lines(), err
}

// A record is one of the first in a file.
type record struct {
	start, end int
	values     []string // trimmed
	afterGap   bool     // an empty row is above it
	spaced     bool     // a space follows some delimiter
	tight      bool     // an unquoted value follows some delimiter directly
}

// filled counts the values that are not empty.
func (r record) filled() (n int) {
	for _, v := range r.values {
		if v != "" {
			n++
		}
	}
	return n
}

// named counts the values up to the last that is not empty.
func (r record) named() int {
	n := len(r.values)
	for n > 0 && r.values[n-1] == "" {
		n--
	}
	return n
}

// A reading is the head of a file as one delimiter divides it.
type reading struct {
	dialect
	records []record        // without empty rows
	fault   *textfile.Fault // that cut them short
	score   int             // its regularity
	assumed bool            // it stands where nothing shows a delimiter, as in a file of one column
}

func read(d dialect, lines []byte) *reading {
	r := &reading{dialect: d}
	text := bytes.Clone(lines[:headLength(d, lines)]) // to be unescaped in place
	var next record
	for at := 0; at < len(text); {
		end, how := d.fieldEnd(text, at)
		if how != ended {
			r.fault = quoteFault(text, at, how, "the first record")
			break
		}
		field := bytes.TrimSuffix(text[at:end], []byte("\r"))
		from, to, quoted := d.unquote(field)
		if at > next.start && len(field) > 0 {
			next.spaced, next.tight = next.spaced || field[0] == ' ', next.tight || field[0] != ' ' && !quoted
		}
		if quoted {
			to = from + d.unescape(field[from:to])
		}
		next.values = append(next.values, strings.TrimSpace(string(field[from:to])))
		if at = end + 1; text[end] == d.delimiter {
			continue
		}
		next.end = at
		empty := d.isEmptyRow(lines[next.start:end], true)
		if !empty {
			r.records = append(r.records, next)
		}
		next = record{start: at, afterGap: empty}
	}
	r.score = r.regularity()
	return r
}

// headLength returns the length of the first records that are not empty rows.
func headLength(d dialect, lines []byte) int {
	at := 0
	for n := 0; n < headRecords && at < len(lines); {
		end, how := d.recordEnd(lines, at, false)
		if how != ended {
			return len(lines)
		}
		if !d.isEmptyRow(lines[at:end-1], true) {
			n++
		}
		at = end
	}
	return at
}

// regularity is higher the more records share one width, and then if the first
// is among them. It is 0 where the delimiter seems to be mere punctuation.
func (r *reading) regularity() (best int) {
	for _, model := range r.records {
		width, score := len(model.values), 0
		for _, other := range r.records {
			if len(other.values) == width {
				score += 2
			}
		}
		if width == len(r.records[0].values) {
			score++
		} else if score < len(r.records) || score == 2 {
			continue
		}
		if width > 1 {
			best = max(best, score)
		}
	}
	return best
}

// readings returns the ways in which the head may be divided, the likeliest first.
func readings(lines, delimiters []byte, o *options) []*reading {
	var all []*reading
	for _, c := range delimiters {
		if all == nil || bytes.IndexByte(lines, c) >= 0 {
			r := read(dialect{c, o.quote, o.escape}, lines)
			if r.assumed = all == nil; c == ',' && o.point == ',' && len(r.records) > 0 && len(r.records[0].values) == 1 {
				r.score = 0 // these commas are in the numbers, as the header has none
			}
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b *reading) int { return b.score - a.score })
	return all
}
