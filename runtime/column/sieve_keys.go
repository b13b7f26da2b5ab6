package column

import (
	"cmp"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/kernel"
)

// InSet adds a sieve that drops the rows in which a column of the Ints layout is NULL,
// and most of those in which it is not in the set. The join that the set came from
// does the rest. A nil set holds every integer.
func (c *Cursor) InSet(column int, set *hash.KeySet) {
	switch {
	case set == nil:
	case set.Complete():
		c.Range(column, Any().AtLeast(set.Min).AtMost(set.Max))
	default:
		c.add(sieve{test: &keyTest{column: column, set: set}, optional: true})
	}
	c.NotNull(column)
}

type keyTest struct {
	column  int
	set     *hash.KeySet
	entries entries
	near    []uint64
}

func (t *keyTest) judge(b *Batch) verdict {
	v := &b.Columns[t.column]
	lo, hi := v.bounds()
	return cmp.Or(verdictOf(t.set.MayHoldAny(lo, hi), !t.set.HoldsAll(lo, hi)), v.judgeValues(t.set.MayHold), t.entries.judge(v))
}

func (t *keyTest) plan(c *Cursor) plan {
	v := c.vector(t.column)
	switch verdict := t.judge(c.batch); {
	case verdict != some:
		return plan{verdict: verdict}
	case v.Encoding == Dictionary:
		return t.entries.plan(c, v, len(v.Ints), func(i int) bool { return t.set.MayHold(v.Ints[i]) })
	case v.Encoding == Offset && v.Codes.U8 != nil:
		var table [256]bool
		for code := range table {
			table[code] = t.set.MayHold(v.Min + int64(code))
		}
		return tablePlan(c, v.Codes.U8, &table)
	}
	switch bitmap, first := t.bitmap(v, c.batch.Rows); {
	case bitmap == nil:
		return plan{cost: 3, narrow: func() {
			keys, trial := unsigned(c.words(c.keys[:], v, v.Ints)), c.beginSelected()
			kernel.MaskBloom(trial.mask, keys, t.set.Filter(), &c.scratch)
			c.finish(trial)
		}}
	case v.Encoding == Plain:
		return bitsPlan(c, unsigned(v.Ints), -first, bitmap)
	default:
		return offsetCodesPlan(c, v.Codes, v.Min-first, bitmap)
	}
}

// bitmap returns the set's bitmap and the key of its first bit. For a set that has none,
// it makes one of the keys within the column's bounds, if that costs little for each row.
func (t *keyTest) bitmap(v *Vector, rows int) (bitmap []uint64, first int64) {
	if t.set.Exact() {
		return t.set.Bitmap(), t.set.Min
	}
	lo, hi := v.bounds()
	keys, ok := t.set.Near(lo, hi)
	span := uint64(hi - lo)
	if !ok || len(keys) > rows/4 || span/32 > uint64(rows) {
		return nil, 0
	}
	t.near = append(t.near[:0], make([]uint64, (span+1)/64+1)...)
	for _, k := range keys {
		if d := uint64(k - lo); d <= span {
			t.near[d/64] |= 1 << (d % 64)
		}
	}
	return t.near, lo
}
