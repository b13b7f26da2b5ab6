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
}

func (t *keyTest) judge(b *Batch) verdict {
	v := &b.Columns[t.column]
	lo, hi := v.bounds()
	return cmp.Or(verdictOf(t.set.MayHoldAny(lo, hi), !t.set.HoldsAll(lo, hi)), v.judgeValues(t.set.MayHold), t.entries.judge(v))
}

func (t *keyTest) plan(c *Cursor) plan {
	v, bitmap := c.vector(t.column), t.set.Bitmap()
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
	case bitmap == nil:
		return plan{cost: 3, narrow: func() {
			keys, trial := unsigned(c.words(c.keys[:], v, v.Ints)), c.beginSelected()
			kernel.MaskBloom(trial.mask, keys, t.set.Filter(), &c.scratch)
			c.finish(trial)
		}}
	case v.Encoding == Plain:
		return bitsPlan(c, unsigned(v.Ints), -t.set.Min, bitmap)
	}
	return offsetCodesPlan(c, v.Codes, v.Min-t.set.Min, bitmap)
}
