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

	// Load, which only a batch with Pending columns needs, fills in one of them. It
	// may tighten the column's Summary. A cursor calls it at a column's first real
	// use, so in any order, at most once, and not at all for a batch that it skips.
	Load func(column int) error

	// A batch of no rows may announce that its summaries hold for so many rows Ahead.
	// If the cursor sets that to zero, the reader passes over those rows unread.
	Ahead int64
}

// LoadAll fills in the columns that are Pending.
func (b *Batch) LoadAll() error {
	for column := range b.Columns {
		if err := b.load(column); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) load(column int) error {
	if !b.Columns[column].Pending {
		return nil
	}
	err := b.Load(column)
	b.Columns[column].Pending = err != nil
	return err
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
	// An Offset vector is always Bounded, its NULL rows included.
	Summary

	// Pending says that only the Summary is set, until Batch.Load. The DictionaryID
	// may be set too, if it is certain that all rows will be codes of that dictionary.
	Pending bool

	Encoding Encoding
	Nulls    []bool // nil when no row is NULL
	Codes    Codes

	Ints    []int64
	Floats  []float64
	Wides   []value.Int128
	Strings Strings

	// DictionaryID comes from NewDictionaryID. It is the same for batches that
	// share a dictionary, so that work done for each entry is done once.
	DictionaryID uint64
}

// Reset empties a plain vector and keeps its memory.
func (v *Vector) Reset() {
	v.Nulls, v.Ints, v.Floats, v.Wides = v.Nulls[:0], v.Ints[:0], v.Floats[:0], v.Wides[:0]
	v.Strings.Reset()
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
