package store

import (
	"cmp"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// The fields of everyLayout.
const (
	nField = iota
	_
	fField
	wideField
	sField
)

// numbered returns rows whose wide column tells their place, and whose others are
// made from a key.
func numbered(n int, keyOf func(i int) int64) (rows []row) {
	for i := range n {
		k := keyOf(i)
		rows = append(rows, row{n: k, f: float64(k % 100), wide: value.Widen(int64(i)), s: "a long prefix " + strconv.FormatInt(k%1000, 10)})
		if k < 0 {
			rows[i] = row{null: true}
		}
	}
	return rows
}

func arrangedOf(t *testing.T, rows []row, distributeBy []int, sortBy ...table.SortKey) *Table {
	var source batches
	for rows := range slices.Chunk(rows, 20_000) {
		source = append(source, batchOf(rows))
	}
	declared := *everyLayout
	declared.DistributeBy, declared.SortBy = distributeBy, sortBy
	var file memory
	scratch := func() (medium, error) { return newScratchFile(cachedir.Entry{Path: filepath.Join(t.TempDir(), "t")}) }
	require.NoError(t, load(t.Context(), &file, scratch, &declared, source, inTurn))
	return newTable(file.Bytes(), &declared, file.Close)
}

type onePartition struct {
	*Table
	partition int
}

func (o onePartition) Partitions() int { return 1 }

func (o onePartition) Read(_ int, fields []int) (table.Reader, error) {
	return o.Table.Read(o.partition, fields)
}

func requireBlockSizes(t *testing.T, cached *Table, most int32) {
	for block := range slices.Chunk(cached.directory, len(cached.fields)) {
		require.GreaterOrEqual(t, block[0].rows, int32(10_000))
		require.LessOrEqual(t, block[0].rows, most)
	}
}

func TestBucketsNest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := numbered(300_000, func(int) int64 { return random.Int64N(50_000) - 10 })
	large, small := arrangedOf(t, rows, []int{nField}), arrangedOf(t, rows[:200_000], []int{nField})
	require.True(t, large.Bucketed())
	require.Equal(t, []int{4, 2}, []int{large.Partitions(), small.Partitions()})
	requireBlockSizes(t, large, 65_536)

	bucketOf := map[int64]int{} // of the rows that are not NULL
	all := 0
	for bucket := range 4 {
		got := rowsOf(t, onePartition{large, bucket})
		all += len(got)
		got = slices.DeleteFunc(got, func(r row) bool { return r.null })
		upper := 0
		for _, r := range got {
			bucketOf[r.n] = bucket
			upper += int(key.Mix(0, r.n) >> 63)
		}
		assert.InDelta(t, 0.5, float64(upper)/float64(len(got)), 0.03, "a bucket must spread over a hash table")
		want := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
			at, seen := bucketOf[r.n]
			return r.null || !seen || at != bucket
		})
		require.True(t, slices.Equal(want, got), "all rows of its keys, in the source's order")
	}
	require.Equal(t, len(rows), all)
	for bucket := range 2 {
		assert.False(t, slices.ContainsFunc(rowsOf(t, onePartition{small, bucket}), func(r row) bool { return !r.null && bucketOf[r.n]/2 != bucket }))
	}
}

func TestBucketCount(t *testing.T) {
	for rows, bits := range map[int64]int{0: 0, 1: 0, bucketRows: 0, bucketRows + 1: 1, 2 * bucketRows: 1, 60_000_000: 9} {
		assert.Equal(t, bits, bucketBits(rows), rows)
	}
	empty := arrangedOf(t, nil, []int{sField}, table.SortKey{Field: nField})
	assert.Equal(t, 1, empty.Partitions())
	assert.Empty(t, rowsOf(t, empty))
}

func TestEqualValuesHashAlike(t *testing.T) {
	float := func(f float64) []int64 { return []int64{int64(math.Float64bits(f))} }
	span := func(s value.Span) []int64 { return []int64{int64(s.Bits().Lo), s.Bits().Hi} }
	for _, c := range []struct {
		kind value.Kind
		a, b loose
	}{
		{value.Double, loose{words: float(0)}, loose{words: float(math.Copysign(0, -1))}},
		{value.Double, loose{words: float(math.NaN())}, loose{words: []int64{-1}}},
		{value.Interval, loose{words: span(value.Span{Months: 1})}, loose{words: span(value.Span{Days: 30})}},
		{value.BigInt, loose{nulls: []bool{true}, words: []int64{1}}, loose{nulls: []bool{true}, words: []int64{2}}},
	} {
		assert.Equal(t, hashOf(&c.a, 0, value.Type{Kind: c.kind}), hashOf(&c.b, 0, value.Type{Kind: c.kind}), c.kind)
	}
}

func TestSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	rows := numbered(280_000, func(int) int64 { return random.Int64N(5000) - 50 })
	sorted := arrangedOf(t, rows, nil, table.SortKey{Field: fField, Descending: true, NullsFirst: true}, table.SortKey{Field: sField})
	require.False(t, sorted.Bucketed())
	requireBlockSizes(t, sorted, 65_536)
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(key.Bool(b.null), key.Bool(a.null)), cmp.Compare(b.f, a.f), cmp.Compare(a.s, b.s), a.wide.Compare(b.wide))
	})
	require.True(t, slices.Equal(rows, rowsOf(t, sorted)))
}

func TestHotKey(t *testing.T) {
	rows := numbered(400_000, func(int) int64 { return 7 })
	require.True(t, slices.Equal(rows, rowsOf(t, arrangedOf(t, rows, []int{sField, nField}))))

	sorted := arrangedOf(t, rows, []int{nField}, table.SortKey{Field: wideField, Descending: true})
	require.Equal(t, 4, sorted.Partitions())
	requireBlockSizes(t, sorted, 2*sortedBlockRows)
	slices.Reverse(rows)
	require.True(t, slices.Equal(rows, rowsOf(t, sorted)))
}
