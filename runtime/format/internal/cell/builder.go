// Package cell turns the text of a column's cells into a typed vector, and
// guesses a column's type from its text.
package cell

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// Cells is the text of one column of a batch, free of quotes and escapes. Data
// has at least 16 bytes of capacity beyond the end of every cell.
type Cells struct {
	column.Strings
	Nulls   []bool
	AnyNull bool
}

// Reset makes room for n cells of data, none of them NULL.
func (c *Cells) Reset(data []byte, n int) {
	c.Data, c.Starts, c.Ends, c.Nulls = data, resize(c.Starts, n), resize(c.Ends, n), resize(c.Nulls, n)
	clear(c.Nulls)
	c.AnyNull = false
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
	ints   []int64
	floats []float64
	wides  []value.Int128
	scales []uint8  // see plainNumbers
	rest   []uint32 // the rows left by the tight loop
}

// Build sets v to the cells as p reads them. It returns the first row that p
// refuses, or -1.
func (b *Builder) Build(p *Parser, v *column.Vector) int {
	*v = column.Vector{}
	if b.AnyNull {
		v.Nulls = b.Nulls
	}
	switch p.Type.Layout() {
	case value.Ints:
		return b.buildInts(p, v)
	case value.Floats:
		b.plainFloats(p)
		v.Floats = b.floats
		return parseRest(b, b.floats, p.parseFloat)
	case value.Wides:
		b.plainWides(p)
		v.Wides = b.wides
		return parseRest(b, b.wides, p.parseWide)
	}
	v.Strings = b.Strings
	return -1
}

func (b *Builder) buildInts(p *Parser, v *column.Vector) int {
	b.ints = resize(b.ints, b.Len())
	switch kind := p.Type.Kind; {
	case p.Type.IsNumeric():
		b.plainScaled(p)
	case kind == value.Date && p.layouts == nil:
		b.plainDates()
	case kind == value.Timestamp && p.layouts == nil:
		b.plainTimestamps()
	default:
		b.leaveAll()
	}
	if bad := parseRest(b, b.ints, p.parseInt); bad >= 0 {
		return bad
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, n := range b.ints {
		low, high = min(low, n), max(high, n)
	}
	v.Ints, v.Bounded, v.Min, v.Max = b.ints, true, low, high
	return -1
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
		var v T
		if !b.Nulls[i] {
			var err error
			if v, err = parse(b.At(int(i))); err != nil {
				return int(i)
			}
		}
		out[i] = v
	}
	return -1
}
