package parquet

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// written returns a file of the columns, which hold values as scan gives them.
func written(fields []table.Field, columns [][]any, options table.Options) ([]byte, error) {
	encoding, err := Output.Encoding(fields, options)
	if err != nil {
		return nil, err
	}
	var segments []table.Segment
	file, encoder := encoding.Header(), encoding.NewEncoder()
	for from, rows := 0, len(columns[0]); from < rows; from += column.Window {
		batch := column.Batch{Rows: min(column.Window, rows-from)}
		for i, field := range fields {
			batch.Columns = append(batch.Columns, vectorOf(columns[i][from:][:batch.Rows], field.Type))
		}
		if err := encoder.Write(&batch); err != nil {
			return nil, err
		}
		if encoder.Full(math.MaxInt) || from+batch.Rows == rows {
			segment, err := encoder.Flush(nil)
			if err != nil {
				return nil, err
			}
			segment.Offset, file = int64(len(file)), append(file, segment.Data...)
			segments = append(segments, segment)
		}
	}
	footer, err := encoding.Footer(segments)
	return append(file, footer...), err
}

func vectorOf(values []any, typ value.Type) (v column.Vector) {
	for _, x := range values {
		switch v.Nulls = append(v.Nulls, x == nil); typ.Layout() {
		case value.Ints:
			v.Ints = append(v.Ints, orZero[int64](x))
		case value.Floats:
			v.Floats = append(v.Floats, orZero[float64](x))
		case value.Wides:
			v.Wides = append(v.Wides, orZero[value.Int128](x))
		case value.Strings:
			v.Strings.Append(orZero[string](x))
		}
	}
	if !slices.Contains(v.Nulls, true) {
		v.Nulls = nil
	}
	return v
}

func orZero[T any](x any) T {
	v, _ := x.(T)
	return v
}

// scalars make a value of each type from any number.
var scalars = map[string]func(n int64) any{
	"BOOLEAN":                  func(n int64) any { return n & 1 },
	"TINYINT":                  func(n int64) any { return int64(int8(n)) },
	"SMALLINT":                 func(n int64) any { return int64(int16(n)) },
	"INTEGER":                  func(n int64) any { return int64(int32(n)) },
	"BIGINT":                   func(n int64) any { return n },
	"UTINYINT":                 func(n int64) any { return int64(uint8(n)) },
	"USMALLINT":                func(n int64) any { return int64(uint16(n)) },
	"UINTEGER":                 func(n int64) any { return int64(uint32(n)) },
	"UBIGINT":                  func(n int64) any { return value.Int128{Lo: uint64(n)} },
	"FLOAT":                    func(n int64) any { return float64(float32(oddFloat(n))) },
	"DOUBLE":                   func(n int64) any { return oddFloat(n) },
	"DECIMAL(9,2)":             func(n int64) any { return n % 1e9 },
	"DECIMAL(18,0)":            func(n int64) any { return n % 1e18 },
	"DECIMAL(38,10)":           func(n int64) any { return value.Product(n, 1e18) },
	"VARCHAR":                  func(n int64) any { return strings.Repeat(fmt.Sprint(n, "ž\x00"), int(n&7*(n&3))) },
	"BLOB":                     func(n int64) any { return string(bigEndian(value.Widen(n))[n&15+1:]) },
	"JSON":                     func(n int64) any { return fmt.Sprint("[", n, "]") },
	"UUID":                     func(n int64) any { return value.Product(n, math.MaxInt64) },
	"DATE":                     func(n int64) any { return n % 1e6 },
	"TIME":                     func(n int64) any { return int64(uint64(n) % (value.MicrosPerDay + 1)) },
	"TIMESTAMP":                func(n int64) any { return n % 1e17 },
	"TIMESTAMP_NS":             func(n int64) any { return n / 2 },
	"TIMESTAMP WITH TIME ZONE": func(n int64) any { return n % 1e17 },
	"INTERVAL": func(n int64) any {
		return value.Span{Months: int32(n & 7), Days: int32(n >> 3 & 63), Micros: 1000 * int64(uint32(n))}.Bits()
	},
}

func randomType(random *rand.Rand, depth int) value.Type {
	switch random.IntN(1 + min(depth, 1)*4) {
	case 1:
		return value.ListOf(randomType(random, depth-1))
	case 2:
		return value.MapOf(randomType(random, 0), randomType(random, depth-1))
	case 3:
		fields := make([]value.Field, 1+random.IntN(3))
		for i := range fields {
			fields[i] = value.Field{Name: []string{"list", "array", "a b"}[i], Type: randomType(random, depth-1)}
		}
		return value.StructOf(fields...)
	}
	return value.MustType(slices.Sorted(maps.Keys(scalars))[random.IntN(len(scalars))])
}

// A valueMaker draws values with some share of NULLs, from numbers of some size.
type valueMaker struct {
	*rand.Rand
	nullShare float64
	shift     int
}

func (m valueMaker) make(t value.Type, notNull bool) any {
	if !notNull && m.Float64() < m.nullShare {
		return nil
	}
	if !t.IsNested() {
		return scalars[t.String()](int64(m.Uint64()) >> m.shift)
	}
	var b value.Builder
	b.Open()
	if t.Kind == value.Struct {
		for _, f := range t.Fields() {
			addTo(&b, m.make(f.Type, f.Name == "key"), f.Type)
		}
	} else {
		for range m.IntN(4) {
			addTo(&b, m.make(t.Elem(), t.Kind == value.Map), t.Elem())
		}
	}
	return string(b.Close())
}

func addTo(b *value.Builder, v any, t value.Type) {
	if bits, ok := v.(value.Int128); ok && t == interval {
		v = value.SpanFromBits(bits)
	}
	b.Value(v, t)
}

func randomTable(random *rand.Rand, rows, depth int) (fields []table.Field, columns [][]any) {
	for c := range 3 {
		field := table.Field{Name: fmt.Sprint("c", c), Type: randomType(random, depth), NotNull: random.IntN(3) == 0}
		m := valueMaker{random, []float64{0, 0.02, 0.4, 1}[random.IntN(4)], []int{0, 50, 60, 63}[random.IntN(4)]}
		fields, columns = append(fields, field), append(columns, sequence(rows, func(int) any { return m.make(field.Type, field.NotNull) }))
	}
	return fields, columns
}

// sameValues tells the signs of zero apart, and takes all NaNs to be one.
func sameValues(t require.TestingT, want, got [][]any) {
	for c := range want {
		require.Len(t, got[c], len(want[c]))
		for row, a := range want[c] {
			b := got[c][row]
			if _, isFloat := a.(float64); isFloat {
				a, b = fmt.Sprint(a), fmt.Sprint(b)
			}
			if a != b {
				require.Equal(t, a, b, "column %d, row %d", c, row)
			}
		}
	}
}

func TestWritesWhatIsRead(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		rows := []int{0, 1, 9, 40}[random.IntN(4)]
		if random.IntN(20) == 0 {
			rows = column.Window + 50
		}
		fields, columns := randomTable(random, rows, random.IntN(4))
		options := table.Options{
			"compression":    []string{"none", "snappy", "snappy", "snappy", "zstd", "gzip", "brotli", "lz4"}[random.IntN(8)],
			"row_group_size": []string{"1", "100000"}[random.IntN(2)],
		}
		data, err := written(fields, columns, options)
		require.NoError(t, err)
		file := save(t, dir, "f.parquet", data)
		inferred, err := infer(file)
		require.NoError(t, err)
		require.Equal(t, fields, inferred)
		got, err := scan(t, fields, file)
		require.NoError(t, err)
		sameValues(t, columns, got)
		checkLazyScan(t, random, fields, file)
	})
}

func TestAnotherLibraryReadsPagesAndLevels(t *testing.T) {
	type row struct {
		Tags []string `parquet:"tags,list"`
		N    *int64   `parquet:"n"`
	}
	want := make([]row, 70_000)
	columns := [][]any{make([]any, len(want)), make([]any, len(want))}
	for i := range want {
		var b value.Builder
		b.Open()
		for k := range i%3 + 1 {
			want[i].Tags = append(want[i].Tags, fmt.Sprint((i+k)%100))
			b.Text(want[i].Tags[k])
		}
		if columns[0][i] = string(b.Close()); i%7 > 0 {
			want[i].N, columns[1][i] = new(int64(i)), int64(i)
		}
	}
	fields := []table.Field{{Name: "tags", Type: value.ListOf(varchar)}, {Name: "n", Type: bigint}}
	data, err := written(fields, columns, nil)
	require.NoError(t, err)
	got, err := pq.Read[row](bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	require.True(t, slices.EqualFunc(want, got, func(a, b row) bool {
		return slices.Equal(a.Tags, b.Tags) && (a.N == b.N || a.N != nil && b.N != nil && *a.N == *b.N)
	}))
	ours, err := scan(t, fields, save(t, t.TempDir(), "f", data))
	require.NoError(t, err)
	sameValues(t, columns, ours)
}

// A column is coded from the start, only once its row group is complete, or not at all.
func TestColumnsOfEachCardinality(t *testing.T) {
	const rows = 50_000
	var fields []table.Field
	var columns [][]any
	for _, distinct := range []int{3, 5000, 30_000} {
		for _, name := range []string{"INTEGER", "BIGINT", "UUID", "JSON"} {
			fields = append(fields, table.Field{Name: fmt.Sprint(name, distinct), Type: value.MustType(name)})
			columns = append(columns, sequence(rows, func(i int) any {
				if i%50 == 0 {
					return nil
				}
				return scalars[name](int64(i%distinct+1) * []int64{7, 1e15 + 1}[i%distinct%2] % 1e18)
			}))
		}
	}
	data, err := written(fields, columns, nil)
	require.NoError(t, err)
	got, err := scan(t, fields, save(t, t.TempDir(), "f", data))
	require.NoError(t, err)
	sameValues(t, columns, got)
	file, err := pq.OpenFile(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	for i, chunk := range file.Metadata().RowGroups[0].Columns {
		assert.Equal(t, i < 8, chunk.MetaData.DictionaryPageOffset > 0, fields[i].Name)
	}
}

func TestLargeValuesKeepTheirNeighbours(t *testing.T) {
	fields := []table.Field{{Name: "s", Type: varchar}}
	columns := [][]any{{"abc", strings.Repeat("x", 1_100_000), nil, "de", strings.Repeat("y", 3<<20), ""}}
	data, err := written(fields, columns, nil)
	require.NoError(t, err)
	got, err := scan(t, fields, save(t, t.TempDir(), "f", data))
	require.NoError(t, err)
	sameValues(t, columns, got)
}

func TestWrittenStatistics(t *testing.T) {
	for _, c := range []struct {
		typ         value.Type
		values      []any
		least, most string
	}{
		{integer, []any{int64(1), nil, int64(-1)}, "\xff\xff\xff\xff", "\x01\x00\x00\x00"},
		{value.MustType("UINTEGER"), []any{int64(1), nil, int64(math.MaxUint32)}, "\x01\x00\x00\x00", "\xff\xff\xff\xff"},
		{value.MustType("TIMESTAMP_MS"), []any{int64(1000), nil}, "\x01\x00\x00\x00\x00\x00\x00\x00", "\x01\x00\x00\x00\x00\x00\x00\x00"},
		{decimal(20, 0), []any{value.Widen(0), nil, value.Widen(-1)}, strings.Repeat("\xff", 16), strings.Repeat("\x00", 16)},
		{float, []any{0.0, nil}, "\x00\x00\x00\x80", "\x00\x00\x00\x00"},
		{double, []any{1.0, math.NaN(), nil}, "", ""},
		{varchar, []any{"ž", nil, "a", "ab"}, "a", "ž"},
		{varchar, []any{"a", nil, strings.Repeat("z", 300)}, "", ""},
	} {
		data, err := written([]table.Field{{Name: "x", Type: c.typ}}, [][]any{c.values}, nil)
		require.NoError(t, err)
		file, err := pq.OpenFile(bytes.NewReader(data), int64(len(data)))
		require.NoError(t, err)
		s := file.Metadata().RowGroups[0].Columns[0].MetaData.Statistics
		assert.Equal(t, []any{c.least, c.most, int64(1)}, []any{string(s.MinValue), string(s.MaxValue), s.NullCount}, c.typ)
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	for _, c := range []struct {
		typ     value.Type
		value   any
		options table.Options
		want    string
	}{
		{interval, value.Span{Days: -1}.Bits(), nil, `column "x": -1 day does not fit a Parquet INTERVAL`},
		{interval, value.Span{Micros: 1}.Bits(), nil, "does not fit a Parquet INTERVAL"},
		{value.ListOf(value.StructOf()), nil, nil, `column "x": a struct with no fields`},
		{bigint, nil, table.Options{"compression": "lzo"}, `compression is "lzo"`},
		{bigint, nil, table.Options{"compression_level": "3"}, "snappy has no compression_level"},
		{bigint, nil, table.Options{"compression": "gzip", "compression_level": "10"}, "want 1 to 9"},
		{bigint, nil, table.Options{"row_group_size": "0"}, "want a number of rows"},
		{bigint, nil, table.Options{"header": "true"}, `unknown option "header"`},
	} {
		_, err := written([]table.Field{{Name: "x", Type: c.typ}}, [][]any{{c.value}}, c.options)
		assert.ErrorContains(t, err, c.want)
	}
}
