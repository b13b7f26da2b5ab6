package store

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

func stored(t *testing.T, rows []row) *Table {
	var source batches
	for rows := range slices.Chunk(rows, 20_000) {
		source = append(source, batchOf(rows))
	}
	var file bytes.Buffer
	require.NoError(t, load(t.Context(), &file, nil, everyLayout, source, inTurn))
	return newTable(file.Bytes(), everyLayout, nil)
}

func (s *storedCodes) form() string {
	return fmt.Sprint(s.bits, map[bool]string{true: " in runs"}[s.lastRows.size > 0])
}

func (s *segment) form() string {
	return [...]string{column.Plain: "plain ", column.Dictionary: "dictionary ", column.Offset: "offset "}[s.encoding] + s.codes.form()
}

func TestEachBlockChoosesItsEncodings(t *testing.T) {
	const rows = 19_999
	for _, c := range []struct {
		value        func(row int64) int64
		ints, others string
	}{
		{func(int64) int64 { return 1 << 40 }, "offset 0", "dictionary 0"},
		{func(i int64) int64 { return i % 2 }, "offset 1", "dictionary 1"},
		{func(i int64) int64 { return i%3 - 9 }, "offset 2", "dictionary 2"},
		{func(i int64) int64 { return i % 5 }, "offset 8", "dictionary 8"},
		{func(i int64) int64 { return i / 5000 }, "offset 8 in runs", "dictionary 8 in runs"},
		{func(i int64) int64 { return i / 201 * 500 }, "offset 16 in runs", "dictionary 8"},
		{func(i int64) int64 { return i / 70 * 1000 }, "offset 32 in runs", "dictionary 16"},
		{func(i int64) int64 { return i % 5 * 1000 }, "dictionary 8", "dictionary 8"},
		{func(i int64) int64 { return i % 256 * 1000 }, "dictionary 8", "dictionary 8"},
		{func(i int64) int64 { return i % 4096 << 30 }, "dictionary 16", "dictionary 16"},
		{func(i int64) int64 { return i % 4800 << 30 }, "plain 0", "plain 0"},
		{func(i int64) int64 { return i }, "offset 16", "plain 0"},
	} {
		want := make([]row, rows)
		for i := range want {
			n := c.value(int64(i))
			want[i] = row{n, float64(-n), value.Int128{Hi: n}, fmt.Sprint(n), false}
		}
		table := stored(t, want)
		block := table.directory
		assert.Equal(t, []string{c.ints, c.others, c.others, c.others}, []string{block[0].form(), block[2].form(), block[3].form(), block[4].form()})
		assert.True(t, slices.Equal(want, rowsOf(t, table)), c.ints)
	}
}

func TestNullsTakeABitOrLess(t *testing.T) {
	for form, null := range map[string]func(row int) bool{
		"0":         func(int) bool { return false },
		"1":         func(i int) bool { return i%7 == 0 },
		"8 in runs": func(i int) bool { return i == 0 || i > 4000 },
	} {
		want := make([]row, 5000)
		for i := range want {
			if want[i].null = null(i); !want[i].null {
				want[i] = row{n: 5, s: "x"}
			}
		}
		table := stored(t, want)
		assert.Equal(t, []string{form, "offset 0", "dictionary 0"}, []string{table.directory[0].nulls.form(), table.directory[0].form(), table.directory[4].form()})
		assert.True(t, slices.Equal(want, rowsOf(t, table)), form)
	}
}

// awkward returns the values with which a summary is most easily wrong.
func awkward(i int) row {
	ints := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 2, 5, 300, 1 << 20, 1 << 40, math.MaxInt64}
	floats := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 1e-300, 1, math.MaxFloat64, math.Inf(1), math.NaN(), -math.NaN()}
	long := strings.Repeat("m", 70)
	texts := []string{"", "\x00", "a", long, long + "a", long + "b", "z", "é", "\xff", "\xff\xff"}
	return row{n: ints[i], f: floats[i], s: texts[i]}
}

func TestPruningLosesNoRow(t *testing.T) {
	random, skipped := rand.New(rand.NewPCG(3, 4)), int64(0)
	for round := range 150 {
		rows, first, nulls := make([]row, []int{1, 3, 200, 9000}[max(round%3, 3-round%25)]), random.IntN(10), []float64{0, 0, 0.3, 1}[random.IntN(4)]
		count := 1 + random.IntN(min(4, 10-first))
		for i := range rows {
			if rows[i] = awkward(first + random.IntN(count)); len(rows) == 9000 && i > 100 {
				rows[i].s += fmt.Sprint(i) // too many for a dictionary
			}
			rows[i].null = random.Float64() < nulls
		}
		table := stored(t, rows)
		check := func(name string, sieve func(*column.Cursor), passes func(row) bool) {
			reader, err := table.Read(0, everyLayout.Readable())
			require.NoError(t, err)
			c := column.NewCursor(4, func() *column.Batch { batch, _ := reader.Next(); return batch })
			defer c.Close()
			missing := len(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !passes(r) }))
			for sieve(c); c.Next(); {
				missing -= c.Len()
			}
			require.Zero(t, missing, "%s, in round %d", name, round)
			skipped += c.Counts.BlocksSkipped
		}
		check("IS NULL", func(c *column.Cursor) { c.IsNull(3) }, func(r row) bool { return r.null })
		for i := range 10 {
			edge := awkward(i)
			for _, order := range []int{-1, 0, 1} {
				check("integers", func(c *column.Cursor) { c.Range(0, beside(column.Any(), edge.n, order)) },
					func(r row) bool { return !r.null && cmp.Compare(r.n, edge.n) == order })
				check("floats", func(c *column.Cursor) { c.FloatRange(1, beside(column.Any(), key.Float(edge.f), order)) },
					func(r row) bool { return !r.null && cmp.Compare(key.Float(r.f), key.Float(edge.f)) == order })
				test := column.TextTest{Test: func(s string) bool { return cmp.Compare(s, edge.s) == order }}
				check("strings", func(c *column.Cursor) { c.TextRange(3, beside(column.AnyText(), edge.s, order), test) },
					func(r row) bool { return !r.null && test.Test(r.s) })
			}
			check("join keys", func(c *column.Cursor) { c.InSet(0, hash.NewKeySet([]int64{edge.n})) }, func(r row) bool { return !r.null && r.n == edge.n })
		}
	}
	assert.Greater(t, skipped, int64(150*50))
}

// beside returns the values that compare with the edge as order says.
func beside[T int64 | string](all column.Set[T], edge T, order int) column.Set[T] {
	return []column.Set[T]{all.Below(edge), all.Equal(edge), all.Above(edge)}[order+1]
}

func TestAValueThatABlockLacksSkipsIt(t *testing.T) {
	for _, step := range []int64{2, 1000, 1 << 40} {
		rows := make([]row, 100)
		for i := range rows {
			rows[i].n = int64(i%3) * step
		}
		table := stored(t, rows)
		assert.Equal(t, []int64{0, step, 2 * step}, table.directory[0].summary(table.file, value.Ints).Values)
	}
}
