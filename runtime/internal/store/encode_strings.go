package store

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// A stringEncoder gathers one column of strings of a block. It keeps a dictionary until
// that has too many entries.
type stringEncoder struct {
	// The dictionary's entries, or once it has been given up, every row's string.
	text    []byte
	offsets []uint32
	plain   bool
	size    int // of every row's string

	codes      []int64
	dictionary hash.Groups[struct{}]

	// Where the source has a dictionary too, each of its entries is hashed once.
	source     uint64
	translated []uint16 // one more than the entry's code, or 0 if it has none yet
}

// add appends the cursor's window, which the nulls of the block already include.
func (e *stringEncoder) add(c *column.Cursor, at int, blockNulls []bool) {
	if len(e.offsets) == 0 {
		e.offsets, e.plain, e.source = append(e.offsets, 0), false, 0
		e.dictionary.Reset(maxDictionary)
	}
	strings, index, nulls := c.Strings(at), c.StringIndex(at), blockNulls[len(blockNulls)-c.Len():]
	if !e.plain {
		e.addCodes(c.DictionaryID(at), strings, index, nulls)
		// Past the smaller limit, strings that have hardly repeated are unlikely to stay within the larger.
		if n := len(e.offsets) - 1; n > maxTextDictionary || n > maxDictionary && n > len(e.codes)-len(e.codes)/10 {
			e.expand(blockNulls)
		}
		return
	}
	for i, at := range index {
		if !nulls[i] {
			e.text = append(e.text, strings.At(int(at))...)
		}
		e.offsets = append(e.offsets, uint32(len(e.text)))
	}
	e.size = len(e.text)
}

// addCodes gives a NULL row code 0, whatever its entry is.
func (e *stringEncoder) addCodes(source uint64, strings *column.Strings, index []int64, nulls []bool) {
	if strings.Len() > column.MaxBatchRows {
		source = 0
	}
	if source != 0 && source != e.source {
		e.source, e.translated = source, append(e.translated[:0], make([]uint16, strings.Len())...)
	}
	e.codes = slices.Grow(e.codes, len(index))[:len(e.codes)+len(index)]
	codes, size := e.codes[len(e.codes)-len(index):], 0
	for i, at := range index {
		switch {
		case nulls[i]:
			codes[i] = 0
			continue
		case source == 0:
			codes[i] = e.code(strings.At(int(at)))
		default:
			if e.translated[at] == 0 {
				e.translated[at] = uint16(e.code(strings.At(int(at))) + 1)
			}
			codes[i] = int64(e.translated[at] - 1)
		}
		size += int(strings.Ends[at] - strings.Starts[at])
	}
	e.size += size
}

func (e *stringEncoder) appendString(s string) {
	e.text = append(e.text, s...)
	e.offsets = append(e.offsets, uint32(len(e.text)))
}

// code returns the place of s in the dictionary, adding it if it is new.
func (e *stringEncoder) code(s string) int64 {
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
func (e *stringEncoder) expand(nulls []bool) {
	entries := stringsOf(slices.Clone(e.text), slices.Clone(e.offsets))
	e.text, e.offsets, e.plain = e.text[:0], e.offsets[:1], true
	for row, code := range e.codes {
		if nulls[row] {
			e.appendString("")
		} else {
			e.appendString(entries.At(int(code)))
		}
	}
}

// encode writes the column, describes it in s, and empties the encoder.
func (e *stringEncoder) encode(s *segment, nulls []bool, w *codeWriter) {
	if len(e.offsets) == 1 { // all rows are NULL, and their code needs an entry
		e.appendString("")
	}
	s.values, s.text = w.out.write(mem.Bytes(e.offsets)), w.out.write(e.text)
	if !e.plain {
		s.encoding, s.codes, nulls = column.Dictionary, w.write(e.codes, 0, uint64(len(e.offsets)-2)), nil
	}
	strings := stringsOf(e.text, e.offsets)
	low, high := extremes(&strings, nulls)
	s.low, s.high = s.text.part(e.offsets[low], e.offsets[low+1]), s.text.part(e.offsets[high], e.offsets[high+1])
	e.codes, e.text, e.offsets, e.size = e.codes[:0], e.text[:0], e.offsets[:0], 0
}

// extremes returns the places of the least and the greatest string that is not NULL.
func extremes(strings *column.Strings, nulls []bool) (low, high int) {
	low = max(0, slices.Index(nulls, false))
	high = low
	least, greatest := strings.At(low), strings.At(low)
	for i := range strings.Len() {
		switch s := strings.At(i); {
		case s != "" && least != "" && least[0] < s[0] && s[0] < greatest[0], nulls != nil && nulls[i]:
		case s < least:
			low, least = i, s
		case s > greatest:
			high, greatest = i, s
		}
	}
	return low, high
}
