package column

import (
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// entries remember which entries of a dictionary pass a test, for all its batches.
type entries struct {
	dictionary uint64
	verdict    verdict
	bitmap     []uint64
	first, end int // those that pass lie between these
	count      int
}

// judge returns the verdict on a column's dictionary, if it is the one last tested.
func (e *entries) judge(v *Vector) verdict {
	if e.dictionary != 0 && e.dictionary == v.DictionaryID && (v.Pending || v.Encoding == Dictionary) {
		return e.verdict
	}
	return some
}

// plan tests the n entries of a column's dictionary, and then only its codes.
func (e *entries) plan(c *Cursor, v *Vector, n int, passes func(entry int) bool) plan {
	if e.dictionary == 0 || e.dictionary != v.DictionaryID {
		e.test(n, passes)
		e.dictionary = v.DictionaryID
	}
	if e.verdict != some {
		return plan{verdict: e.verdict}
	}
	if e.count == e.end-e.first { // as for a range of a sorted dictionary
		return codeRangesPlan(c, v.Codes, anyInt.AtLeast(int64(e.first)).Below(int64(e.end)).between(0, int64(n-1)), 0)
	}
	return codesPlan(c, v.Codes, e.bitmap)
}

func (e *entries) test(n int, passes func(entry int) bool) {
	*e = entries{bitmap: append(e.bitmap[:0], make([]uint64, n/64+1)...), first: n}
	for i := range n {
		if passes(i) {
			e.bitmap[i/64] |= 1 << (i % 64)
			e.first, e.end, e.count = min(e.first, i), i+1, e.count+1
		}
	}
	e.verdict = verdictOf(e.count > 0, e.count < n)
}

// codesPlan keeps the rows whose code has its bit set in the bitmap.
func codesPlan(c *Cursor, codes Codes, bitmap []uint64) plan {
	if codes.U8 == nil {
		return offsetCodesPlan(c, codes, 0, bitmap)
	}
	var table [256]bool
	for w, word := range bitmap[:min(len(bitmap), len(table)/64)] {
		for ; word != 0; word &= word - 1 {
			table[w*64+bits.TrailingZeros64(word)] = true
		}
	}
	return tablePlan(c, codes.U8, &table)
}

func tablePlan(c *Cursor, codes []uint8, table *[256]bool) plan {
	bytes, perLine := laneSize[uint8]()
	return plan{cost: bytes / 8, narrow: func() {
		t := c.begin(perLine)
		kernel.MaskLookup(t.mask, tried(&c.selection, t, codes, &c.keys), table)
		c.finish(t)
	}}
}

// offsetCodesPlan is bitsPlan for codes of two or four bytes.
func offsetCodesPlan(c *Cursor, codes Codes, offset int64, bitmap []uint64) plan {
	if codes.U16 != nil {
		return bitsPlan(c, codes.U16, offset, bitmap)
	}
	return bitsPlan(c, codes.U32, offset, bitmap)
}

// bitsPlan keeps the rows for which bit offset+lane of the bitmap is set.
func bitsPlan[T kernel.Lane](c *Cursor, lanes []T, offset int64, bitmap []uint64) plan {
	bytes, _ := laneSize[T]()
	cost, oneIn := bytes/8+1, 2
	if sample := lanes[:min(len(lanes), 64)]; min(uint64(len(bitmap))*64-1, uint64(slices.Max(sample)-slices.Min(sample))) < kernel.NearBits() {
		cost, oneIn = bytes/8+0.25, 6 // the kernel finds close lanes in its registers
	}
	return plan{cost: cost, narrow: func() {
		t := c.begin(oneIn)
		kernel.MaskBits(t.mask, tried(&c.selection, t, lanes, &c.keys), offset, bitmap, &c.scratch)
		c.finish(t)
	}}
}
