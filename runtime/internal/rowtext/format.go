package rowtext

import (
	"strconv"

	"github.com/rddc/rddc/runtime/value"
)

// Format is how rows are written.
type Format uint8

// The formats. The columns of a Table are separated by tabs, for its reader to align.
const (
	Table Format = iota
	CSV
	JSONL
)

// Header returns a Line for rows of the named columns. It holds their header, if the
// format has one.
func Header(format Format, columns []string) *Line {
	l := &Line{format: format, prefixes: prefixes(format, columns), Numeric: make([]bool, len(columns))}
	if format != JSONL {
		for _, name := range columns {
			l.Varchar(name)
		}
		l.End()
	}
	return l
}

// prefixes returns the text that goes before each column's value.
func prefixes(format Format, columns []string) []string {
	prefixes := make([]string, len(columns))
	for i, name := range UniqueNames(columns) {
		switch {
		case format == JSONL && i == 0:
			prefixes[i] = "{" + string(value.AppendJSONString(nil, name)) + ":"
		case format == JSONL:
			prefixes[i] = "," + string(value.AppendJSONString(nil, name)) + ":"
		case i > 0 && format == CSV:
			prefixes[i] = ","
		case i > 0:
			prefixes[i] = "\t"
		}
	}
	return prefixes
}

// UniqueNames numbers the repeats of a name, which readers of JSON would drop.
func UniqueNames(names []string) []string {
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
