package parquet

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

var (
	boolean   = value.Type{Kind: value.Boolean}
	tinyint   = value.Type{Kind: value.TinyInt}
	smallint  = value.Type{Kind: value.SmallInt}
	integer   = value.Type{Kind: value.Integer}
	bigint    = value.Type{Kind: value.BigInt}
	float     = value.Type{Kind: value.Float}
	double    = value.Type{Kind: value.Double}
	varchar   = value.Type{Kind: value.Varchar}
	date      = value.Type{Kind: value.Date}
	timestamp = value.Type{Kind: value.Timestamp}
	interval  = value.Type{Kind: value.Interval}
	zoned     = value.Type{Kind: value.TimestampTZ}
	clock     = value.Type{Kind: value.Time}
	blob      = value.Type{Kind: value.Blob}
	decimal   = value.DecimalOf
)

// encode returns a file with the flat schema and one slice of values, nil for
// NULL, for each column in the order of their names.
func encode(t require.TestingT, schema pq.Group, columns [][]any, options ...pq.WriterOption) []byte {
	var out bytes.Buffer
	s := pq.NewSchema("t", schema)
	w := pq.NewWriter(&out, append(options, s)...)
	for i := range columns[0] {
		var row pq.Row
		for c, field := range s.Fields() {
			level := 0
			if field.Optional() && columns[c][i] != nil {
				level = 1
			}
			row = append(row, pq.ValueOf(columns[c][i]).Level(0, level, c))
		}
		_, err := w.WriteRows([]pq.Row{row})
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.Bytes()
}

func save(t require.TestingT, dir, name string, data []byte) table.File {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return table.File{Path: path, Size: int64(len(data))}
}

// oneColumn writes a file whose only column is x.
func oneColumn(t testing.TB, node pq.Node, values []any, options ...pq.WriterOption) table.File {
	return save(t, t.TempDir(), "f.parquet", encode(t, pq.Group{"x": node}, [][]any{values}, options...))
}

func inTurn(n int, f func(int) error) error {
	for i := range n {
		if err := f(i); err != nil {
			return err
		}
	}
	return nil
}

func infer(files ...table.File) ([]table.Field, error) {
	return Format.Infer(context.Background(), files, nil)
}

func open(fields []table.Field, files ...table.File) (table.Source, error) {
	return Format.Open(context.Background(), &table.Table{Fields: fields}, files, inTurn)
}

func eachBatch(t require.TestingT, s table.Source, fields []int, f func(*column.Batch) (more bool)) error {
	return inTurn(s.Partitions(), func(partition int) error {
		r, err := s.Read(partition, fields)
		if err != nil {
			return err
		}
		defer func() { require.NoError(t, r.Close()) }()
		for {
			if b, err := table.NextLoaded(r); b == nil || !f(b) {
				return err
			}
		}
	})
}

// maxScanRows stops a scan of a small file that has millions of rows in one run.
const maxScanRows = 200_000

// scan returns each supported field's values as their layout holds them, nil for NULL.
func scan(t require.TestingT, fields []table.Field, files ...table.File) ([][]any, error) {
	s, err := open(fields, files...)
	if err != nil {
		return nil, err
	}
	return scanSource(t, fields, s)
}

func scanSource(t require.TestingT, fields []table.Field, s table.Source) ([][]any, error) {
	var wanted []int
	for i, field := range fields {
		if field.Unsupported == "" {
			wanted = append(wanted, i)
		}
	}
	columns, rows := make([][]any, len(fields)), 0
	return columns, eachBatch(t, s, wanted, func(b *column.Batch) bool {
		require.True(t, 0 < b.Rows && b.Rows <= batchRows)
		for k, i := range wanted {
			columns[i] = append(columns[i], valuesOf(t, &b.Columns[k], fields[i].Type, b.Rows)...)
		}
		rows += b.Rows
		return rows < maxScanRows
	})
}

// valuesOf also holds v to all that a Vector promises.
func valuesOf(t require.TestingT, v *column.Vector, typ value.Type, rows int) []any {
	require.True(t, v.Nulls == nil || len(v.Nulls) == rows && slices.Contains(v.Nulls, true))
	require.True(t, slices.IsSorted(v.Strings.Starts))
	if v.Encoding == column.Plain {
		require.Equal(t, rows, len(v.Ints)+len(v.Floats)+len(v.Wides)+v.Strings.Len())
	} else {
		require.Equal(t, rows, len(v.Codes.U8)+len(v.Codes.U16)+len(v.Codes.U32))
	}
	values := make([]any, rows)
	for row := range rows {
		i := row
		switch {
		case v.Codes.U8 != nil:
			i = int(v.Codes.U8[row])
		case v.Codes.U16 != nil:
			i = int(v.Codes.U16[row])
		case v.Codes.U32 != nil:
			i = int(v.Codes.U32[row])
		}
		switch typ.Layout() {
		case value.Ints:
			values[row] = v.Ints[i]
		case value.Floats:
			values[row] = v.Floats[i]
		case value.Wides:
			values[row] = v.Wides[i]
		case value.Strings:
			values[row] = strings.Clone(v.Strings.At(i))
		}
		if v.Nulls != nil && v.Nulls[row] {
			values[row] = nil
		} else if v.Bounded && (v.Ints[i] < v.Min || v.Ints[i] > v.Max) {
			require.Fail(t, "a value is out of bounds")
		}
	}
	return values
}

func texts(values []any, typ value.Type) []string {
	out := make([]string, len(values))
	for i, v := range values {
		switch x := v.(type) {
		case int64:
			v = value.FromLayoutInt(x, typ)
		case float64:
			if typ == float {
				v = float32(x)
			}
		case value.Int128:
			if typ == interval {
				v = value.SpanFromBits(x)
			}
		}
		out[i] = value.Format(v, typ)
	}
	return out
}

func sequence(n int, f func(i int) any) []any {
	values := make([]any, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}
