package value_test

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/value"
)

func typeNamed(t testing.TB, name string) value.Type {
	typ, err := value.ParseType(name)
	require.NoError(t, err, name)
	return typ
}

// checkLists checks that lists of what gen draws read back, and sort as their bytes do.
func checkLists[T any](t *testing.T, name string, gen *rapid.Generator[T], compare func(a, b T) int) {
	typ := typeNamed(t, name)
	rapid.Check(t, func(t *rapid.T) {
		lists := rapid.SliceOfN(rapid.SliceOf(rapid.Ptr(gen, true)), 2, 2).Draw(t, "lists")
		lists[1] = slices.Concat(lists[0][:len(lists[0])/2], lists[1])
		var b value.Builder
		b.Open()
		for _, list := range lists {
			b.Open()
			for _, v := range list {
				if v == nil {
					b.Null()
				} else {
					b.Value(*v, typ)
				}
			}
			b.Close()
		}
		both := b.Close()
		for i, list := range lists {
			n := both.At(i).Nested()
			require.Equal(t, len(list), n.Len())
			for j, it := range n.All() {
				require.Equal(t, n.At(j), it)
				if require.Equal(t, list[j] == nil, it.IsNull()); list[j] != nil {
					require.Equal(t, *list[j], it.Value(typ))
				}
			}
		}
		want := slices.CompareFunc(lists[0], lists[1], func(a, b *T) int {
			switch {
			case a != nil && b != nil:
				return compare(*a, *b)
			case a != nil:
				return -1
			case b != nil:
				return 1
			}
			return 0
		})
		require.Equal(t, want, cmp.Compare(both.At(0).Canonical(), both.At(1).Canonical()))
	})
}

func TestNestedValuesReadBackAndSortByTheirBytes(t *testing.T) {
	checkLists(t, "BIGINT", rapid.Int64(), cmp.Compare)
	checkLists(t, "DOUBLE", rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), math.Inf(-1)})), cmp.Compare)
	checkLists(t, "BLOB", rapid.StringOf(rapid.RuneFrom([]rune("\x00\x01\x02aÿ"))), cmp.Compare)
	checkLists(t, "UUID", rapid.Make[value.Int128](), value.Int128.Compare)
	checkLists(t, "INTERVAL", rapid.OneOf(rapid.Make[value.Span](), rapid.SampledFrom([]value.Span{{Months: 1}, {Days: 30}})),
		func(a, b value.Span) int { return a.Normal().Compare(b.Normal()) })
}

func TestLongListsHaveWiderOffsets(t *testing.T) {
	for _, count := range []int{0, 1, 255, 256, 70_000} {
		var b value.Builder
		b.Open()
		for i := range count {
			b.Int(int64(i))
		}
		n := b.Close()
		require.Equal(t, count, n.Len())
		for i := range count {
			require.Equal(t, int64(i), n.At(i).Int())
		}
	}
}

// The expected texts are DuckDB's.
func TestTextForms(t *testing.T) {
	for _, c := range [][3]string{
		{"VARCHAR[]", `[a, b c , 'x,y', "q", null, 'null', [1, 2], '', "a\"b", 'it\'s']`, `[a, b c, 'x,y', q, NULL, 'null', '[1, 2]', '', 'a"b', 'it\'s']`},
		{"INTEGER[][]", "[[1,2], NULL, [ ]]", "[[1, 2], NULL, []]"},
		{`STRUCT("a ""b" TIME, c DOUBLE, d DATE)`, `{c: 2, 'a "b': '1:2:3'}`, `{'a "b': '01:02:03', 'c': 2.0, 'd': NULL}`},
		{"TUPLE(INTEGER)", "(1)", "(1,)"},
		{"MAP(VARCHAR, DECIMAL(4,1)[])", "{a=[1], 'k=' = null}", "{a=[1.0], 'k='=NULL}"},
		{"BLOB", `\x00a"`, `\x00a\x22`},
		{"UUID", "{A0EEBC999c0b-4ef8-bb6d-6bb9bd380a11}", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{"UBIGINT", "18446744073709551615", "18446744073709551615"},
		{"TIME", "2020-01-01 1:2:3.5", "01:02:03.5"},
		{"TIMESTAMP WITH TIME ZONE", "2020-01-01 01:02:03.123456789+02", "2019-12-31 23:02:03.123456+00"},
		{"TIMESTAMP_NS", "1969-12-31 23:59:59.00000012", "1969-12-31 23:59:59.00000012"},
		{"TIMESTAMP_MS", "2020-01-01 01:02:03.9876", "2020-01-01 01:02:03.988"},
		{"TIMESTAMP_S", "2020-01-01 01:02:03.9", "2020-01-01 01:02:04"},
	} {
		typ := typeNamed(t, c[0])
		for _, text := range c[1:] {
			v, err := value.Parse(text, typ)
			require.NoError(t, err, text)
			assert.Equal(t, c[2], value.Format(v, typ))
		}
	}
	for _, c := range [][2]string{
		{"INTEGER[]", "[1, x]"}, {"VARCHAR[]", "['a]"}, {"STRUCT(a INTEGER)", "{z: 1}"}, {"MAP(VARCHAR, INTEGER)", "{a=1, a=2}"},
		{"UTINYINT", "256"}, {"UBIGINT", "-1"}, {"TIME", "25:00"}, {"BLOB", "é"}, {"UUID", "a0ee"}, {"TIMESTAMP_NS", "2300-01-01"},
	} {
		_, err := value.Parse(c[1], typeNamed(t, c[0]))
		assert.Error(t, err, c)
	}
}

func TestTypesPastTheDepthLimitAreRefused(t *testing.T) {
	assert.Equal(t, value.MaxDepth, typeNamed(t, "DATE"+strings.Repeat("[]", value.MaxDepth)).Depth())
	_, err := value.ParseType("DATE" + strings.Repeat("[]", value.MaxDepth+1))
	assert.Error(t, err)
}

func FuzzNestedTextReadsBack(f *testing.F) {
	f.Add(`{k=[{a: 'x\'', b: 1.5}, null], 'a b'=[]}`)
	typ := typeNamed(f, "MAP(VARCHAR, STRUCT(a VARCHAR, b DOUBLE)[])")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = value.ParseType(text)
		if v, err := value.Parse(text, typ); err == nil {
			again, err := value.Parse(value.Format(v, typ), typ)
			require.NoError(t, err)
			require.Equal(t, v, again)
		}
	})
}
