package store

import (
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A loose column is not encoded, so that its rows are cheap to compare and to move.
type loose struct {
	nulls []bool  // empty if no row is NULL
	words []int64 // numbers, one or two words each; for strings, where each ends
	text  []byte
}

// A place is a row in one of several runs.
type place struct{ run, row int32 }

func (l *loose) reset() { l.nulls, l.words, l.text = l.nulls[:0], l.words[:0], l.text[:0] }

func (l *loose) size() int { return len(l.nulls) + 8*len(l.words) + len(l.text) }

func (l *loose) null(row int32) bool { return len(l.nulls) > 0 && l.nulls[row] }

func (l *loose) float(row int32) float64 { return mem.View[float64](mem.Bytes(l.words))[row] }

func (l *loose) wide(row int32) value.Int128 { return mem.View[value.Int128](mem.Bytes(l.words))[row] }

func (l *loose) string(row int32) string {
	var start int64
	if row > 0 {
		start = l.words[row-1]
	}
	b := l.text[start:l.words[row]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func (l *loose) appendString(s string) {
	l.text = append(l.text, s...)
	l.words = append(l.words, int64(len(l.text)))
}

// add appends a column of the cursor's window to the rows that l has.
func (l *loose) add(c *column.Cursor, at int, layout value.Layout, rows int) {
	nulls := c.Nulls(at)
	if len(l.nulls) > 0 || slices.Contains(nulls, true) {
		l.nulls = append(append(l.nulls, make([]bool, rows-len(l.nulls))...), nulls...)
	}
	if layout != value.Strings {
		l.words = append(l.words, wordsOf(c, at, layout)...)
		return
	}
	strings := c.Strings(at)
	for i, index := range c.StringIndex(at) {
		if nulls[i] {
			l.appendString("")
		} else {
			l.appendString(strings.At(int(index)))
		}
	}
}

// gather makes l the rows at some places of a column, which is given for each run.
func (l *loose) gather(runs []loose, places []place, layout value.Layout, nullable bool) {
	l.reset()
	if nullable {
		for _, p := range places {
			l.nulls = append(l.nulls, runs[p.run].null(p.row))
		}
	}
	switch layout {
	case value.Strings:
		for _, p := range places {
			l.appendString(runs[p.run].string(p.row))
		}
	case value.Wides:
		for _, p := range places {
			l.words = append(l.words, runs[p.run].words[2*p.row:][:2]...)
		}
	default:
		words := slices.Grow(l.words, len(places))[:len(places)]
		for i, p := range places {
			words[i] = runs[p.run].words[p.row]
		}
		l.words = words
	}
}

// show makes v a view of l, and reuses v's own memory.
func (l *loose) show(v *column.Vector, layout value.Layout) {
	v.Nulls = mem.View[bool](mem.Bytes(l.nulls))
	switch layout {
	case value.Ints:
		v.Ints = l.words
	case value.Floats:
		v.Floats = mem.View[float64](mem.Bytes(l.words))
	case value.Wides:
		v.Wides = mem.View[value.Int128](mem.Bytes(l.words))
	case value.Strings:
		offsets := append(v.Strings.Starts[:0], 0)
		for _, end := range l.words {
			offsets = append(offsets, uint32(end))
		}
		v.Strings = column.Strings{Data: l.text, Starts: offsets[:len(l.words)], Ends: offsets[1:]}
	}
}
