package store

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// batches is a source with one batch in each partition.
type batches []*column.Batch

func (b batches) Partitions() int     { return len(b) }
func (b batches) EstimateRows() int64 { return int64(len(b)) * 20_000 }
func (b batches) Close() error        { return nil }

func (b batches) Read(partition int, _ []int) (table.Reader, error) {
	one := b[partition : partition+1]
	return &one, nil
}

func (b *batches) Next() (batch *column.Batch, _ error) {
	if len(*b) > 0 {
		batch, *b = (*b)[0], (*b)[1:]
	}
	return batch, nil
}

func inTurn(n int, f func(int) error) (err error) {
	for i := 0; i < n && err == nil; i++ {
		err = f(i)
	}
	return err
}

var everyLayout = &table.Table{Fields: []table.Field{
	{Type: value.Type{Kind: value.BigInt}}, {Unsupported: "LIST"}, {Type: value.Type{Kind: value.Double}},
	{Type: value.DecimalOf(38, 0)}, {Type: value.Type{Kind: value.Varchar}},
}}

type row struct {
	n    int64
	f    float64
	wide value.Int128
	s    string
	null bool // in all columns
}

func batchOf(rows []row) *column.Batch {
	var v column.Vector
	for _, r := range rows {
		if r.null {
			r = row{n: math.MinInt64, s: "arbitrary", null: true}
		}
		v.Ints, v.Floats, v.Wides, v.Nulls = append(v.Ints, r.n), append(v.Floats, r.f), append(v.Wides, r.wide), append(v.Nulls, r.null)
		v.Strings.Append(r.s)
	}
	return &column.Batch{Rows: len(rows), Columns: slices.Repeat([]column.Vector{v}, 4)}
}

func rowsOf(t *testing.T, source table.Source) (rows []row) {
	for partition := range source.Partitions() {
		require.NoError(t, table.Windows(source, partition, everyLayout.Readable(), func(c *column.Cursor) bool {
			ints, floats, wides, index := c.Ints(0), c.Floats(1), c.Wides(2), c.StringIndex(3)
			require.True(t, slices.Equal(c.Nulls(0), c.Nulls(3)))
			for i, null := range c.Nulls(0) {
				if rows = append(rows, row{null: true}); !null {
					rows[len(rows)-1] = row{ints[i], floats[i], wides[i], c.Strings(3).At(int(index[i])), false}
				}
			}
			return true
		}))
	}
	return rows
}

// The spans are those at which a column's encoding changes.
func TestLoadKeepsEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	spans := []uint64{0, 1, 3, 4, 255, 256, maxDictionary - 1, maxDictionary, 65535, 65536, 1<<32 - 1, 1 << 32, math.MaxUint64}
	for i, span := range spans {
		for _, shape := range []struct {
			rows  int
			nulls float64
		}{{0, 0}, {2, 0}, {100, 1}, {[]int{20_000, 300_000}[i/(len(spans)-1)], 0.1}} {
			var want []row
			for at := range shape.rows {
				d := []uint64{0, span, random.Uint64N(max(span, 1))}[min(at, 2)]
				r := row{int64(d) - 7, float64(d) / 2, value.Int128{Lo: d, Hi: -1}, strconv.FormatUint(d, 10)[min(d, 1)^1:], false}
				if random.Float64() < shape.nulls {
					r = row{null: true}
				}
				want = append(want, r)
			}
			var source batches
			for rows := range slices.Chunk(want, 20_000) {
				source = append(source, batchOf(rows))
			}

			file, err := os.Create(filepath.Join(t.TempDir(), "table"))
			require.NoError(t, err)
			require.NoError(t, load(t.Context(), file, nil, everyLayout, source, inTurn))
			cached, err := mapTable(file, file.Name(), everyLayout)
			require.NoError(t, err)
			require.EqualValues(t, len(want), cached.EstimateRows())
			require.True(t, slices.Equal(want, rowsOf(t, cached)), "span %d, %+v", span, shape)
			require.NoError(t, cached.Close())
			require.NoError(t, file.Close())
		}
	}
}

func TestLoadReportsAFailedWrite(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "table"))
	require.NoError(t, err)
	require.NoError(t, file.Close())
	require.ErrorIs(t, load(t.Context(), file, nil, everyLayout, batches{batchOf([]row{{}})}, inTurn), os.ErrClosed)
}
