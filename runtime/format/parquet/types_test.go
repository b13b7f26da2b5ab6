package parquet

import (
	"math"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func TestInferredTypes(t *testing.T) {
	for _, c := range []struct {
		node   pq.Node
		stored any
		typ    value.Type
		want   string
	}{
		{pq.Leaf(pq.BooleanType), true, boolean, "true"},
		{pq.Int(8), int32(-128), tinyint, "-128"},
		{pq.Int(16), int32(32767), smallint, "32767"},
		{pq.Uint(8), int32(255), value.MustType("UTINYINT"), "255"},
		{pq.Uint(16), int32(65535), value.MustType("USMALLINT"), "65535"},
		{pq.Uint(32), int32(-1), value.MustType("UINTEGER"), "4294967295"},
		{pq.Uint(64), int64(-1), value.MustType("UBIGINT"), "18446744073709551615"},
		{pq.Decimal(2, 9, pq.Int32Type), int32(-5), decimal(9, 2), "-0.05"},
		{pq.Decimal(2, 12, pq.ByteArrayType), []byte{0xff, 0}, decimal(12, 2), "-2.56"},
		{pq.Decimal(0, 30, pq.ByteArrayType), []byte{0xff, 0, 0, 0, 0, 0, 0, 0, 0}, decimal(30, 0), "-18446744073709551616"},
		{pq.Decimal(0, 30, pq.ByteArrayType), append(make([]byte, 19), 7), decimal(30, 0), "7"},
		{pq.Enum(), "a", varchar, "a"},
		{pq.JSON(), "{}", value.MustType("JSON"), "{}"},
		{pq.Date(), int32(-1), date, "1969-12-31"},
		{pq.TimestampAdjusted(pq.Millisecond, false), int64(-1), timestamp, "1969-12-31 23:59:59.999"},
		{pq.Timestamp(pq.Microsecond), int64(1), zoned, "1970-01-01 00:00:00.000001+00"},
		{pq.Timestamp(pq.Nanosecond), int64(-1), zoned, "1969-12-31 23:59:59.999999+00"},
		{pq.TimestampAdjusted(pq.Nanosecond, false), int64(-1), value.MustType("TIMESTAMP_NS"), "1969-12-31 23:59:59.999999999"},
		{pq.Time(pq.Millisecond), int32(1), clock, "00:00:00.001"},
		{pq.Time(pq.Nanosecond), int64(1000), clock, "00:00:00.000001"},
		{pq.UUID(), [16]byte{0xf0, 15: 1}, value.MustType("UUID"), "f0000000-0000-0000-0000-000000000001"},
		{pq.Leaf(pq.ByteArrayType), []byte{0xff}, blob, `\xFF`},
		{pq.Leaf(pq.FixedLenByteArrayType(2)), [2]byte{'a', 0}, blob, `a\x00`},
		{pq.Leaf(pq.Int96Type), deprecated.Int96{2000, 0, 2440589}, timestamp, "1970-01-02 00:00:00.000002"},
		{pq.IntervalNode(), [12]byte{0: 1, 4: 2, 8: 3}, interval, "1 month 2 days 00:00:00.003"},
	} {
		file := oneColumn(t, c.node, []any{c.stored})
		fields, err := infer(file)
		require.NoError(t, err)
		require.Equal(t, []table.Field{{Name: "x", Type: c.typ, NotNull: true}}, fields, c.node)
		got, err := scan(t, fields, file)
		require.NoError(t, err)
		assert.Equal(t, []string{c.want}, texts(got[0], c.typ))
	}
}

func TestFloat16(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 1: 0x1p-24, 0xfc00: math.Inf(-1)} {
		assert.Equal(t, want, float16(bits))
	}
	assert.True(t, math.IsNaN(float16(0x7e00)))
	assert.True(t, math.Signbit(float16(0x8000)))
}

func TestDeclaredTypes(t *testing.T) {
	money := pq.Decimal(2, 15, pq.Int64Type)
	for _, c := range []struct {
		node      pq.Node
		stored    any
		as        value.Type
		want, err string
	}{
		{node: pq.Int(32), stored: int32(-7), as: bigint, want: "-7"},
		{node: pq.Int(32), stored: int32(-7), as: double, want: "-7.0"},
		{node: pq.Int(16), stored: int32(7), as: float, want: "7.0"},
		{node: pq.Int(32), stored: int32(-7), as: decimal(3, 2), want: "-7.00"},
		{node: pq.Int(64), stored: int64(-128), as: tinyint, want: "-128"},
		{node: pq.Uint(64), stored: int64(7), as: bigint, want: "7"},
		{node: pq.Leaf(pq.FloatType), stored: float32(0.5), as: double, want: "0.5"},
		{node: money, stored: int64(-150), as: decimal(18, 4), want: "-1.5000"},
		{node: money, stored: int64(-150), as: decimal(38, 22), want: "-1.5000000000000000000000"},
		{node: pq.Date(), stored: int32(1), as: timestamp, want: "1970-01-02 00:00:00"},
		{node: pq.Leaf(pq.ByteArrayType), stored: "žluť", as: varchar, want: "žluť"},
		{node: pq.JSON(), stored: "{", as: varchar, want: "{"},
		{node: pq.Uint(32), stored: int32(-1), as: bigint, want: "4294967295"},
		{node: pq.Int(32), stored: int32(7), as: value.MustType("UBIGINT"), want: "7"},
		{node: pq.Timestamp(pq.Nanosecond), stored: int64(-1), as: timestamp, want: "1969-12-31 23:59:59.999999"},
		{node: pq.Timestamp(pq.Millisecond), stored: int64(1), as: value.MustType("TIMESTAMP_NS"), want: "1970-01-01 00:00:00.001"},

		{node: pq.Int(64), stored: int64(128), as: tinyint, err: `row 3: column "x": 128 does not fit TINYINT`},
		{node: pq.Int(8), stored: int32(-129), as: tinyint, err: "-129 does not fit TINYINT"},
		{node: pq.Uint(32), stored: int32(-1), as: integer, err: "4294967295 does not fit INTEGER"},
		{node: pq.Uint(64), stored: int64(-1), as: bigint, err: "18446744073709551615 does not fit BIGINT"},
		{node: money, stored: int64(1e15), as: decimal(15, 2), err: "10000000000000.00 does not fit DECIMAL(15,2)"},
		{node: money, stored: int64(-100), as: decimal(18, 18), err: "-1.00 does not fit DECIMAL(18,18)"},
		{node: money, stored: int64(1e14), as: decimal(38, 37), err: "does not fit DECIMAL(38,37)"},
		{node: pq.Encoded(pq.Int(64), &pq.RLEDictionary), stored: int64(1 << 40), as: integer, err: "does not fit INTEGER"},
		{node: pq.Decimal(0, 38, pq.ByteArrayType), stored: []byte{1, 16: 0}, as: decimal(38, 0), err: "more than 38 digits"},
		{node: pq.Date(), stored: int32(math.MaxInt32), as: date, err: "infinite or out of range for DATE"},
		{node: pq.Date(), stored: int32(2e9), as: timestamp, err: "out of range for TIMESTAMP"},
		{node: pq.Timestamp(pq.Millisecond), stored: int64(1e17), as: timestamp, err: "out of range for TIMESTAMP"},
		{node: pq.Leaf(pq.ByteArrayType), stored: "a\xff", as: varchar, err: `row 3: column "x": "a\xff" is not valid UTF-8`},
		{node: pq.JSON(), stored: "{", as: value.MustType("JSON"), err: `"{" is not valid JSON`},
		{node: pq.Int(32), stored: int32(-1), as: value.MustType("UBIGINT"), err: "-1 does not fit UBIGINT"},
		{node: pq.Uint(8), stored: int32(256), as: value.MustType("UTINYINT"), err: "256 does not fit UTINYINT"},
		{node: pq.Time(pq.Nanosecond), stored: int64(1), as: clock, err: "1 nanoseconds do not fit TIME"},
		{node: pq.Time(pq.Microsecond), stored: int64(-1), as: clock, err: "out of range for TIME"},

		{node: pq.Int(64), stored: int64(1), as: double, err: `column "x" is BIGINT, which cannot be read as DOUBLE`},
		{node: pq.Int(32), stored: int32(1), as: float, err: "is INTEGER, which cannot be read as FLOAT"},
		{node: pq.Int(32), stored: int32(1), as: date, err: "is INTEGER, which cannot be read as DATE"},
		{node: money, stored: int64(1), as: decimal(15, 1), err: "is DECIMAL(15,2), which cannot be read as DECIMAL(15,1)"},
		{node: pq.Time(pq.Microsecond), stored: int64(1), as: bigint, err: "is TIME, which cannot be read as BIGINT"},
	} {
		file := oneColumn(t, pq.Optional(c.node), []any{nil, nil, c.stored})
		got, err := scan(t, []table.Field{{Name: "X", Type: c.as}}, file)
		if c.err != "" {
			assert.ErrorContains(t, err, c.err)
			assert.ErrorContains(t, err, file.Path)
		} else if assert.NoError(t, err) {
			assert.Equal(t, []string{"NULL", "NULL", c.want}, texts(got[0], c.as))
		}
	}
}

func TestNullInNotNullField(t *testing.T) {
	values := sequence(25, func(i int) any { return int32(i) })
	values[22] = nil
	file := oneColumn(t, pq.Optional(pq.Int(32)), values, pq.MaxRowsPerRowGroup(10))
	_, err := scan(t, []table.Field{{Name: "x", Type: integer, NotNull: true}}, file)
	assert.EqualError(t, err, file.Path+`: row 23: column "x": NULL in a NOT NULL column`)
}

func TestColumnsMatchByName(t *testing.T) {
	file := save(t, t.TempDir(), "f", encode(t, pq.Group{"AB": pq.Int(64), "ab": pq.Int(64)}, [][]any{{1}, {2}}))
	got, err := scan(t, []table.Field{{Name: "ab", Type: bigint}, {Name: "AB", Type: bigint}}, file)
	require.NoError(t, err)
	assert.Equal(t, [][]any{{int64(2)}, {int64(1)}}, got)

	_, err = open([]table.Field{{Name: "Ab", Type: bigint}}, file)
	assert.ErrorContains(t, err, `more than one column "Ab"`)
	_, err = open([]table.Field{{Name: "c", Type: bigint}}, file)
	assert.EqualError(t, err, file.Path+`: no column "c", which the table has as BIGINT; `+unionHint)
}

func TestUnsupportedColumnsDoNotBlockOthers(t *testing.T) {
	type row struct {
		Odd struct {
			A int32 `parquet:"x"`
			B int32 `parquet:"X"`
		}
		Last int64
	}
	file := saveRows(t, []row{{Last: 7}})
	fields, err := infer(file)
	require.NoError(t, err)
	assert.NotEmpty(t, fields[0].Unsupported)
	got, err := scan(t, fields, file)
	require.NoError(t, err)
	assert.Equal(t, []any{int64(7)}, got[1])
}

func TestInferAcrossFiles(t *testing.T) {
	for _, c := range []struct {
		a, b pq.Node
		want table.Field
	}{
		{pq.Int(32), pq.Int(64), table.Field{Type: bigint, NotNull: true}},
		{pq.Int(32), pq.Optional(pq.Leaf(pq.FloatType)), table.Field{Type: double}},
		{pq.Int(64), pq.Decimal(2, 9, pq.Int32Type), table.Field{Type: decimal(21, 2), NotNull: true}},
		{pq.Optional(pq.Date()), pq.Timestamp(pq.Millisecond), table.Field{Type: zoned}},
		{pq.Uint(8), pq.Int(8), table.Field{Type: smallint, NotNull: true}},
		{pq.Uint(64), pq.Int(8), table.Field{Type: decimal(20, 0), NotNull: true}},
		{pq.List(pq.Int(32)), pq.List(pq.Int(64)), table.Field{Type: value.ListOf(bigint), NotNull: true}},
		{pq.Optional(pq.String()), pq.Variant(), table.Field{Unsupported: "VARIANT"}},
	} {
		a, b := oneColumn(t, c.a, nil), oneColumn(t, c.b, nil)
		c.want.Name = "x"
		for _, files := range [][]table.File{{a, b}, {b, a}} {
			fields, err := infer(files...)
			require.NoError(t, err)
			assert.Equal(t, []table.Field{c.want}, fields)
			_, err = open(fields, files...)
			assert.NoError(t, err)
		}
	}

	a, b := oneColumn(t, pq.Int(64), nil), oneColumn(t, pq.String(), nil)
	_, err := infer(a, b)
	assert.EqualError(t, err, b.Path+`: column "x" is VARCHAR, but BIGINT in `+a.Path)

	more := save(t, t.TempDir(), "f", encode(t, pq.Group{"x": pq.Int(64), "y": pq.Int(64)}, [][]any{nil, nil}))
	for _, files := range [][]table.File{{a, more}, {more, a}} {
		_, err = infer(files...)
		assert.EqualError(t, err, a.Path+`: no column "y", which `+more.Path+" has; declare the columns to read, or "+unionHint)
	}
}
