package column

import (
	"cmp"
	"encoding/binary"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/key"
)

// A TextTest is a predicate on one string. All but Test is optional, and makes it quicker.
type TextTest struct {
	// Test must not fail. It may be called for strings of rows that are not selected.
	Test func(string) bool

	// For a string that lacks any of the Needles, none of them empty, Test returns Without.
	Needles []string
	Without bool

	// Prefix says that Test looks at no more than so many leading characters.
	Prefix int
}

// Match adds a sieve that keeps the rows in which a column of strings passes the test.
func (c *Cursor) Match(column int, t TextTest) { c.MatchWithin(column, AnyText(), t) }

// MatchWithin is Match for a test that no string outside the set passes.
//
//go:noinline
func (c *Cursor) MatchWithin(column int, set Set[string], t TextTest) {
	c.add(sieve{test: &textTest{TextTest: t, column: column, set: rangesOf(set)}})
	c.NotNull(column)
}

// TextRange is Match for a test that the strings of the set pass, and no others.
//
//go:noinline
func (c *Cursor) TextRange(column int, set Set[string], t TextTest) {
	c.add(sieve{test: &textTest{TextTest: t, column: column, set: rangesOf(set), exact: true}})
	c.NotNull(column)
}

type textTest struct {
	TextTest
	column  int
	set     ranges[string]
	exact   bool
	entries entries
}

func (t *textTest) judge(b *Batch) (byBounds verdict) {
	v := &b.Columns[t.column]
	if v.Bounded {
		if byBounds = t.set.judge(v.Low, v.High); byBounds == every && !t.exact {
			byBounds = some
		}
	}
	return cmp.Or(byBounds, t.entries.judge(v))
}

func (t *textTest) plan(c *Cursor) plan {
	v := c.vector(t.column)
	s := &v.Strings
	switch verdict := t.judge(c.batch); {
	case verdict != some:
		return plan{verdict: verdict}
	case v.Encoding == Dictionary && s.Len() <= MaxBatchRows:
		return t.entries.plan(c, v, s.Len(), func(i int) bool { return t.Test(s.At(i)) })
	case c.batch.Rows <= manyRows: // too few to repay any preparing
	case v.Encoding == Plain && len(t.Needles) > 0:
		return plan{cost: 10, narrow: func() { t.search(c, v) }}
	case 0 < t.Prefix && t.Prefix < 8:
		memo := new(prefixMemo)
		return plan{cost: 8, narrow: func() { t.testPrefixes(c, v, memo) }}
	case v.Encoding == Plain:
		if byRank, ok := t.rankPlan(c, v); ok {
			return byRank
		}
	}
	return plan{cost: 20, narrow: func() { t.testEach(c, v) }}
}

func (t *textTest) testEach(c *Cursor, v *Vector) {
	flags, s := c.Flags(), &v.Strings
	for i, at := range c.stringIndex(c.keys[:], v) {
		flags[i] = t.Test(s.At(int(at)))
	}
	c.Keep(flags)
}

// search looks for the needles in the whole window's text at once, and tests only the
// strings that have them.
func (t *textTest) search(c *Cursor, v *Vector) {
	if !c.masks(8) {
		t.testEach(c, v)
		return
	}
	trial := c.begin(8)
	var suspects [Window / 64]uint64
	copy(suspects[:], trial.mask)
	for i, needle := range t.Needles {
		if i > 0 && countOnes(suspects[:]) < fewRows {
			break
		}
		for w, word := range v.containing(c.start, c.end, needle) {
			suspects[w] &= word
		}
	}
	trial.examine(suspects[:], t.Without, func(i int) bool { return t.Test(v.Strings.At(c.start + i)) })
	c.finish(trial)
}

// containing returns the mask of the plain strings from start to end that have the needle.
func (v *Vector) containing(start, end int, needle string) (mask [Window / 64]uint64) {
	for v.Nulls != nil && end > start && v.Nulls[end-1] {
		end-- // the last string must be the one that ends last
	}
	if s := &v.Strings; end > start {
		kernel.MarkContaining(mask[:], s.Data[:s.Ends[end-1]], s.Starts[start:end], s.Ends[start:end], needle)
	}
	return mask
}

// A prefixMemo holds the results for some recent prefixes of up to 7 ASCII characters.
// The top byte of an entry has a bit for being in use, and one for the result.
type prefixMemo [512]uint64

func (t *textTest) testPrefixes(c *Cursor, v *Vector, memo *prefixMemo) {
	const inUse, passes, notASCII = 1 << 62, 1 << 63, 0x8080808080808080
	flags, s, size := c.Flags(), v.Strings, uint32(t.Prefix)
	wanted := uint64(1)<<(8*size) - 1
	for i, at := range c.stringIndex(c.keys[:], v) {
		start, prefix := s.Starts[at], uint64(notASCII)
		if s.Ends[at]-start >= size && int(start)+8 <= len(s.Data) {
			prefix = binary.LittleEndian.Uint64(s.Data[start:])&wanted | inUse
		}
		entry := &memo[key.Mix(0, int64(prefix))>>55]
		if *entry&^passes != prefix {
			if flags[i] = t.Test(s.At(int(at))); prefix&notASCII == 0 {
				*entry = prefix | uint64(key.Bool(flags[i]))<<63
			}
			continue
		}
		flags[i] = *entry&passes != 0
	}
	c.Keep(flags)
}
