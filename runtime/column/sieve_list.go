package column

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/key"
)

// listed returns the integers of a set that has few beside its edges, as that of an IN
// list does. Of a set that lacks few, it returns those. Otherwise it returns nil.
func listed(set ranges[int64]) *hash.KeySet {
	if len(set.edges)%2 == 1 {
		return nil
	}
	var values []int64
	for i := 0; i < len(set.edges); i += 2 {
		for v := set.edges[i]; v < set.edges[i+1]; v++ {
			if values = append(values, v); len(values) > 16*len(set.edges)+Window {
				return nil
			}
		}
	}
	return hash.NewKeySet(values)
}

// narrowByList searches the set's edges only for the values that its list may hold.
func (t *rangeTest) narrowByList(c *Cursor, values []int64) {
	trial := c.beginSelected()
	var room [Window / 64]uint64
	suspects := append(room[:0], trial.mask...)
	if t.list.Exact() {
		kernel.MaskBits(suspects, unsigned(values), -t.list.Min, t.list.Bitmap(), &c.scratch)
		for w, word := range suspects {
			trial.mask[w] = word ^ trial.mask[w]&-uint64(key.Bool(t.set.startsIn))
		}
	} else {
		kernel.MaskBloom(suspects, unsigned(values), t.list.Filter(), &c.scratch)
		trial.examine(suspects, t.set.startsIn, func(i int) bool { return t.set.holds(values[i]) })
	}
	c.finish(trial)
}

// examine tests the suspects one by one. All other rows of the trial pass, or all fail.
func (t trial) examine(suspects []uint64, othersPass bool, passes func(i int) bool) {
	for w := range t.mask {
		if !othersPass {
			t.mask[w] = suspects[w]
		}
		for word := suspects[w]; word != 0; word &= word - 1 {
			i := bits.TrailingZeros64(word)
			t.mask[w] &^= uint64(key.Bool(!passes(w*64+i))) << i
		}
	}
}
