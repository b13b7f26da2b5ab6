package column

import (
	"cmp"
	"unsafe"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/key"
)

// Range adds a sieve that keeps the rows in which a column of the Ints layout is in the set.
//
//go:noinline
func (c *Cursor) Range(column int, set Set[int64]) {
	c.add(sieve{test: &rangeTest{column: column, set: rangesOf(set)}})
	c.NotNull(column)
}

// FloatRange is Range for the Floats layout, whose values are numbered by key.Float.
//
//go:noinline
func (c *Cursor) FloatRange(column int, set Set[int64]) {
	c.add(sieve{test: &rangeTest{column: column, set: rangesOf(set), floats: true}})
	c.NotNull(column)
}

type rangeTest struct {
	column  int
	set     ranges[int64]
	floats  bool
	entries entries

	list  *hash.KeySet // what listed gives, once it has been asked
	asked bool
}

// A set with more edges than this is not tested one range at a time.
const maxEdges = 8

func (t *rangeTest) judge(b *Batch) verdict {
	v := &b.Columns[t.column]
	return cmp.Or(t.set.judge(v.bounds()), v.judgeValues(t.set.holds), t.entries.judge(v))
}

func (t *rangeTest) plan(c *Cursor) plan {
	v := c.vector(t.column)
	lo, hi := v.bounds()
	switch set := t.set.between(lo, hi); {
	case len(set.edges) == 0:
		return plan{verdict: set.judge(lo, hi)}
	case v.Encoding == Dictionary && t.floats:
		return t.entries.plan(c, v, len(v.Floats), func(i int) bool { return set.holds(key.Float(v.Floats[i])) })
	case v.Encoding == Dictionary:
		return t.entries.plan(c, v, len(v.Ints), func(i int) bool { return set.holds(v.Ints[i]) })
	case len(set.edges) > maxEdges && v.Encoding == Offset && hi-lo < MaxBatchRows:
		return codesPlan(c, v.Codes, bitmapOf(set, lo, hi))
	case len(set.edges) > maxEdges || t.floats:
		return t.planFetched(c, set, lo, func() []int64 { return t.fetch(c, v) })
	case v.Encoding == Plain:
		return rangesPlan(c, unsigned(v.Ints), set, lo, 0)
	default:
		return codeRangesPlan(c, v.Codes, set, lo)
	}
}

// planFetched tests the integers that fetch gives for the selected rows. They are from lo
// up, where the set agrees with the test's own and has edges.
func (t *rangeTest) planFetched(c *Cursor, set ranges[int64], lo int64, fetch func() []int64) plan {
	if len(set.edges) <= maxEdges {
		gaps := gapsOf[uint64](set, lo, 0)
		return plan{cost: 1, narrow: func() {
			values, trial := unsigned(fetch()), c.beginSelected()
			gaps.clear(trial, values)
			c.finish(trial)
		}}
	}
	if !t.asked {
		t.list, t.asked = listed(t.set), true
	}
	if t.list != nil {
		return plan{cost: 4, narrow: func() { t.narrowByList(c, fetch()) }}
	}
	return plan{cost: 20, narrow: func() { keepEach(c, fetch(), set.holds) }}
}

// fetch returns the selected rows as the integers that the set is of.
func (t *rangeTest) fetch(c *Cursor, v *Vector) []int64 {
	if !t.floats {
		return c.words(c.keys[:], v, v.Ints)
	}
	kernel.FloatKeys(c.keys[:], c.Floats(t.column))
	return c.keys[:c.count]
}

func keepEach[T any](c *Cursor, values []T, passes func(T) bool) {
	flags := c.Flags()
	for i, v := range values {
		flags[i] = passes(v)
	}
	c.Keep(flags)
}

// bitmapOf returns a bit for each integer from lo to hi, given a set with no edge beyond.
func bitmapOf(set ranges[int64], lo, hi int64) []uint64 {
	bitmap, word := make([]uint64, (hi-lo)/64+1), uint64(0)
	for _, edge := range set.edges {
		bitmap[(edge-lo)/64] ^= ^uint64(0) << ((edge - lo) % 64)
	}
	if set.startsIn {
		word = ^word
	}
	for w := range bitmap { // each word starts as the one before it ends
		bitmap[w] ^= word
		word = uint64(int64(bitmap[w]) >> 63)
	}
	return bitmap
}

// A gap is a range of lanes that fail, given as the rest, which may wrap around.
type gap[T kernel.Lane] struct{ restFrom, restSpan T }

type gaps[T kernel.Lane] []gap[T]

// gapsOf returns the gaps of a set, for values from lo up that are stored less base.
func gapsOf[T kernel.Lane](set ranges[int64], lo, base int64) (found gaps[T]) {
	if len(set.edges)%2 == 1 { // the two ends meet on wrapping, and must agree
		set = ranges[int64]{!set.startsIn, append(append(make([]int64, 0, maxEdges+2), lo), set.edges...)}
	}
	for i, from := range set.edges {
		if to := set.edges[(i+1)%len(set.edges)]; set.startsIn == (i%2 == 0) {
			found = append(found, gap[T]{T(to - base), T(from - 1 - to)})
		}
	}
	return found
}

func (gs gaps[T]) clear(t trial, lanes []T) {
	for _, g := range gs {
		kernel.MaskRange(t.mask, lanes, g.restFrom, g.restSpan)
	}
}

// laneSize returns the bytes in a lane, and the lanes in a cache line. A simple test is
// as quick for a whole line as for one lane of it.
func laneSize[T kernel.Lane]() (bytes float64, perLine int) {
	size := int(unsafe.Sizeof(T(0)))
	return float64(size), 64 / size
}

// rangesPlan tests lanes, which are values from lo up less base, against a set that has
// edges, all of them among those values.
func rangesPlan[T kernel.Lane](c *Cursor, lanes []T, set ranges[int64], lo, base int64) plan {
	gaps := gapsOf[T](set, lo, base)
	bytes, perLine := laneSize[T]()
	return plan{cost: bytes / 8, narrow: func() {
		t := c.begin(perLine)
		gaps.clear(t, tried(&c.selection, t, lanes, &c.keys))
		c.finish(t)
	}}
}

// codeRangesPlan is rangesPlan for codes that count from lo.
func codeRangesPlan(c *Cursor, codes Codes, set ranges[int64], lo int64) plan {
	switch {
	case codes.U8 != nil:
		return rangesPlan(c, codes.U8, set, lo, lo)
	case codes.U16 != nil:
		return rangesPlan(c, codes.U16, set, lo, lo)
	}
	return rangesPlan(c, codes.U32, set, lo, lo)
}
