package column

import (
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// buffers hold the fetched values of one column.
type buffers struct {
	words []int64
	wides []value.Int128
	nulls []bool
}

func window[T any](buffer *[]T) []T {
	if *buffer == nil {
		*buffer = make([]T, Window)
	}
	return *buffer
}

// noNulls is never written.
var noNulls [Window]bool

// Nulls fetches whether each selected row of a column is NULL.
func (c *Cursor) Nulls(column int) []bool {
	nulls := c.nulls(column)
	if nulls == nil {
		return noNulls[:c.count]
	}
	if nulls = nulls[c.start:c.end]; c.all() {
		return nulls
	}
	return mem.View[bool](kernel.Pick(mem.Bytes(window(&c.buffers[column].nulls)), mem.Bytes(nulls), c.rows()))
}

// nulls returns a column's Nulls, and loads it only if it may have some.
func (c *Cursor) nulls(column int) []bool {
	if v := &c.batch.Columns[column]; v.Pending && v.NoNulls {
		return nil
	}
	return c.vector(column).Nulls
}

// Ints fetches a column of the Ints layout.
func (c *Cursor) Ints(column int) []int64 {
	v := c.vector(column)
	return c.words(window(&c.buffers[column].words), v, v.Ints)
}

// Floats fetches a column of the Floats layout.
func (c *Cursor) Floats(column int) []float64 {
	v := c.vector(column)
	words := c.words(window(&c.buffers[column].words), v, mem.View[int64](mem.Bytes(v.Floats)))
	return mem.View[float64](mem.Bytes(words))
}

// Wides fetches a column of the Wides layout.
func (c *Cursor) Wides(column int) []value.Int128 {
	v, out := c.vector(column), window(&c.buffers[column].wides)
	if v.Encoding == Plain {
		return pick(c, out, v.Wides)
	}
	return lookUp(out, v.Wides, c.codes(c.keys[:], v, 0))
}

// Strings returns the strings of a column, for StringIndex to point into.
func (c *Cursor) Strings(column int) *Strings { return &c.vector(column).Strings }

// DictionaryID returns that of a column's dictionary, or 0 if it has none.
func (c *Cursor) DictionaryID(column int) uint64 {
	if v := c.vector(column); v.Encoding == Dictionary {
		return v.DictionaryID
	}
	return 0
}

// StringIndex fetches a column of strings without touching their bytes, as the place
// of each among its Strings.
func (c *Cursor) StringIndex(column int) []int64 {
	return c.stringIndex(window(&c.buffers[column].words), c.vector(column))
}

func (c *Cursor) stringIndex(out []int64, v *Vector) []int64 {
	if v.Encoding == Dictionary {
		return c.codes(out, v, 0)
	}
	kernel.Widen(out, c.rows(), int64(c.start))
	return out[:c.count]
}

// words fetches a column whose values are one word each.
func (c *Cursor) words(out []int64, v *Vector, values []int64) []int64 {
	switch {
	case v.Encoding == Offset:
		return c.codes(out, v, v.Min)
	case v.Encoding == Dictionary:
		return lookUp(out, values, c.codes(out, v, 0))
	case c.all():
		return values[c.start:c.end]
	}
	return widen(c, out, unsigned(values), 0)
}

func unsigned(values []int64) []uint64 { return mem.View[uint64](mem.Bytes(values)) }

// codes fetches base plus the code of each selected row.
func (c *Cursor) codes(out []int64, v *Vector, base int64) []int64 {
	switch {
	case v.Codes.U8 != nil:
		return widen(c, out, v.Codes.U8, base)
	case v.Codes.U16 != nil:
		return widen(c, out, v.Codes.U16, base)
	}
	return widen(c, out, v.Codes.U32, base)
}

func widen[T kernel.Lane](c *Cursor, out []int64, values []T, base int64) []int64 {
	switch values = values[c.start:c.end]; {
	case c.all():
		kernel.Widen(out, values, base)
	case c.hasMask:
		kernel.Gather(out, values, base, c.rows(), c.mask[:])
	default:
		kernel.Gather(out, values, base, c.rows(), nil)
	}
	return out[:c.count]
}

func pick[T any](c *Cursor, out, values []T) []T {
	if values = values[c.start:c.end]; c.all() {
		return values
	}
	return lookUp(out, values, c.rows())
}

func lookUp[T any, I uint16 | int64](out, values []T, index []I) []T {
	out = out[:len(index)]
	for i, at := range index {
		out[i] = values[at]
	}
	return out
}
