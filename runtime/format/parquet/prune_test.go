package parquet

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// checkSummary holds a summary to the values that it is of.
func checkSummary(t require.TestingT, s *column.Summary, values []any) {
	for _, v := range values {
		ok := !s.AllNull
		switch x := v.(type) {
		case nil:
			ok = !s.NoNulls
		case int64:
			ok = ok && (!s.Bounded || s.Min <= x && x <= s.Max) && (s.Values == nil || slices.Contains(s.Values, x))
		case float64:
			ok = ok && (!s.Bounded || s.Min <= key.Float(x) && key.Float(x) <= s.Max)
		case string:
			ok = ok && (!s.Bounded || s.Low <= x && x <= s.High)
		default:
			ok = ok && !s.Bounded
		}
		if !ok {
			require.Failf(t, "a summary is wrong", "%+v leaves out %v", *s, v)
		}
	}
}

// checkLazyScan skips runs and batches and loads columns at random. All that it loads, and
// every summary, must agree with a plain scan. It returns how many summaries had bounds.
func checkLazyScan(t require.TestingT, random *rand.Rand, fields []table.Field, file table.File) (bounded int) {
	want, err := scan(t, fields, file)
	require.NoError(t, err)
	s, err := open(fields, file)
	require.NoError(t, err)
	wanted, row, share := (&table.Table{Fields: fields}).Readable(), 0, random.Float64()
	for partition := range s.Partitions() {
		r, err := s.Read(partition, wanted)
		require.NoError(t, err)
		for b, err := r.Next(); b != nil || err != nil; b, err = r.Next() {
			require.NoError(t, err)
			for _, k := range random.Perm(len(wanted)) {
				v, typ, values := &b.Columns[k], fields[wanted[k]].Type, want[wanted[k]][row:][:b.Rows+int(b.Ahead)]
				if checkSummary(t, &v.Summary, values); v.Bounded {
					bounded++
				}
				if promised := v.DictionaryID; b.Rows > 0 && random.Float64() < share {
					require.NoError(t, b.Load(k))
					require.Equal(t, texts(values, typ), texts(valuesOf(t, v, typ, b.Rows), typ))
					require.Contains(t, []uint64{0, v.DictionaryID}, promised)
					checkSummary(t, &v.Summary, values)
				}
			}
			if row += b.Rows; random.IntN(4) == 0 {
				row, b.Ahead = row+int(b.Ahead), 0
			}
		}
		require.NoError(t, r.Close())
	}
	require.EqualValues(t, s.EstimateRows(), row)
	return bounded
}

func oddFloat(n int64) float64 {
	if odd := []float64{math.NaN(), math.Copysign(0, -1), 0, math.Inf(1), math.Inf(-1), -math.NaN()}; n%23 == 0 {
		return odd[uint64(n/23)%6]
	}
	return float64(n) / 4
}

// orderings are the types whose statistics are easy to get wrong, with a type to read them as.
var orderings = []struct {
	node pq.Node
	as   value.Type
	make func(n int64) any
}{
	{pq.Leaf(pq.BooleanType), boolean, func(n int64) any { return n > 0 }},
	{pq.Int(32), double, func(n int64) any { return int32(n) }},
	{pq.Int(64), decimal(18, 3), func(n int64) any { return n }},
	{pq.Int(64), decimal(38, 3), func(n int64) any { return n }},
	{pq.Uint(32), bigint, func(n int64) any { return int32(n) }},
	{pq.Uint(64), decimal(20, 0), func(n int64) any { return n }},
	{pq.Uint(64), bigint, func(n int64) any { return n * n }},
	{pq.Date(), timestamp, func(n int64) any { return int32(n) }},
	{pq.Timestamp(pq.Millisecond), timestamp, func(n int64) any { return n }},
	{pq.Timestamp(pq.Nanosecond), timestamp, func(n int64) any { return n * 77 }},
	{pq.Leaf(pq.FloatType), float, func(n int64) any { return float32(oddFloat(n)) }},
	{pq.Leaf(pq.DoubleType), double, func(n int64) any { return oddFloat(n) }},
	{pq.Decimal(2, 15, pq.FixedLenByteArrayType(7)), decimal(16, 3), func(n int64) any { return [7]byte(bigEndian(value.Widen(n))[9:]) }},
	{pq.Decimal(2, 15, pq.FixedLenByteArrayType(16)), decimal(15, 2), func(n int64) any { return [16]byte(bigEndian(value.Widen(n))) }},
	{pq.Decimal(2, 15, pq.ByteArrayType), decimal(15, 2), func(n int64) any { return bigEndian(value.Widen(n))[8+n&3:] }},
	{pq.String(), varchar, func(n int64) any {
		return strings.Repeat(string([]rune("až\U0010ffff")[uint64(n)/50%3])+fmt.Sprint(n), int(n&7))
	}},
}

func TestSummariesAndLazyColumns(t *testing.T) {
	dir, bounded := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		pick := func(from ...int) int { return from[random.IntN(len(from))] }
		rows, schema := pick(40, 700, 700, 700, 700, 3*batchRows), pq.Group{}
		fields, columns := make([]table.Field, 2), make([][]any, 2)
		for c := range columns {
			o, run, spread, nullRun := orderings[random.IntN(len(orderings))], pick(1, 100), pick(1, 30, 1000), pick(0, 1, 150)
			fields[c] = table.Field{Name: fmt.Sprint("c", c), Type: o.as}
			node := pq.Encoded(o.node, []encoding.Encoding{&pq.Plain, &pq.RLEDictionary}[random.IntN(2)])
			if schema[fields[c].Name] = node; nullRun > 0 {
				schema[fields[c].Name] = pq.Optional(node)
			}
			columns[c] = sequence(rows, func(i int) any {
				if nullRun > 0 && i/nullRun%3 == 1 {
					return nil
				}
				return o.make(int64((i-rows/2)/run + random.IntN(spread)))
			})
		}
		options := []pq.WriterOption{
			pq.Compression(codecs[random.IntN(2)]), pq.DataPageVersion(pick(1, 2)), pq.DataPageStatistics(random.IntN(2) == 0),
			pq.PageBufferSize(pick(200, 1000, 1<<20)), pq.MaxRowsPerRowGroup(int64(pick(130, 1<<20))), pq.DictionaryMaxBytes(int64(pick(0, 500))),
		}
		if random.IntN(8) == 0 {
			options = append(options, pq.SkipPageBounds("c0"))
		}
		data := encode(t, schema, columns, options...)
		if random.IntN(2) == 0 {
			wipeIndexes(t, data)
		}
		bounded += checkLazyScan(t, random, fields, save(t, dir, "f.parquet", data))
	})
	assert.Greater(t, bounded, 1000)
}

// wipeIndexes leaves a file's page indexes unreadable, and so of no use.
func wipeIndexes(t require.TestingT, data []byte) {
	file, err := pq.OpenFile(bytes.NewReader(data), int64(len(data)), pq.SkipPageIndex(true))
	require.NoError(t, err)
	for _, g := range file.Metadata().RowGroups {
		for _, c := range g.Columns {
			clear(data[c.OffsetIndexOffset:][:c.OffsetIndexLength])
		}
	}
}

func TestDoubtfulStatistics(t *testing.T) {
	one, two, nan := []byte{1, 0, 0, 0}, []byte{2, 0, 0, 0}, []byte{0, 0, 0xc0, 0x7f}
	minus, half, unknown := []byte{0xff, 0xff, 0xff, 0xff}, []byte{0, 0, 0, 0x3f}, column.Summary{}
	for name, c := range map[string]struct {
		node  pq.Node
		order order
		statistics
		want column.Summary
	}{
		"in order":              {pq.Int(32), orderOfType, statistics{ordered: ends{minus, two}}, column.Summary{Bounded: true, Min: -1, Max: 2}},
		"in no order":           {pq.Int(32), 0, statistics{ordered: ends{one, two}}, unknown},
		"in a future order":     {pq.Int(32), 9, statistics{ordered: ends{one, two}}, unknown},
		"one end":               {pq.Int(32), orderOfType, statistics{ordered: ends{min: one}}, unknown},
		"too short":             {pq.Int(64), orderOfType, statistics{ordered: ends{one, two}}, unknown},
		"out of range":          {pq.Int(8), orderOfType, statistics{ordered: ends{one, half}}, unknown},
		"old":                   {pq.Int(32), 0, statistics{signed: ends{one, two}}, column.Summary{Bounded: true, Min: 1, Max: 2}},
		"old, unsigned":         {pq.Uint(32), orderOfType, statistics{signed: ends{one, two}}, unknown},
		"old, of text":          {pq.String(), orderOfType, statistics{signed: ends{one, two}}, unknown},
		"wrongly signed":        {pq.Uint(32), orderOfType, statistics{ordered: ends{minus, two}}, unknown},
		"INT96":                 {pq.Leaf(pq.Int96Type), orderOfType, statistics{ordered: ends{make([]byte, 12), make([]byte, 12)}}, unknown},
		"text cut short":        {pq.String(), orderOfType, statistics{ordered: ends{[]byte{}, []byte("K")}}, column.Summary{Bounded: true, High: "K\xff"}},
		"whole text":            {pq.String(), orderOfType, statistics{ordered: ends{[]byte{}, []byte("K")}, exactMax: true}, column.Summary{Bounded: true, High: "K"}},
		"NaN as an end":         {pq.Leaf(pq.FloatType), orderOfType, statistics{ordered: ends{half, nan}}, unknown},
		"perhaps NaN":           {pq.Leaf(pq.FloatType), orderOfType, statistics{ordered: ends{half, half}}, column.Summary{Bounded: true, Min: key.Float(0.5), Max: math.MaxInt64}},
		"perhaps spoilt by NaN": {pq.Leaf(pq.FloatType), 0, statistics{signed: ends{half, half}}, unknown},
		"no NaN":                {pq.Leaf(pq.FloatType), totalOrderOfFloats, statistics{ordered: ends{half, half}, noNaN: true}, column.Summary{Bounded: true, Min: key.Float(0.5), Max: key.Float(0.5)}},
		"only NULLs":            {pq.Int(32), orderOfType, statistics{nulls: 5}, column.Summary{AllNull: true}},
		"overcounted NULLs":     {pq.Int(32), 0, statistics{nulls: 5, ordered: ends{one, two}}, unknown},
		"no NULLs, it claims":   {pq.Int(32), orderOfType, statistics{}, unknown},
	} {
		f, err := readFooter(t.Context(), oneColumn(t, pq.Optional(c.node), nil))
		require.NoError(t, err)
		from := &f.schema.columns[0]
		from.order, from.carefulWithNaN = c.order, c.order != 0
		conversion := newConversion(from, table.Field{Type: from.typ})
		assert.Equal(t, c.want, new(summariser).summarise(&conversion, &c.statistics, 5), name)
	}
}

type countedFile struct {
	table.OpenFile
	bytes int
}

func (f *countedFile) ReadAt(dst []byte, offset int64) (int, error) {
	f.bytes += len(dst)
	return f.OpenFile.ReadAt(dst, offset)
}

func TestSkippedRowsAreNotRead(t *testing.T) {
	const rows = 60_000
	values := sequence(rows, func(i int) any { return int64(i) })
	plain := pq.Encoded(pq.Int(64), &pq.Plain)
	data := encode(t, pq.Group{"a": plain, "b": plain}, [][]any{values, values}, pq.MaxRowsPerRowGroup(rows/3), pq.PageBufferSize(8000))
	s, err := open([]table.Field{{Name: "a", Type: bigint}, {Name: "b", Type: bigint}}, save(t, t.TempDir(), "f", data))
	require.NoError(t, err)
	find := func(n int64) (found []int64, counts column.Counts, read int) {
		r, err := s.Read(0, []int{0, 1})
		require.NoError(t, err)
		file := &countedFile{OpenFile: r.(*reader).file}
		r.(*reader).file = file
		cursor := column.NewCursor(2, func() *column.Batch {
			b, err := r.Next()
			require.NoError(t, err)
			return b
		})
		defer cursor.Close()
		cursor.Range(0, column.Any().Equal(n))
		for cursor.Next() {
			found = append(found, cursor.Ints(1)...)
		}
		require.NoError(t, r.Close())
		return found, cursor.Counts, file.bytes
	}

	found, counts, read := find(-1)
	assert.Empty(t, found)
	assert.Equal(t, column.Counts{Rows: rows, RowsSkipped: rows, Blocks: 3, BlocksSkipped: 3}, counts)
	assert.Zero(t, read)

	found, counts, read = find(31_234)
	assert.Equal(t, []int64{31_234}, found)
	assert.EqualValues(t, rows, counts.Rows)
	assert.Less(t, read, 30_000, "a page of each column, and their indexes")
}

func TestLargeRowGroupsAreShared(t *testing.T) {
	type row struct{ X int64 }
	rows := make([]row, 2*runRows+1)
	for i := range rows {
		rows[i].X = int64(i)
	}
	for pageBytes, partitions := range map[int]int{100_000: 2, 1 << 30: 1} {
		var out bytes.Buffer
		require.NoError(t, pq.Write(&out, rows, pq.PageBufferSize(pageBytes), pq.Compression(&pq.Snappy)))
		for range 2 {
			s, err := open([]table.Field{{Name: "X", Type: bigint}}, save(t, t.TempDir(), "f", out.Bytes()))
			require.NoError(t, err)
			assert.Equal(t, partitions, s.Partitions())
			var got []row
			require.NoError(t, eachBatch(t, s, []int{0}, func(b *column.Batch) bool {
				for _, x := range b.Columns[0].Ints {
					got = append(got, row{x})
				}
				return true
			}))
			assert.True(t, slices.Equal(rows, got))
			wipeIndexes(t, out.Bytes())
		}
	}
}
