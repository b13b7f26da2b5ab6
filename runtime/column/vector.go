// Package column holds batches of rows column by column, and the cursor through
// which generated loops filter and fetch them without knowing their encodings.
package column

import (
	"sync/atomic"
	"unsafe"

	"github.com/rddc/rddc/runtime/value"
)

// MaxBatchRows is the most rows that a Batch may hold.
const MaxBatchRows = 1 << 16

// A Batch is some rows of a table.
type Batch struct {
	Rows    int
	Columns []Vector
}

// Encoding says how a Vector maps a row to its value.
type Encoding uint8

// The encodings.
const (
	Plain      Encoding = iota // row i holds values[i]
	Dictionary                 // row i holds values[code i]
	Offset                     // row i holds Min + code i; for the Ints layout alone
)

// A Vector is one column of a Batch. Its values are in the one field that its
// type's [value.Layout] names.
//
// A NULL row takes up a position like any other. Its value is arbitrary but
// safe to read: a code is inside the dictionary, a string inside its buffer.
type Vector struct {
	Encoding Encoding
	Nulls    []bool // nil when no row is NULL
	Codes    Codes

	Ints    []int64
	Floats  []float64
	Wides   []value.Int128
	Strings Strings

	// Bounded says that all Ints values which are not NULL lie in [Min, Max].
	// An Offset vector is always bounded, its NULL rows included.
	Bounded  bool
	Min, Max int64

	// DictionaryID comes from NewDictionaryID. It is the same for batches that
	// share a dictionary, so that work done for each entry is done once.
	DictionaryID uint64
}

// Codes holds one unsigned number for each row, in exactly one of its fields.
type Codes struct {
	U8  []uint8
	U16 []uint16
	U32 []uint32
}

var lastDictionaryID atomic.Uint64

// NewDictionaryID returns a number that no other dictionary has.
func NewDictionaryID() uint64 { return lastDictionaryID.Add(1) }

// Strings are slices of one buffer: string i is Data[Starts[i]:Ends[i]]. Starts
// ascend. There may be gaps, so that a reader can point into the bytes it read.
type Strings struct {
	Data         []byte
	Starts, Ends []uint32
}

// Len returns the number of strings.
func (s *Strings) Len() int { return len(s.Starts) }

// At returns string i without copying it. It is valid while Data is unchanged.
func (s *Strings) At(i int) string {
	b := s.Data[s.Starts[i]:s.Ends[i]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Append copies text to the end of the buffer as one more string.
func (s *Strings) Append(text string) {
	s.Starts = append(s.Starts, uint32(len(s.Data)))
	s.Data = append(s.Data, text...)
	s.Ends = append(s.Ends, uint32(len(s.Data)))
}

// Reset empties s and keeps its memory.
func (s *Strings) Reset() { s.Data, s.Starts, s.Ends = s.Data[:0], s.Starts[:0], s.Ends[:0] }
