// Package cell turns the text of a column's cells into a typed vector, and
// guesses a column's type from its text.
package cell

import (
	"encoding/binary"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/value"
)

// Cells is the text of one column of a batch, free of quotes and escapes. Data
// has at least 16 bytes of capacity beyond the end of every cell.
type Cells struct {
	column.Strings
	Nulls   []bool
	AnyNull bool
	JSON    bool // each is a whole JSON value, and not a string's content
}

// Reset makes room for n cells of data, none of them NULL.
func (c *Cells) Reset(data []byte, n int) {
	c.Data, c.Starts, c.Ends, c.Nulls = data, resize(c.Starts, n), resize(c.Ends, n), resize(c.Nulls, n)
	clear(c.Nulls)
	c.AnyNull, c.JSON = false, false
}

// SetNull makes cell i NULL, and places it at an offset in Data.
func (c *Cells) SetNull(i int, at uint32) {
	c.Starts[i], c.Ends[i], c.Nulls[i], c.AnyNull = at, at, true, true
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// A Builder converts its Cells, and keeps its memory from batch to batch.
//
// Each type has a tight loop for its plainest spelling. The rows that the loop
// cannot read are left to the parsers of package value, which define the meaning.
type Builder struct {
	Cells

	// A Tolerant builder goes on past the rows that it refuses, and lists them all.
	Tolerant bool
	Refused  []int

	strings column.Strings
	ints    []int64
	floats  []float64
	wides   []value.Int128
	scales  []int64  // see plainNumbers
	present []uint32 // the rows that are not NULL
	rest    []uint32 // the rows left by the tight loop
}

// Build sets v to the cells as p reads them. It returns the first row that p
// refuses, or -1.
func (b *Builder) Build(p *Parser, v *column.Vector) int {
	b.Refused = b.Refused[:0]
	if bad := b.build(p, v); len(b.Refused) == 0 {
		return bad
	}
	return b.Refused[0]
}

// refuse reports whether building ends at a bad row.
func (b *Builder) refuse(row int) bool {
	if b.Tolerant {
		b.Refused = append(b.Refused, row)
	}
	return !b.Tolerant
}

func (b *Builder) build(p *Parser, v *column.Vector) int {
	*v = column.Vector{}
	if b.AnyNull {
		v.Nulls = b.Nulls
	}
	switch {
	case p.Type.Kind == value.Varchar && !b.JSON:
		v.Strings = b.Strings
		return -1
	case p.Type.Layout() == value.Strings:
		return b.buildStrings(p, v)
	case b.AnyNull:
		return b.buildSparse(p, v)
	}
	return b.buildFixed(p, v)
}

// buildFixed converts cells of which none is NULL to a layout other than Strings.
func (b *Builder) buildFixed(p *Parser, v *column.Vector) int {
	switch p.Type.Layout() {
	case value.Floats:
		b.plainFloats(p)
		v.Floats = b.floats
		return parseRest(b, b.floats, p.parseFloat)
	case value.Wides:
		b.plainWides(p)
		v.Wides = b.wides
		return parseRest(b, b.wides, p.parseWide)
	}
	return b.buildInts(p, v)
}

func (b *Builder) buildInts(p *Parser, v *column.Vector) int {
	b.ints = resize(b.ints, b.Len())
	switch kind := p.Type.Kind; {
	case p.Type.IsNumeric():
		b.plainScaled(p)
	case kind == value.Boolean:
		b.plainBooleans()
	case kind == value.Date && p.layouts == nil:
		b.plainDates()
	case (kind == value.Timestamp || kind == value.TimestampTZ) && p.layouts == nil:
		b.plainTimestamps(kind == value.TimestampTZ)
	default:
		b.leaveAll()
	}
	if bad := parseRest(b, b.ints, p.parseInt); bad >= 0 {
		return bad
	}
	var low, high int64
	if len(b.ints) > 0 {
		low, high = kernel.Extremes(b.ints)
	}
	v.Ints, v.Bounded, v.Min, v.Max = b.ints, true, low, high
	return -1
}

// plainBooleans reads true and false, with no branch on which of them a row has.
func (b *Builder) plainBooleans() {
	const t, f = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24 | 4<<56, 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32 | 5<<56
	b.rest = b.rest[:0]
	for i, start := range b.Starts {
		length := uint64(min(b.Ends[i]-start, 7))
		w := binary.LittleEndian.Uint64(b.Data[start:][:8])&(1<<(8*length)-1) | length<<56
		if b.ints[i] = int64(5 - length); min(w^t, w^f) != 0 {
			b.rest = append(b.rest, uint32(i))
		}
	}
}

// leaveAll stands in for the tight loop of a type that has none.
func (b *Builder) leaveAll() {
	b.rest = resize(b.rest, b.Len())
	for i := range b.rest {
		b.rest[i] = uint32(i)
	}
}

func parseRest[T any](b *Builder, out []T, parse func(string) (T, error)) int {
	for _, i := range b.rest {
		v, err := parse(b.At(int(i)))
		if err != nil && b.refuse(int(i)) {
			return int(i)
		}
		out[i] = v
	}
	return -1
}
