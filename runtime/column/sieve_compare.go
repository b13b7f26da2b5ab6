package column

import (
	"math"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

// An Order is the outcomes of a comparison that pass.
type Order uint8

// The outcomes, to be combined with |.
const (
	Less Order = 1 << iota
	Equal
	Greater
)

// Compare adds a sieve that keeps the rows in which one column of the Ints layout
// stands to another in the given order.
func (c *Cursor) Compare(left int, order Order, right int) {
	var differences []ranges[int64]
	for outcome, set := range []ranges[int64]{anyInt.Below(0), anyInt.Equal(0), anyInt.Above(0)} {
		if order>>outcome&1 != 0 {
			differences = append(differences, set)
		}
	}
	c.add(sieve{test: &compareTest{left, right, order, anyInt.Within(differences...)}})
	c.NotNull(left)
	c.NotNull(right)
}

type compareTest struct {
	left, right int
	order       Order
	differences ranges[int64] // those of left - right that pass
}

// bounds returns the ends of left - right, or those of all integers if it might overflow.
func (t *compareTest) bounds(b *Batch) (lo, hi int64) {
	leftLo, leftHi := b.Columns[t.left].bounds()
	rightLo, rightHi := b.Columns[t.right].bounds()
	if min(leftLo, rightLo) <= math.MinInt64/2 || max(leftHi, rightHi) >= math.MaxInt64/2 {
		return math.MinInt64, math.MaxInt64
	}
	return leftLo - rightHi, leftHi - rightLo
}

func (t *compareTest) judge(b *Batch) verdict { return t.differences.judge(t.bounds(b)) }

func (t *compareTest) plan(c *Cursor) plan {
	a, b := c.vector(t.left), c.vector(t.right)
	lo, hi := t.bounds(c.batch)
	set, span := t.differences.between(lo, hi), uint64(hi-lo)
	switch offsets := a.Encoding == Offset && b.Encoding == Offset; {
	case len(set.edges) == 0:
		return plan{verdict: set.judge(lo, hi)}
	case offsets && a.Codes.U8 != nil && b.Codes.U8 != nil && span <= math.MaxUint8:
		return differencePlan(c, a.Codes.U8, b.Codes.U8, gapsOf[uint8](set, lo, a.Min-b.Min))
	case offsets && a.Codes.U16 != nil && b.Codes.U16 != nil && span <= math.MaxUint16:
		return differencePlan(c, a.Codes.U16, b.Codes.U16, gapsOf[uint16](set, lo, a.Min-b.Min))
	case offsets && a.Codes.U32 != nil && b.Codes.U32 != nil && span <= math.MaxUint32:
		return differencePlan(c, a.Codes.U32, b.Codes.U32, gapsOf[uint32](set, lo, a.Min-b.Min))
	case span < math.MaxUint64:
		gaps := gapsOf[uint64](set, lo, 0)
		return plan{cost: 2, narrow: func() {
			narrowByDifference(c, c.beginSelected(), unsigned(c.Ints(t.left)), unsigned(c.Ints(t.right)), gaps)
		}}
	}
	return plan{cost: 4, narrow: func() {
		flags, right := c.Flags(), c.Ints(t.right)
		for i, n := range c.Ints(t.left) {
			flags[i] = t.order>>(key.Bool(n >= right[i])+key.Bool(n > right[i]))&1 != 0
		}
		c.Keep(flags)
	}}
}

// differencePlan compares codes whose differences are few enough to be told apart in a lane.
func differencePlan[T kernel.Lane](c *Cursor, a, b []T, gaps gaps[T]) plan {
	bytes, perLine := laneSize[T]()
	return plan{cost: bytes / 4, narrow: func() {
		t := c.begin(perLine)
		narrowByDifference(c, t, tried(&c.selection, t, a, &c.keys), tried(&c.selection, t, b, &c.another), gaps)
	}}
}

func narrowByDifference[T kernel.Lane](c *Cursor, t trial, a, b []T, gaps gaps[T]) {
	differences := mem.View[T](mem.Bytes(c.keys[:]))[:len(a)]
	kernel.Subtract(differences, a, b)
	gaps.clear(t, differences)
	c.finish(t)
}
