package column

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// NotNull drops the rows in which a column is NULL.
func (c *Cursor) NotNull(column int) {
	if c.batch.Columns[column].AllNull {
		c.skipBatch()
	}
	nulls := c.nulls(column)
	switch {
	case nulls == nil || c.count == 0:
	case c.canMask():
		maskRange(c, mem.Bytes(nulls), 0, 0)
	default:
		flags := c.Flags()
		for i, null := range c.Nulls(column) {
			flags[i] = !null
		}
		c.Keep(flags)
	}
}

// Bounds are the integers from Min to Max.
type Bounds struct{ Min, Max int64 }

// Any returns the bounds that hold every integer.
func Any() Bounds { return Bounds{math.MinInt64, math.MaxInt64} }

// AtLeast returns b without the integers below n.
func (b Bounds) AtLeast(n int64) Bounds { return Bounds{max(b.Min, n), b.Max} }

// AtMost returns b without the integers above n.
func (b Bounds) AtMost(n int64) Bounds { return Bounds{b.Min, min(b.Max, n)} }

// Equal returns b without any integer but n.
func (b Bounds) Equal(n int64) Bounds { return b.AtLeast(n).AtMost(n) }

// Above returns b without n and the integers below it.
func (b Bounds) Above(n int64) Bounds {
	if n == math.MaxInt64 {
		return Bounds{1, 0}
	}
	return b.AtLeast(n + 1)
}

// Below returns b without n and the integers above it.
func (b Bounds) Below(n int64) Bounds {
	if n == math.MinInt64 {
		return Bounds{1, 0}
	}
	return b.AtMost(n - 1)
}

// Range keeps the rows in which a column of the Ints layout is within the bounds.
func (c *Cursor) Range(column int, b Bounds) {
	c.NotNull(column)
	v := &c.batch.Columns[column]
	has := v.bounds()
	if within := b.AtLeast(has.Min).AtMost(has.Max); within.Min <= within.Max && within != has {
		has = c.vector(column).bounds()
	}
	b = b.AtLeast(has.Min).AtMost(has.Max)
	lo, span := uint64(b.Min-v.Min), uint64(b.Max-b.Min)
	switch {
	case b.Min > b.Max:
		c.skipBatch()
	case b == has || c.count == 0:
	case !c.canMask() || v.Encoding == Dictionary:
		flags := c.Flags()
		for i, n := range c.words(c.keys[:], v, v.Ints) {
			flags[i] = uint64(n-b.Min) <= span
		}
		c.Keep(flags)
	case v.Encoding == Plain:
		maskRange(c, unsigned(v.Ints), uint64(b.Min), span)
	case v.Codes.U8 != nil:
		maskRange(c, v.Codes.U8, lo, span)
	case v.Codes.U16 != nil:
		maskRange(c, v.Codes.U16, lo, span)
	default:
		maskRange(c, v.Codes.U32, lo, span)
	}
}

func maskRange[T kernel.Lane](c *Cursor, values []T, lo, span uint64) {
	c.narrowMask(func(mask []uint64) { kernel.MaskRange(mask, values[c.start:c.end], T(lo), T(span)) })
}

// A setRecord remembers how a key set has fared in this scan.
type setRecord struct {
	set    *hash.KeySet
	column int
	rest   int // windows to pass without testing
}

// A key set that passes nearly all of a window rests for this many.
const restingWindows = 32

// InSet drops the rows in which a column of the Ints layout is NULL, and most of
// those in which it is not in the set. The join that the set came from does the rest.
// A nil set holds every integer.
func (c *Cursor) InSet(column int, set *hash.KeySet) {
	if set == nil {
		c.NotNull(column)
		return
	}
	has := c.batch.Columns[column].bounds()
	if set.Complete() || has.Max < set.Min || set.Max < has.Min {
		c.Range(column, Bounds{set.Min, set.Max})
		return
	}
	c.NotNull(column)
	if c.count == 0 {
		return
	}
	i := slices.IndexFunc(c.sets, func(r setRecord) bool { return r.set == set && r.column == column })
	if i < 0 {
		i, c.sets = len(c.sets), append(c.sets, setRecord{set: set, column: column})
	}
	if c.sets[i].rest > 0 {
		c.sets[i].rest--
		return
	}
	v, flags := c.vector(column), c.Flags()
	set.Test(c.words(c.keys[:], v, v.Ints), flags)
	c.Keep(flags)
	if len(flags) >= Window/8 && c.count > len(flags)*15/16 {
		c.sets[i].rest = restingWindows
	}
}
