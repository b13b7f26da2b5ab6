package store

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

const (
	// No dictionary of numbers has more entries than this, and none of strings more than four times as many.
	maxDictionary     = column.MaxBatchRows / 16
	maxTextDictionary = column.MaxBatchRows / 4

	// A summary lists a block's integers if they are no more than these.
	maxListed = 32
)

// An encoder gathers one column of a block.
type encoder struct {
	nulls   []bool
	words   []int64 // numbers, one or two words each
	strings stringEncoder
}

func (e *encoder) add(c *column.Cursor, at int, layout value.Layout) {
	e.nulls = append(e.nulls, c.Nulls(at)...)
	if layout == value.Strings {
		e.strings.add(c, at, e.nulls)
	} else {
		e.words = append(e.words, wordsOf(c, at, layout)...)
	}
}

// wordsOf returns a column of numbers in the cursor's window, as one or two words each.
func wordsOf(c *column.Cursor, at int, layout value.Layout) []int64 {
	switch layout {
	case value.Floats:
		return mem.View[int64](mem.Bytes(c.Floats(at)))
	case value.Wides:
		return mem.View[int64](mem.Bytes(c.Wides(at)))
	}
	return c.Ints(at)
}

// encode writes the column, describes it in s, and empties the encoder.
func (e *encoder) encode(s *segment, layout value.Layout, w *segmentWriter) {
	var nulls []bool
	if n := bytes.Count(mem.Bytes(e.nulls), []byte{1}); n > 0 {
		nulls, s.allNull = e.nulls, n == len(e.nulls)
	}
	switch layout {
	case value.Ints:
		w.ints(s, fillNulls(e.words, nulls))
	case value.Floats:
		w.floats(s, fillNulls(e.words, nulls))
	case value.Wides:
		w.wides(s, fillNulls(mem.View[value.Int128](mem.Bytes(e.words)), nulls))
	case value.Strings:
		e.strings.encode(s, nulls, &w.codeWriter)
	}
	if nulls != nil {
		s.nulls = writeLanes(&w.codeWriter, mem.Bytes(nulls), 1)
	}
	e.nulls, e.words = e.nulls[:0], e.words[:0]
}

// fillNulls gives each NULL row the value before it, or else the first. So it widens
// no bounds, adds no entry to a dictionary and ends no run.
func fillNulls[T any](values []T, nulls []bool) []T {
	filler := values[max(0, slices.Index(nulls, false))]
	for i, null := range nulls {
		if null {
			values[i] = filler
		}
		filler = values[i]
	}
	return values
}

// A segmentWriter chooses the encoding of a column of numbers from its values.
type segmentWriter struct {
	codeWriter
	distinct hash.Groups[int32] // the first row with each value
	codes    []int64
}

func (w *segmentWriter) ints(s *segment, values []int64) {
	s.min, s.max = kernel.Extremes(values)
	span, entries := uint64(s.max-s.min), 0
	switch { // a fetch through a dictionary costs a lookup, so it must save much
	case span > math.MaxUint32:
		entries = maxDictionary
	case span > math.MaxUint16:
		entries = 1 << 8
	case span > math.MaxUint8:
		entries = maxListed
	case span > 1:
		s.listed = w.out.write(mem.Bytes(listNear(values, s.min, span)))
	}
	switch {
	case writeDictionary(w, s, values, entries, func(n int64) int64 { return n }, cmp.Compare):
		if s.values.size <= 8*maxListed {
			s.listed = s.values
		}
	case span <= math.MaxUint32:
		s.encoding, s.codes = column.Offset, w.write(values, s.min, span)
	default:
		s.values = w.out.write(mem.Bytes(values))
	}
}

// listNear returns the distinct values, which span no more than a byte, if they are few
// and say more than their bounds.
func listNear(values []int64, lo int64, span uint64) (listed []int64) {
	var seen [256]bool
	for _, n := range values {
		seen[uint8(n-lo)] = true
	}
	for code, is := range seen {
		if is {
			listed = append(listed, lo+int64(code))
		}
	}
	if len(listed) > min(maxListed, int(span)) {
		return nil
	}
	return listed
}

// floats takes the bits of the values, so that -0 and each NaN stay what they are.
func (w *segmentWriter) floats(s *segment, values []int64) {
	w.codes = slices.Grow(w.codes[:0], len(values))[:len(values)]
	kernel.FloatKeys(w.codes, mem.View[float64](mem.Bytes(values)))
	s.min, s.max = kernel.Extremes(w.codes)
	rank := func(bits int64) int64 { return key.Float(math.Float64frombits(uint64(bits))) }
	folded := func(bits int64) int64 { return bits ^ bits>>32 } // the low bits are often all zero
	if !writeDictionary(w, s, values, maxDictionary, folded, func(a, b int64) int { return cmp.Compare(rank(a), rank(b)) }) {
		s.values = w.out.write(mem.Bytes(values))
	}
}

func (w *segmentWriter) wides(s *segment, values []value.Int128) {
	if !writeDictionary(w, s, values, maxDictionary, key.HashWide, value.Int128.Compare) {
		s.values = w.out.write(mem.Bytes(values))
	}
}

// writeDictionary writes the values as codes, unless they have more entries than most or
// repeat too little. The entries are sorted, so that a range of values is one of codes.
func writeDictionary[T comparable](w *segmentWriter, s *segment, values []T, most int, hash func(T) int64, order func(a, b T) int) bool {
	if most = min(most, len(values)/4); most == 0 {
		return false
	}
	distinct, codes := &w.distinct, slices.Grow(w.codes[:0], len(values))[:len(values)]
	distinct.Reset(most)
	w.codes = codes
	for i, v := range values {
		h := uint32(key.Mix(0, hash(v)) >> 32)
		entry, slot := distinct.Find(h, distinct.Home(h))
		for entry != 0 && values[distinct.Rows[entry]] != v {
			entry, slot = distinct.Find(h, slot+1)
		}
		if entry == 0 {
			if len(distinct.Rows) > most {
				return false
			}
			entry = distinct.Insert(h, slot)
			distinct.Rows[entry] = int32(i)
		}
		codes[i] = int64(entry)
	}

	firstRows := distinct.Rows[1:]
	slices.SortFunc(firstRows, func(a, b int32) int { return order(values[a], values[b]) })
	entries, sortedCodes := make([]T, len(firstRows)), make([]int64, 1+len(firstRows))
	for code, row := range firstRows {
		entries[code], sortedCodes[codes[row]] = values[row], int64(code)
	}
	for i, entry := range codes {
		codes[i] = sortedCodes[entry]
	}
	s.encoding, s.values, s.codes = column.Dictionary, w.out.write(mem.Bytes(entries)), w.write(codes, 0, uint64(len(entries)-1))
	return true
}
