package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// declaredLayout finds the declared fields in the header. That is the first
// record to name them all, so long as those above it are shorter, as titles are.
func (r *reading) declaredLayout(o *options, fields []table.Field) (*layout, int, *textfile.Fault) {
	if !o.header {
		return r.positionalLayout(fields)
	}
	if len(r.records) == 0 {
		l, start := r.layoutAt(0, o)
		return l, start, r.fault
	}
	var first *textfile.Fault
	fullest := -1
	for i, record := range r.records {
		if record.filled() <= fullest || i > 0 && (o.skip >= 0 || r.score == 0) {
			continue
		}
		fullest = record.filled()
		l, start := r.layoutAt(i, o)
		fault := l.matchDeclared(fields, record)
		if fault == nil {
			return l, start, nil
		}
		first = cmp.Or(first, fault)
	}
	return nil, 0, first
}

// positionalLayout is for a file with no header, which must have just these columns.
func (r *reading) positionalLayout(fields []table.Field) (*layout, int, *textfile.Fault) {
	var inFile []int
	for i, field := range fields {
		if field.Unsupported == "" || len(r.records) > 0 && r.records[0].named() == len(fields) {
			inFile = append(inFile, i)
		}
	}
	n := len(inFile)
	l := &layout{dialect: r.dialect, width: n, positions: slices.Repeat([]int{absent}, len(fields))}
	if len(r.records) > 0 {
		first := r.records[0]
		if l.width = len(first.values); l.width != n && (l.width != n+1 || first.named() > n) {
			return nil, 0, textfile.Faultf(first.start, "the table has %d columns, but the record has %d fields; "+
				"with no header, declare every column in order, and check the options delimiter and skip", n, l.width)
		}
	}
	for position := range l.width {
		if position < n {
			l.positions[inFile[position]], l.names = position, append(l.names, fields[inFile[position]].Name)
		} else {
			l.unclaimed = append(l.unclaimed, position)
		}
	}
	return l, 0, nil
}

func (l *layout) matchDeclared(fields []table.Field, header record) *textfile.Fault {
	l.match(fields)
	spelled := make(map[string][]int)
	for position, name := range header.values {
		spelled[foldName(name)] = append(spelled[foldName(name)], position)
	}
	for i, field := range fields {
		if same := spelled[foldName(field.Name)]; len(same) > 1 {
			same = slices.DeleteFunc(slices.Clone(same), func(p int) bool { return header.values[p] != field.Name })
			if len(same) != 1 {
				return textfile.Faultf(header.start, "the header has more than one column %q; "+
					"to take columns by position, set OPTIONS (header 'false', skip '1')", field.Name)
			}
			l.positions[i] = same[0]
		}
		if l.positions[i] == absent && field.Unsupported == "" {
			return textfile.Faultf(header.start, "the header has no column %q, only %s; to take columns by position, "+
				"set OPTIONS (header 'false'), with (skip '1') to pass this line; see also the option delimiter", field.Name, list(l.names))
		}
	}
	l.unclaimed = slices.DeleteFunc(l.unclaimed, func(position int) bool { return position < len(l.names) })
	return nil
}

// matchInferred refuses a named column that inference did not see.
func (l *layout) matchInferred(fields []table.Field, r *reading) *textfile.Fault {
	l.match(fields)
	if len(r.records) == 0 {
		return nil
	}
	if len(l.unclaimed) > 0 && l.unclaimed[0] < l.named {
		return textfile.Faultf(r.records[0].start, "%s was not there when the table's columns were inferred; "+
			"compile the job again, or declare the columns", l.describe(l.unclaimed[0]))
	}
	return nil
}

// match sets the positions of fields by name, and lists all others as unclaimed.
func (l *layout) match(fields []table.Field) {
	byName := make(map[string]int, len(l.names))
	for position, name := range l.names {
		byName[foldName(name)] = position
	}
	claimed := make([]bool, l.width)
	l.positions = make([]int, len(fields))
	for i, field := range fields {
		position, ok := byName[foldName(field.Name)]
		if l.positions[i] = absent; ok {
			l.positions[i], claimed[position] = position, true
		}
	}
	for position, ok := range claimed {
		if !ok {
			l.unclaimed = append(l.unclaimed, position)
		}
	}
}

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func list(names []string) string {
	const most = 50
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, textfile.Excerpt(name))
	}
	if len(names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
