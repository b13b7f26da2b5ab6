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

// A segment is one column of one block.
type segment struct {
	rows      int32
	encoding  column.Encoding
	codeBytes uint8
	_         [2]byte
	min, max  int64

	nulls, codes extent
	values       extent // for strings, one more offset than there are strings
	text         extent
}

func view[T any](file []byte, e extent) []T { return mem.View[T](file[e.start : e.start+e.size]) }

// vector returns the segment's rows, in place.
func (s *segment) vector(file []byte, layout value.Layout) column.Vector {
	v := column.Vector{Encoding: s.encoding, Nulls: view[bool](file, s.nulls)}
	switch s.codeBytes {
	case 1:
		v.Codes.U8 = view[uint8](file, s.codes)
	case 2:
		v.Codes.U16 = view[uint16](file, s.codes)
	case 4:
		v.Codes.U32 = view[uint32](file, s.codes)
	}
	switch layout {
	case value.Ints:
		v.Ints, v.Bounded, v.Min, v.Max = view[int64](file, s.values), true, s.min, s.max
	case value.Floats:
		v.Floats = view[float64](file, s.values)
	case value.Wides:
		v.Wides = view[value.Int128](file, s.values)
	case value.Strings:
		offsets := view[uint32](file, s.values)
		v.Strings = column.Strings{Data: view[byte](file, s.text), Starts: offsets[:len(offsets)-1], Ends: offsets[1:]}
		v.DictionaryID = column.NewDictionaryID()
	}
	return v
}
