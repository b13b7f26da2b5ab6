package column

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/key"
)

// A filter is a way to give a cursor a sieve, and the same as a test of one row.
type filter struct {
	add    func(*Cursor)
	passes func(row) bool
}

var number = rapid.Int64Range(0, numbers-1)

func (m *model) drawFilter(t *rapid.T) filter {
	ints := rapid.Map(number, func(n int64) int64 { return m.base + n })
	switch rapid.IntRange(0, 8).Draw(t, "kind") {
	case 0:
		set, holds := drawSet(t, ints, 2)
		return filter{func(c *Cursor) { c.Range(intColumn, set) }, present(intColumn, func(n int64) bool { return holds(m.base + n) })}
	case 1:
		rank := func(n int64) int64 { return key.Float(floatOf(n)) }
		set, holds := drawSet(t, rapid.Map(number, rank), 2)
		return filter{func(c *Cursor) { c.FloatRange(floatColumn, set) }, present(floatColumn, func(n int64) bool { return holds(rank(n)) })}
	case 2:
		keys := append(rapid.SliceOf(ints).Draw(t, "keys"), m.base^1<<62)
		keys = keys[:len(keys)-rapid.IntRange(0, 1).Draw(t, "dense")]
		joins := func(n int64) bool { return slices.Contains(keys, n) }
		return filter{func(c *Cursor) { // a set may leave rows for the join to drop
			c.InSet(intColumn, hash.NewKeySet(keys))
			c.Where(func() { keepEach(c, c.Ints(intColumn), joins) })
		}, present(intColumn, func(n int64) bool { return joins(m.base + n) })}
	case 3:
		order := Order(rapid.IntRange(1, 6).Draw(t, "order"))
		return filter{func(c *Cursor) { c.Compare(intColumn, order, otherIntColumn) }, func(r row) bool {
			return r[intColumn] != null && r[otherIntColumn] != null && order>>(1+cmp.Compare(r[intColumn], r[otherIntColumn]))&1 != 0
		}}
	case 4:
		column := rapid.IntRange(0, columns-1).Draw(t, "column")
		if rapid.Bool().Draw(t, "null") {
			return filter{func(c *Cursor) { c.IsNull(column) }, func(r row) bool { return r[column] == null }}
		}
		return filter{func(c *Cursor) { c.InSet(column, nil) }, func(r row) bool { return r[column] != null }}
	case 5: // few rows of the first windows, so that one comes that does not fit with them
		every := rapid.Int64Range(2, 40).Draw(t, "every")
		passes := func(id int64) bool { return id%every == 0 || id/Window == 3 }
		return filter{func(c *Cursor) { c.Where(func() { keepEach(c, c.Ints(idColumn), passes) }) }, func(r row) bool { return passes(r[idColumn]) }}
	}
	return drawTextFilter(t)
}

func drawTextFilter(t *rapid.T) filter {
	texts := rapid.Map(number, textOf)
	a, b := texts.Draw(t, "a")+"1", rapid.SampledFrom([]string{"2", "01"}).Draw(t, "b")
	var test TextTest
	add := func(c *Cursor) { c.Match(textColumn, test) }
	switch rapid.IntRange(0, 3).Draw(t, "text") {
	case 0:
		set, holds := drawSet(t, texts, 2)
		test.Test, add = holds, func(c *Cursor) { c.TextRange(textColumn, set, test) }
	case 1:
		test = TextTest{Needles: []string{b, a}, Without: rapid.Bool().Draw(t, "negated")}
		test.Test = func(s string) bool { return (strings.Contains(s, a) && strings.HasSuffix(s, b)) != test.Without }
	case 2:
		test.Prefix = rapid.IntRange(1, 8).Draw(t, "prefix")
		test.Test = func(s string) bool { return key.HashString(fn.Left(s, int64(test.Prefix)))%2 == 0 }
	default:
		test.Test = func(s string) bool { return strings.HasPrefix(s, a[:1]) && strings.HasSuffix(s, b) }
		add = func(c *Cursor) { c.MatchWithin(textColumn, Prefixed(a[:1]), test) }
	}
	return filter{add, present(textColumn, func(n int64) bool { return test.Test(textOf(n)) })}
}

func present(column int, passes func(int64) bool) func(row) bool {
	return func(r row) bool { return r[column] != null && passes(r[column]) }
}

func TestSievesAndFetchesAgreeWithRows(t *testing.T) { rapid.Check(t, checkScan) }

func checkScan(t *rapid.T) {
	m := drawModel(t)
	want, c := slices.Clone(m.rows), cursorOver(m.batches...)
	defer c.Close()
	for _, f := range rapid.SliceOfN(rapid.Custom(m.drawFilter), 0, 3).Draw(t, "filters") {
		f.add(c)
		want = slices.DeleteFunc(want, func(r row) bool { return !f.passes(r) })
	}
	c.Then(func() {
		for _, id := range c.Ints(idColumn) {
			if _, passed := slices.BinarySearchFunc(want, id, func(r row, id int64) int { return cmp.Compare(r[idColumn], id) }); !passed {
				t.Fatalf("the last sieve saw %v", m.rows[id])
			}
		}
	})
	var got []row
	for c.Next() {
		rows, right := m.fetch(c)
		require.True(t, right && 0 < len(rows) && len(rows) <= Window)
		got = append(got, rows...)
	}
	require.True(t, slices.Equal(want, got), "%d rows for %d", len(got), len(want))
}

func TestSummariesSkipBatchesUnloaded(t *testing.T) {
	tens := Summary{Bounded: true, Min: 10, Max: 20, Low: "b", High: "d", NoNulls: true, Values: []int64{10, 15, 20}}
	for name, add := range map[string]func(*Cursor){
		"ranges":  func(c *Cursor) { c.Range(1, Any().Except(Any().Above(5).Below(30))) },
		"values":  func(c *Cursor) { c.Range(1, Any().Equal(11, 16)) },
		"floats":  func(c *Cursor) { c.FloatRange(1, Any().Above(20)) },
		"keys":    func(c *Cursor) { c.InSet(1, hash.NewKeySet([]int64{9, 21})) },
		"text":    func(c *Cursor) { c.TextRange(1, AnyText().Equal("a", "da"), TextTest{}) },
		"like":    func(c *Cursor) { c.MatchWithin(1, Like("e%s", ""), TextTest{}) },
		"null":    func(c *Cursor) { c.IsNull(1) },
		"present": func(c *Cursor) { c.NotNull(2) },
		"compare": func(c *Cursor) { c.Compare(1, Greater|Equal, 3) },
	} {
		c := cursorOver(&Batch{Rows: 7, Load: func(int) error { return errors.New(name) }, Columns: []Vector{
			{Pending: true}, {Pending: true, Summary: tens}, {Pending: true, Summary: Summary{AllNull: true}},
			{Pending: true, Summary: Summary{Bounded: true, Min: 21, Max: 99}},
		}})
		c.Fail = func(err error) { t.Fatal(err) }
		c.Range(0, Any().Below(0))
		add(c)
		assert.False(t, c.Next(), name)
		assert.Equal(t, Counts{Rows: 7, RowsSkipped: 7, Blocks: 1, BlocksSkipped: 1}, c.Counts, name)
		c.Close()
	}
}

func TestADictionaryIsTestedOnce(t *testing.T) {
	v := Vector{Encoding: Dictionary, DictionaryID: NewDictionaryID(), Codes: Codes{U8: []uint8{0, 0}}}
	v.Strings.Append("a")
	c := cursorOver(&Batch{Rows: 2, Columns: []Vector{v}}, &Batch{Rows: 5, Columns: []Vector{{Pending: true, DictionaryID: v.DictionaryID}}})
	defer c.Close()
	calls := 0
	c.Match(0, TextTest{Test: func(string) bool { calls++; return false }})
	assert.False(t, c.Next())
	assert.Equal(t, 1, calls)
	assert.Equal(t, Counts{Rows: 7, RowsSkipped: 7, Blocks: 2, BlocksSkipped: 2}, c.Counts)
}

func TestAFailedLoadEndsTheScan(t *testing.T) {
	c := cursorOver(&Batch{Rows: 1, Columns: []Vector{{Pending: true}}, Load: func(int) error { return assert.AnError }})
	defer c.Close()
	c.Fail = func(err error) { panic(err) }
	require.True(t, c.Next())
	assert.PanicsWithValue(t, assert.AnError, func() { c.Ints(0) })
}

func TestTheSieveThatDropsMostGoesFirst(t *testing.T) {
	c, weakSaw := cursorOver(&Batch{Rows: MaxBatchRows}), 0
	defer c.Close()
	c.Where(func() { weakSaw += c.Len() })
	c.Where(func() { clear(c.Flags()); c.Keep(c.Flags()) })
	assert.False(t, c.Next())
	assert.Equal(t, Window, weakSaw)
}

func TestLongListsOfScatteredValues(t *testing.T) {
	for _, step := range []int64{100, 1 << 40} { // a bitmap, and a Bloom filter
		var values, list []int64
		for i := range int64(3000) {
			if values = append(values, (i-1500)*step); i%7 == 0 {
				list = append(list, values[i], values[i]+1)
			}
		}
		for in, set := range map[bool]Set[int64]{true: Any().Equal(list...), false: Any().Except(Any().Equal(list...))} {
			c := cursorOver(&Batch{Rows: len(values), Columns: []Vector{{Ints: values}}})
			var got []int64
			for c.Range(0, set); c.Next(); {
				got = append(got, c.Ints(0)...)
			}
			c.Close()
			assert.Equal(t, slices.DeleteFunc(slices.Clone(values), func(v int64) bool { return slices.Contains(list, v) != in }), got)
		}
	}
}

func TestStringsThatDifferLate(t *testing.T) {
	v := Vector{Summary: Summary{Bounded: true, Low: "https://x.org/0", High: "https://x.org/9\xff"}}
	var pages []string
	for i := range 2000 {
		pages = append(pages, fmt.Sprint("https://x.org/", i%400, "/index.html"[:i%12], []string{"", "\x00", "é"}[i%7/3]))
		v.Strings.Append(pages[i])
	}
	rapid.Check(t, func(t *rapid.T) {
		set, holds := drawSet(t, rapid.SampledFrom(append([]string{"", "https://x", "z"}, pages...)), 2)
		c := cursorOver(&Batch{Rows: len(pages), Columns: []Vector{v}})
		defer c.Close()
		got := []string{}
		for c.TextRange(0, set, TextTest{Test: holds}); c.Next(); {
			for _, at := range c.StringIndex(0) {
				got = append(got, pages[at])
			}
		}
		require.Equal(t, slices.DeleteFunc(slices.Clone(pages), func(s string) bool { return !holds(s) }), got)
	})
}
