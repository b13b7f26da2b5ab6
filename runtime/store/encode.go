package store

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// A block's strings keep a dictionary while it has no more entries than this.
const maxDictionary = column.MaxBatchRows / 16

// An encoder gathers one column of a block, and chooses its encoding from its values.
type encoder struct {
	nulls []bool
	words []int64 // numbers, one or two words each; for strings, dictionary codes

	// The dictionary's entries, or once it has been given up, every row's string.
	text       []byte
	offsets    []uint32
	dictionary hash.Groups[struct{}]
	plain      bool
	textSize   int // of every row's string

	narrow []byte
}

func (e *encoder) add(c *column.Cursor, at int, layout value.Layout) {
	nulls := c.Nulls(at)
	e.nulls = append(e.nulls, nulls...)
	switch layout {
	case value.Ints:
		e.words = append(e.words, c.Ints(at)...)
	case value.Floats:
		e.words = append(e.words, mem.View[int64](mem.Bytes(c.Floats(at)))...)
	case value.Wides:
		e.words = append(e.words, mem.View[int64](mem.Bytes(c.Wides(at)))...)
	case value.Strings:
		e.addStrings(c.Strings(at), c.StringIndex(at), nulls)
	}
}

func (e *encoder) addStrings(strings *column.Strings, index []int64, nulls []bool) {
	if len(e.offsets) == 0 {
		e.offsets, e.plain = append(e.offsets, 0), false
		e.dictionary.Reset(maxDictionary)
	}
	for i, at := range index {
		s := strings.At(int(at))
		if nulls[i] {
			s = ""
		}
		if e.textSize += len(s); e.plain {
			e.appendString(s)
		} else if e.words = append(e.words, e.code(s)); len(e.offsets) > maxDictionary {
			e.expand()
		}
	}
}

func (e *encoder) appendString(s string) {
	e.text = append(e.text, s...)
	e.offsets = append(e.offsets, uint32(len(e.text)))
}

// code returns the place of s in the dictionary, adding it if it is new.
func (e *encoder) code(s string) int64 {
	h := uint32(key.HashString(s))
	row, slot := e.dictionary.Find(h, e.dictionary.Home(h))
	for row != 0 && string(e.text[e.offsets[row-1]:e.offsets[row]]) != s {
		row, slot = e.dictionary.Find(h, slot+1)
	}
	if row == 0 {
		row = e.dictionary.Insert(h, slot)
		e.appendString(s)
	}
	return int64(row - 1)
}

// expand gives up the dictionary.
func (e *encoder) expand() {
	entries := column.Strings{Data: slices.Clone(e.text), Starts: slices.Clone(e.offsets)}
	entries.Ends = entries.Starts[1:]
	e.text, e.offsets, e.plain = e.text[:0], e.offsets[:1], true
	for _, code := range e.words {
		e.appendString(entries.At(int(code)))
	}
}

// encode writes the column, describes it in s, and empties the encoder.
func (e *encoder) encode(s *segment, layout value.Layout, out *fileWriter) {
	if slices.Contains(e.nulls, true) {
		s.nulls = out.write(mem.Bytes(e.nulls))
	}
	switch {
	case layout == value.Strings:
		s.values, s.text = out.write(mem.Bytes(e.offsets)), out.write(e.text)
		if !e.plain {
			s.encoding = column.Dictionary
			e.writeCodes(s, 0, uint64(len(e.offsets)-2), out)
		}
	case layout == value.Ints && e.findBounds(s) <= math.MaxUint32:
		s.encoding = column.Offset
		e.writeCodes(s, s.min, uint64(s.max-s.min), out)
	default:
		s.values = out.write(mem.Bytes(e.words))
	}
	e.nulls, e.words, e.text, e.offsets, e.textSize = e.nulls[:0], e.words[:0], e.text[:0], e.offsets[:0], 0
}

// findBounds sets the bounds of s and returns their distance. NULL rows get a value
// within them.
func (e *encoder) findBounds(s *segment) uint64 {
	if s.nulls.size > 0 {
		filler := e.words[max(0, slices.Index(e.nulls, false))]
		for i, null := range e.nulls {
			if null {
				e.words[i] = filler
			}
		}
	}
	s.min, s.max = slices.Min(e.words), slices.Max(e.words)
	return uint64(s.max - s.min)
}

// writeCodes writes each word less base, in the fewest bytes that hold largest.
func (e *encoder) writeCodes(s *segment, base int64, largest uint64, out *fileWriter) {
	e.narrow = slices.Grow(e.narrow[:0], 4*len(e.words))[:4*len(e.words)]
	var codes []byte
	switch {
	case largest <= math.MaxUint8:
		codes = narrow[uint8](e.narrow, e.words, base)
	case largest <= math.MaxUint16:
		codes = narrow[uint16](e.narrow, e.words, base)
	default:
		codes = narrow[uint32](e.narrow, e.words, base)
	}
	s.codes, s.codeBytes = out.write(codes), uint8(len(codes)/len(e.words))
}

func narrow[T uint8 | uint16 | uint32](buffer []byte, words []int64, base int64) []byte {
	codes := mem.View[T](buffer)[:len(words)]
	for i, word := range words {
		codes[i] = T(word - base)
	}
	return mem.Bytes(codes)
}
