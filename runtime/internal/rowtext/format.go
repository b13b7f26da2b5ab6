package rowtext

import (
	"github.com/rddc/rddc/runtime/table"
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
	for i, name := range table.UniqueNames(columns) {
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
