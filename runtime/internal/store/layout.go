package store

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A file is the arrays of all blocks, in any order, then a directory with one
// segment for each column of each block, then a trailer. All is in the machine's
// own byte order and is used in place.

// A trailer ends the file.
type trailer struct {
	directory extent
	buckets   extent // of a distributed table: the first block of each, then the number of blocks
	rows      int64
}

// An extent is an array in the file. It starts on a cache line.
type extent struct{ start, size int64 }

const (
	alignment   = 64
	trailerSize = int(unsafe.Sizeof(trailer{}))
)

// part returns the bytes of e from one offset to another, which is not aligned.
func (e extent) part(from, to uint32) extent { return extent{e.start + int64(from), int64(to - from)} }

// A segment is one column of one block.
type segment struct {
	rows     int32
	encoding column.Encoding
	allNull  bool
	_        [2]byte

	min, max  int64  // of integers, or of floats as key.Float numbers them
	listed    extent // the distinct integers, if they are few
	low, high extent // the least and the greatest string, whole

	nulls, codes storedCodes
	values       extent // for strings, one more offset than there are strings
	text         extent
}

func view[T any](file []byte, e extent) []T { return mem.View[T](file[e.start : e.start+e.size]) }

func viewString(file []byte, e extent) string {
	return unsafe.String(unsafe.SliceData(file[e.start:]), e.size)
}

func stringsOf(text []byte, offsets []uint32) column.Strings {
	return column.Strings{Data: text, Starts: offsets[:len(offsets)-1], Ends: offsets[1:]}
}

// summary returns what the directory says of the segment.
func (s *segment) summary(file []byte, layout value.Layout) column.Summary {
	return column.Summary{
		Bounded: layout != value.Wides, Min: s.min, Max: s.max, Low: viewString(file, s.low), High: viewString(file, s.high),
		AllNull: s.allNull, NoNulls: s.nulls.bits == 0, Values: view[int64](file, s.listed),
	}
}

// An expansion is where the codes of a column go that cannot be used in place.
type expansion struct{ nulls, codes []uint64 }

// show sets the rows of v, which are valid until e is used again.
func (s *segment) show(v *column.Vector, file []byte, layout value.Layout, e *expansion) {
	if v.Encoding = s.encoding; s.encoding != column.Plain {
		v.Codes = s.codes.read(file, int(s.rows), &e.codes)
	}
	if s.nulls.bits != 0 {
		v.Nulls = mem.View[bool](s.nulls.read(file, int(s.rows), &e.nulls).U8)
	}
	switch layout {
	case value.Ints:
		v.Ints = view[int64](file, s.values)
	case value.Floats:
		v.Floats = view[float64](file, s.values)
	case value.Wides:
		v.Wides = view[value.Int128](file, s.values)
	case value.Strings:
		v.Strings = stringsOf(view[byte](file, s.text), view[uint32](file, s.values))
	}
	v.DictionaryID = column.NewDictionaryID()
}
