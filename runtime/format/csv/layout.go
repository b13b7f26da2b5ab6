package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// absent is the position of a field that a file does not have.
const absent = -1

// A layout is what the head of a file says about the rest.
type layout struct {
	dialect
	width  int      // the fields in each record
	names  []string // distinct, for each of them that is not a trailing separator's
	named  int      // how many of those come before a run with no name in the header
	padded bool     // a space follows each delimiter, and is no part of the value

	positions []int // in a record, of each field of the table
	unclaimed []int // the positions at which a value would be lost
}

func (l *layout) describe(position int) string {
	if position < len(l.names) {
		return fmt.Sprintf("column %q", l.names[position])
	}
	return fmt.Sprintf("field %d", position+1)
}

// readLayout reads the head of a file, and completes f from it. It finds t's
// fields there unless t is nil.
func readLayout(f *scan.File, o *options, t *table.Table) (*layout, error) {
	b, err := f.Read(0, textfile.ToEnd)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	lines, delimiters, err := readHead(b, o)
	if err != nil {
		return nil, err
	}
	l, start, fault := chooseLayout(readings(lines, delimiters, o), o, t)
	if fault == nil && o.header && l.names == nil {
		if start = len(lines); !b.Last() {
			fault = textfile.Faultf(0, "the file begins with too many empty rows; set the option skip to pass them")
		}
	}
	if fault != nil {
		return nil, b.Locate(fault)
	}
	f.Start = b.Offset() + int64(start)
	switch {
	case o.point == ',':
		f.Conventions.Point = cell.DecimalComma
	case o.point == 0 && l.delimiter == ';':
		f.Conventions.Point = cell.PointOrComma
	}
	return l, nil
}

// chooseLayout returns the layout, and the start of the first row, by the first
// reading that suits the table. Without declared fields to tell them apart, two
// that are equally likely are an error.
func chooseLayout(all []*reading, o *options, t *table.Table) (*layout, int, *textfile.Fault) {
	if t != nil && !t.Inferred {
		var first *textfile.Fault
		for _, r := range all {
			l, start, fault := r.declaredLayout(o, t.Fields)
			if fault == nil && (l.width > 1 || r.assumed) {
				return l, start, nil
			}
			first = cmp.Or(first, fault)
		}
		return nil, 0, first
	}
	best := all[0]
	if len(all) > 1 && best.score > 0 && best.score == all[1].score {
		return nil, 0, textfile.Faultf(0, "the delimiter could be %q or %q; set the option delimiter", best.delimiter, all[1].delimiter)
	}
	l, start, fault := best.inferredLayout(o)
	if fault == nil && t != nil {
		fault = l.matchInferred(t.Fields, best)
	}
	return l, start, fault
}

// layoutAt returns the layout whose header is record i, or which has none.
func (r *reading) layoutAt(i int, o *options) (l *layout, start int) {
	l = &layout{dialect: r.dialect, width: 1}
	if len(r.records) == 0 {
		return l, 0
	}
	header, rows := r.records[i], r.records[i+1:]
	l.width, l.named = len(header.values), max(header.named(), 1)
	l.padded = o.header && header.spaced && l.named > 1 &&
		!slices.ContainsFunc(r.records[i:], func(r record) bool { return r.tight })
	if !o.header {
		l.names = columnNames(make([]string, l.width))
		return l, 0
	}
	// The rows may have a trailing separator that the header lacks, or the reverse.
	if len(rows) > 0 && l.width > 1 {
		if n := len(rows[0].values); n == l.width+1 && rows[0].named() < n || l.named <= n && n < l.width {
			l.width = n
		}
	}
	l.names = columnNames(header.values[:min(l.width, len(header.values))])
	return l, header.end
}

// columnNames names the columns that have no name or another's, as DuckDB does.
func columnNames(header []string) []string {
	names, taken := make([]string, len(header)), make(map[string]int, len(header))
	for i, name := range header {
		if name == "" {
			name = fmt.Sprintf("column%0*d", len(strconv.Itoa(len(header)-1)), i)
		}
		for base := name; taken[strings.ToLower(name)] > 0; {
			name = base + "_" + strconv.Itoa(taken[strings.ToLower(base)])
			taken[strings.ToLower(base)]++
		}
		names[i], taken[strings.ToLower(name)] = name, 1
	}
	return names
}

// inferredLayout takes the first record for the header, unless it looks like a title.
func (r *reading) inferredLayout(o *options) (*layout, int, *textfile.Fault) {
	if len(r.records) == 0 && r.fault != nil && o.header {
		return nil, 0, r.fault
	}
	header := 0
	if o.header && o.skip < 0 && len(r.records) > 0 {
		header = r.firstFull()
	}
	if header > 0 && !r.records[header].afterGap {
		return nil, 0, textfile.Faultf(r.records[0].start, "%s looks like a title and not the header; "+
			"set the option skip to the number of lines above the header, or the option delimiter if it is not %q",
			textfile.Excerpt(strings.Join(r.records[0].values, string(r.delimiter))), r.delimiter)
	}
	l, start := r.layoutAt(header, o)
	return l, start, nil
}

// firstFull returns the first record that fills most of the table's width, if
// the first fills half of it at most, and else 0. A blank corner counts as
// filled: it is how a data frame heads its row labels.
func (r *reading) firstFull() int {
	filled := func(r record) int {
		if r.values[0] == "" {
			return r.filled() + 1
		}
		return r.filled()
	}
	most := 0
	for _, record := range r.records {
		most = max(most, filled(record))
	}
	if r.score == 0 {
		return 0
	}
	return slices.IndexFunc(r.records, func(r record) bool { return 2*filled(r) > most })
}
