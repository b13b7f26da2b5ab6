package csv

import (
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
)

// Boundary finds the start of a record without reading the file from its top.
//
// A line end either ends a record or is inside quotes. Boundary follows both
// readings until they agree on a record's start, or until one proves impossible:
// it meets text after a closing quote, or a quote that stays open for all of
// [scan.Lookahead]. If that reading was the true one after all, the file is bad
// or past a limit, and the partition before ends inside quotes and fails.
func (s *syntax) Boundary(file int, lines []byte, last bool) (int, bool) {
	d := s.layouts[file].dialect
	if d.quote == none {
		return 0, true
	}
	behind := 0
	ahead, how := d.recordEnd(lines, 0, true)
	for from := 0; ; {
		switch {
		case how == malformed, how == unclosed && (last || len(lines)-from >= scan.Lookahead):
			return behind, true
		case how == unclosed:
			return 0, false
		case ahead == behind:
			return ahead, true
		}
		from, behind = min(ahead, behind), max(ahead, behind)
		ahead, how = d.recordEnd(lines, from, false)
	}
}

func (s *syntax) RecordLength(file int, lines []byte) int {
	if end, how := s.layouts[file].recordEnd(lines, 0, false); how == ended {
		return end
	}
	return textfile.LineLength(lines)
}
