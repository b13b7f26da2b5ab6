package parquet

import (
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func init() { // the command line can give others
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
}

var codecs = []compress.Codec{&pq.Uncompressed, &pq.Snappy, &pq.Gzip, &pq.Zstd, &pq.Brotli, &pq.Lz4Raw}

// storages make from a number a value to write, and what it must read as.
var storages = []struct {
	node      pq.Node
	encodings []encoding.Encoding // besides plain and dictionary
	make      func(n int64) (written, read any)
}{
	{pq.Leaf(pq.BooleanType), []encoding.Encoding{&pq.RLE}, func(n int64) (any, any) { return n&1 == 1, n & 1 }},
	{pq.Int(32), []encoding.Encoding{&pq.DeltaBinaryPacked, &pq.ByteStreamSplit}, func(n int64) (any, any) { return int32(n), int64(int32(n)) }},
	{pq.Int(64), []encoding.Encoding{&pq.DeltaBinaryPacked, &pq.ByteStreamSplit}, func(n int64) (any, any) { return n, n }},
	{pq.Leaf(pq.FloatType), []encoding.Encoding{&pq.ByteStreamSplit}, func(n int64) (any, any) { return float32(n), float64(float32(n)) }},
	{pq.Leaf(pq.DoubleType), []encoding.Encoding{&pq.ByteStreamSplit}, func(n int64) (any, any) { return float64(n), float64(n) }},
	{pq.String(), []encoding.Encoding{&pq.DeltaLengthByteArray, &pq.DeltaByteArray}, func(n int64) (any, any) {
		s := strings.Repeat(fmt.Sprint("ž", n), int(n&3))
		return s, s
	}},
	{pq.Decimal(2, 15, pq.FixedLenByteArrayType(7)), []encoding.Encoding{&pq.DeltaByteArray, &pq.ByteStreamSplit}, func(n int64) (any, any) {
		return [7]byte(bigEndian(value.Widen(n % 1e15))[9:]), n % 1e15
	}},
	{pq.Decimal(2, 38, pq.FixedLenByteArrayType(16)), []encoding.Encoding{&pq.DeltaByteArray}, func(n int64) (any, any) {
		return [16]byte(bigEndian(value.Product(n, 1e18))), value.Product(n, 1e18)
	}},
}

func bigEndian(n value.Int128) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(n.Hi)), n.Lo)
}

func TestReadsWhatWasWritten(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := rapid.SampledFrom([]int{1, 9, 130, 1000, batchRows + 77}).Draw(t, "rows")
		schema := pq.Group{}
		var written, want [2][]any
		for c := range written {
			s := storages[random.IntN(len(storages))]
			encodings := append([]encoding.Encoding{&pq.Plain, &pq.RLEDictionary}, s.encodings...)
			node := pq.Encoded(s.node, encodings[random.IntN(len(encodings))])
			nullShare := []float64{-1, 0, 0.01, 0.5, 1}[random.IntN(5)]
			if nullShare >= 0 {
				node = pq.Optional(node)
			}
			schema[fmt.Sprint("c", c)] = node
			shift, run := random.IntN(64), []int{1, 1, 20}[random.IntN(3)]
			var w, r any
			for row := range rows {
				if row%run == 0 {
					if w, r = s.make(int64(random.Uint64()) >> shift); random.Float64() < nullShare {
						w, r = nil, nil
					}
				}
				written[c], want[c] = append(written[c], w), append(want[c], r)
			}
		}
		file := save(t, dir, "f.parquet", encode(t, schema, written[:],
			pq.Compression(codecs[random.IntN(len(codecs))]),
			pq.DataPageVersion(1+random.IntN(2)),
			pq.PageBufferSize([]int{333, 5000, 1 << 20}[random.IntN(3)]),
			pq.DictionaryMaxBytes([]int64{0, 500}[random.IntN(2)]),
			pq.MaxRowsPerRowGroup([]int64{700, 1 << 20}[random.IntN(2)])))
		fields, err := infer(file)
		require.NoError(t, err)
		got, err := scan(t, fields, file)
		require.NoError(t, err, schema)
		require.Equal(t, want[:], got, schema)
	})
}

func TestDictionariesHaveTheNarrowestCodes(t *testing.T) {
	for size, width := range map[int]int{1: 1, 256: 1, 257: 2, 65536: 2, 65537: 4} {
		values := sequence(size+batchRows, func(i int) any { return int64(i%size - 5) })
		file := oneColumn(t, pq.Encoded(pq.Int(64), &pq.RLEDictionary), values)
		s, err := open([]table.Field{{Name: "x", Type: bigint}}, file)
		require.NoError(t, err)
		ids := map[uint64]bool{}
		var got []any
		require.NoError(t, eachBatch(t, s, []int{0}, func(b *column.Batch) bool {
			v := &b.Columns[0]
			assert.Equal(t, width*b.Rows, len(v.Codes.U8)+2*len(v.Codes.U16)+4*len(v.Codes.U32))
			assert.Equal(t, []any{true, int64(-5), int64(size - 6)}, []any{v.Bounded, v.Min, v.Max})
			ids[v.DictionaryID] = true
			got = append(got, valuesOf(t, v, bigint, b.Rows)...)
			return true
		}))
		assert.Len(t, ids, 1)
		assert.Equal(t, values, got)
	}
}

func TestPagesThatExpandFar(t *testing.T) {
	values := []any{"a", strings.Repeat("b", 5*usualPageBytes/4), nil, ""}
	for _, codec := range codecs {
		// The page header's statistics hold the long value too.
		file := oneColumn(t, pq.Optional(pq.String()), values, pq.Compression(codec), pq.DataPageStatistics(true))
		got, err := scan(t, []table.Field{{Name: "x", Type: varchar}}, file)
		require.NoError(t, err, codec)
		assert.True(t, assert.ObjectsAreEqual(values, got[0]), codec)
	}
}

func TestPartitions(t *testing.T) {
	values := sequence(mergedRows+1000, func(i int) any { return int32(i) })
	big := oneColumn(t, pq.Int(32), values, pq.MaxRowsPerRowGroup(1000))
	s, err := open([]table.Field{{Name: "x", Type: integer}}, big, oneColumn(t, pq.Int(32), nil), oneColumn(t, pq.Int(32), values[:3]))
	require.NoError(t, err)
	assert.Equal(t, 3, s.Partitions())
	assert.EqualValues(t, len(values)+3, s.EstimateRows())

	require.NoError(t, os.Truncate(big.Path, 100))
	err = eachBatch(t, s, []int{0}, func(*column.Batch) bool { return true })
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.ErrorContains(t, err, big.Path)

	require.NoError(t, os.Remove(big.Path))
	_, err = s.Read(0, []int{0})
	assert.ErrorIs(t, err, fs.ErrNotExist)

	rows := 0
	require.NoError(t, eachBatch(t, s, nil, func(b *column.Batch) bool { rows += b.Rows; return true }), "counting reads nothing")
	assert.Equal(t, len(values)+3, rows)
}

func TestNextDoesNotAllocate(t *testing.T) {
	values := sequence(50_000, func(i int) any { return []any{"ab", nil, "cd"}[i%3] })
	for _, e := range []encoding.Encoding{&pq.Plain, &pq.RLEDictionary, &pq.DeltaByteArray} {
		file := oneColumn(t, pq.Optional(pq.Encoded(pq.String(), e)), values, pq.PageBufferSize(1000), pq.Compression(&pq.Snappy))
		s, err := open([]table.Field{{Name: "x", Type: varchar}}, file)
		require.NoError(t, err)
		r, err := s.Read(0, []int{0})
		require.NoError(t, err)
		var last *column.Batch
		assert.Zero(t, testing.AllocsPerRun(50, func() { last, _ = table.NextLoaded(r) }), e)
		assert.NotNil(t, last)
		require.NoError(t, r.Close())
	}
}

func BenchmarkScan(b *testing.B) {
	const rows = 1 << 18
	random := rand.New(rand.NewPCG(1, 2))
	below := func(n int64) func(int) any { return func(int) any { return random.Int64N(n) } }
	dictionary := pq.Encoded(pq.Int(64), &pq.RLEDictionary)
	for _, c := range []struct {
		name string
		node pq.Node
		make func(int) any
	}{
		{"plain", pq.Decimal(2, 15, pq.Int64Type), below(1e7)},
		{"delta", pq.Encoded(pq.Int(64), &pq.DeltaBinaryPacked), below(1e7)},
		{"codes8", dictionary, below(50)},
		{"codes16", dictionary, below(2500)},
		{"nulls", dictionary, func(int) any { return []any{nil, int64(1), int64(2)}[random.IntN(3)] }},
		{"strings", pq.Encoded(pq.String(), &pq.Plain), func(int) any { return fmt.Sprint("customer ", random.Int32()) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			file := oneColumn(b, pq.Optional(c.node), sequence(rows, c.make), pq.Compression(&pq.Snappy), pq.PageBufferSize(1<<20))
			fields, err := infer(file)
			require.NoError(b, err)
			s, err := open(fields, file)
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, eachBatch(b, s, []int{0}, func(*column.Batch) bool { return true }))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/row")
		})
	}
}
