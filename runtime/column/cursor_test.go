package column

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/value"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// The columns of the test's batches. Each after the first is made from a number.
const (
	idColumn = iota
	intColumn
	floatColumn
	wideColumn
	textColumn
	columns
)

// A row holds the number behind each column, or null.
type row [columns]int64

const null = -1

// A model is a table both as rows and as batches in many encodings.
type model struct {
	base    int64 // added to the numbers of intColumn
	rows    []row
	batches []*Batch
}

func textOf(n int64) string { return strings.TrimLeft(strconv.FormatInt(n, 3), "0") }

func drawModel(t *rapid.T) *model {
	m := &model{base: rapid.SampledFrom([]int64{0, -20, math.MinInt64, math.MaxInt64 - 299}).Draw(t, "base")}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for _, n := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 63, 200, Window, 2*Window + 70}), 1, 3).Draw(t, "batches") {
		rows, batch := make([]row, n), &Batch{Rows: n, Columns: make([]Vector, columns)}
		for i := range rows {
			rows[i][idColumn] = int64(len(m.rows) + i)
			batch.Columns[idColumn].Ints = append(batch.Columns[idColumn].Ints, rows[i][idColumn])
		}
		for column := intColumn; column < columns; column++ {
			batch.Columns[column] = m.randomVector(random, rows, column)
		}
		m.rows, m.batches = append(m.rows, rows...), append(m.batches, batch)
	}
	return m
}

// randomVector fills a column of the rows, and returns it in some encoding.
func (m *model) randomVector(random *rand.Rand, rows []row, column int) Vector {
	v := Vector{Encoding: Encoding(random.IntN(2)), DictionaryID: NewDictionaryID()}
	distinct := []int64{1, 4, 40, 300}[random.IntN(4)]
	if column == intColumn {
		v.Encoding = Encoding(random.IntN(3))
		v.Bounded, v.Min, v.Max = v.Encoding == Offset || random.IntN(2) == 0, m.base, m.base+distinct-1
	}
	if random.IntN(2) == 0 {
		v.Nulls = make([]bool, len(rows))
	}
	appendValue := func(n int64) {
		v.Ints, v.Floats, v.Wides = append(v.Ints, m.base+n), append(v.Floats, float64(n)), append(v.Wides, value.Int128{Hi: n})
		v.Strings.Data = append(v.Strings.Data, "12"[:random.IntN(3)]...) // a gap
		v.Strings.Append(textOf(n))
	}
	for n := int64(0); v.Encoding == Dictionary && n < distinct; n++ {
		appendValue(n)
	}
	width := random.IntN(3)
	for i := range rows {
		n := random.Int64N(distinct)
		switch {
		case v.Encoding == Plain:
			appendValue(n)
		case width == 0 && distinct <= 256:
			v.Codes.U8 = append(v.Codes.U8, uint8(n))
		case width == 1:
			v.Codes.U16 = append(v.Codes.U16, uint16(n))
		default:
			v.Codes.U32 = append(v.Codes.U32, uint32(n))
		}
		if rows[i][column] = n; v.Nulls != nil && random.IntN(5) == 0 {
			rows[i][column], v.Nulls[i] = null, true
		}
	}
	return v
}

func (m *model) cursor() *Cursor {
	left := m.batches
	return NewCursor(columns, func() (batch *Batch) {
		if len(left) > 0 {
			batch, left = left[0], left[1:]
		}
		return batch
	})
}

// fetch returns the selected rows.
func (m *model) fetch(c *Cursor) []row {
	rows := make([]row, c.Len())
	ids, ints, floats, wides, index := c.Ints(idColumn), c.Ints(intColumn), c.Floats(floatColumn), c.Wides(wideColumn), c.StringIndex(textColumn)
	for i := range rows {
		text, _ := strconv.ParseInt(c.Strings(textColumn).At(int(index[i])), 3, 64) // 0 for the empty string
		rows[i] = row{ids[i], ints[i] - m.base, int64(floats[i]), wides[i].Hi, text}
	}
	for column := range columns {
		for i, isNull := range c.Nulls(column) {
			if isNull {
				rows[i][column] = null
			}
		}
	}
	return rows
}

// A sieve is a way to narrow a cursor, and the same as a test of one row.
type sieve struct {
	narrow func(*Cursor)
	passes func(row) bool
}

func (m *model) drawSieve(t *rapid.T) sieve {
	number := rapid.Int64Range(0, 299)
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		column := rapid.IntRange(0, columns-1).Draw(t, "column")
		return sieve{func(c *Cursor) { c.NotNull(column) }, func(r row) bool { return r[column] != null }}
	case 1:
		lo, hi := rapid.Int64Range(0, 9).Draw(t, "lo"), number.Draw(t, "hi")
		return sieve{
			func(c *Cursor) { c.Range(intColumn, Any().AtLeast(m.base+lo).AtMost(m.base+hi)) },
			func(r row) bool { return lo <= r[intColumn] && r[intColumn] <= hi },
		}
	case 2:
		needle, without := textOf(number.Draw(t, "needle")), rapid.Bool().Draw(t, "negated")
		test := &TextTest{Needle: needle, Without: without, Test: func(s string) bool { return strings.Contains(s, needle) != without }}
		return sieve{
			func(c *Cursor) { c.Match(textColumn, test) },
			func(r row) bool { return r[textColumn] != null && test.Test(textOf(r[textColumn])) },
		}
	case 3:
		keys := rapid.SliceOf(rapid.Map(number, func(n int64) int64 { return m.base + n })).Draw(t, "keys")
		set, joins := hash.NewKeySet(keys), func(n int64) bool { return slices.Contains(keys, n) }
		return sieve{
			func(c *Cursor) { // a set may leave rows for the join to drop
				c.InSet(intColumn, set)
				keepIf(c, intColumn, joins)
			},
			func(r row) bool { return r[intColumn] != null && joins(m.base+r[intColumn]) },
		}
	}
	every := rapid.Int64Range(2, 9).Draw(t, "every")
	passes := func(id int64) bool { return id%every != 0 }
	return sieve{func(c *Cursor) { keepIf(c, idColumn, passes) }, func(r row) bool { return passes(r[idColumn]) }}
}

func keepIf(c *Cursor, column int, test func(int64) bool) {
	flags := c.Flags()
	for i, n := range c.Ints(column) {
		flags[i] = test(n)
	}
	c.Keep(flags)
}

func TestSievesAndFetchesAgreeWithRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t)
		sieves := rapid.SliceOfN(rapid.Custom(m.drawSieve), 0, 4).Draw(t, "sieves")
		want := slices.Clone(m.rows)
		for _, s := range sieves {
			want = slices.DeleteFunc(want, func(r row) bool { return !s.passes(r) })
		}
		var got []row
		c := m.cursor()
		defer c.Close()
		for c.Next() {
			for _, s := range sieves {
				s.narrow(c)
			}
			got = append(got, m.fetch(c)...)
		}
		require.True(t, slices.Equal(want, got), "%d rows for %d", len(got), len(want))
	})
}

func TestMemoEntriesStandForOneValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t)
		s, keys := m.drawSieve(t), rapid.SliceOfNDistinct(rapid.IntRange(intColumn, textColumn), 1, 3, rapid.ID).Draw(t, "keys")
		c := m.cursor()
		defer c.Close()
		for c.Next() {
			s.narrow(c)
			codes, entries := c.Memo(keys...)
			for i, r := range m.fetch(c) {
				if codes[i] != 0 && entries[codes[i]] == 0 {
					entries[codes[i]] = uint32(r[idColumn]) + 1
				}
				if id := entries[codes[i]]; id != 0 && slices.ContainsFunc(keys, func(k int) bool { return m.rows[id-1][k] != r[k] }) {
					t.Fatalf("%v has the code of %v", r, m.rows[id-1])
				}
			}
		}
	})
}

func TestBoundsDoNotWrap(t *testing.T) {
	assert.Equal(t, Bounds{2, 4}, Any().Above(1).Below(5))
	for _, b := range []Bounds{Any().Above(math.MaxInt64), Any().Below(math.MinInt64), Any().Equal(1).Equal(2)} {
		assert.Greater(t, b.Min, b.Max)
	}
}
