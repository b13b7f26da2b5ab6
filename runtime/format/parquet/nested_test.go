package parquet

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// The layouts are the examples of the format's LogicalTypes.md.
func TestLayoutsOfListsAndMaps(t *testing.T) {
	const required, optional, repeated = format.Required, format.Optional, format.Repeated
	group := func(r format.FieldRepetitionType, name string, m meaning, children ...[]element) []element {
		return append([]element{{name: name, repetition: r, children: len(children), annotation: annotation{meaning: m}}}, slices.Concat(children...)...)
	}
	leaf := func(r format.FieldRepetitionType, name string) []element {
		return []element{{name: name, repetition: r, isLeaf: true, physical: format.Int32}}
	}
	list := func(inner []element) []element { return group(optional, "x", isList, inner) }
	deep := func(n int) []element {
		return append(slices.Repeat([]element{{name: "a", children: 1}}, n), leaf(optional, "a")...)
	}
	for _, c := range []struct {
		elements []element
		want     string
	}{
		{list(group(repeated, "list", "", leaf(optional, "element"))), "INTEGER[]"},
		{list(group(repeated, "bag", "", leaf(required, "n"))), "INTEGER[]"},
		{list(leaf(repeated, "element")), "INTEGER[]"},
		{list(group(repeated, "element", "", leaf(required, "a"), leaf(required, "b"))), "STRUCT(a INTEGER, b INTEGER)[]"},
		{list(group(repeated, "array", "", leaf(required, "a"))), "STRUCT(a INTEGER)[]"},
		{list(group(repeated, "x_tuple", "", leaf(required, "a"))), "STRUCT(a INTEGER)[]"},
		{list(group(repeated, "array", isList, leaf(repeated, "array"))), "INTEGER[][]"},
		{leaf(repeated, "x"), "INTEGER[]"},
		{group(repeated, "x", "", leaf(repeated, "a")), "STRUCT(a INTEGER[])[]"},
		{group(optional, "x", isMap, group(repeated, "map", isMap, leaf(required, "k"), leaf(optional, "v"))), "MAP(INTEGER, INTEGER)"},
		{group(optional, "x", isMap, group(repeated, "key_value", "", leaf(required, "key"))), "INTEGER[]"},
		{group(optional, "x", isVariant, leaf(required, "value")), "VARIANT"},
		{list(group(repeated, "list", "")), "STRUCT with no fields"},
		{group(optional, "x", "", leaf(required, "a"), leaf(required, "A")), "STRUCT with an empty or repeated name"},
		{deep(value.MaxDepth + 1), tooDeep},
		{deep(100_000), tooDeep},
	} {
		s, err := newSchema(group(required, "", "", c.elements))
		require.NoError(t, err)
		assert.Equal(t, c.want, s.columns[0].typeName())
	}
}

type (
	item struct {
		N    *int32
		Tags []string `parquet:",list"`
	}
	basket struct {
		Items []item           `parquet:",list"`
		Sizes map[string]int64 `parquet:",optional"`
	}
)

func saveRows[T any](t *testing.T, rows []T, options ...pq.WriterOption) table.File {
	var out bytes.Buffer
	require.NoError(t, pq.Write(&out, rows, options...))
	return save(t, t.TempDir(), "f.parquet", out.Bytes())
}

func TestNestedValuesOfAnotherLibrary(t *testing.T) {
	rows := slices.Repeat([]basket{
		{Items: []item{{new(int32(1)), []string{"a", "b"}}, {}}, Sizes: map[string]int64{"s": 2}}, {}, {Items: []item{{Tags: []string{"c"}}}},
	}, 1000)
	for version := 1; version <= 2; version++ {
		file := saveRows(t, rows, pq.DataPageVersion(version), pq.PageBufferSize(500), pq.Compression(&pq.Snappy))
		fields, err := infer(file)
		require.NoError(t, err)
		got, err := scan(t, fields, file)
		require.NoError(t, err)
		assert.Equal(t, slices.Repeat([]string{"[{'N': 1, 'Tags': [a, b]}, {'N': NULL, 'Tags': []}]", "[]", "[{'N': NULL, 'Tags': [c]}]"}, 1000), texts(got[0], fields[0].Type))
		assert.Equal(t, slices.Repeat([]string{"{s=2}", "NULL", "NULL"}, 1000), texts(got[1], fields[1].Type))
		for seed := range uint64(3) {
			checkLazyScan(t, rand.New(rand.NewPCG(seed, 0)), fields, file)
		}
	}
}

func TestDeclaredNestedTypes(t *testing.T) {
	file := saveRows(t, []basket{{Items: []item{{new(int32(300)), []string{"a"}}}}})
	for spelling, want := range map[string]string{
		"STRUCT(tags BLOB[], n DECIMAL(5,1))[]": "[{'tags': [a], 'n': 300.0}]",
		"STRUCT(N BIGINT)[]":                    "[{'N': 300}]",
		"STRUCT(N TINYINT)[]":                   `row 1: column "Items": 300 does not fit TINYINT`,
		"STRUCT(N DATE)[]":                      `column "Items.N" is INTEGER, which cannot be read as DATE`,
		"STRUCT(N INTEGER, M INTEGER)[]":        `column "Items" has no field "M"; ` + unionHint,
		"VARCHAR":                               `column "Items" is STRUCT(N INTEGER, Tags VARCHAR[])[], which cannot be read as VARCHAR`,
	} {
		typ := value.MustType(spelling)
		if got, err := scan(t, []table.Field{{Name: "items", Type: typ}}, file); err != nil {
			assert.EqualError(t, err, file.Path+": "+want)
		} else {
			assert.Equal(t, []string{want}, texts(got[0], typ))
		}
	}
}

func TestUnionByName(t *testing.T) {
	type (
		before struct {
			Gone string
			S    struct{ A int32 }
		}
		after struct {
			S   struct{ B, A int64 }
			New []float64 `parquet:",list"`
		}
	)
	a, b := before{Gone: "x"}, after{New: []float64{1.5}}
	a.S.A, b.S.A, b.S.B = 1, 2, 3
	files, options := []table.File{saveRows(t, []before{a}), saveRows(t, []after{b})}, table.Options{unionOption: "true"}
	_, err := infer(files...)
	require.ErrorContains(t, err, unionHint)

	fields, err := Format.Infer(t.Context(), files, options)
	require.NoError(t, err)
	require.Equal(t, []table.Field{
		{Name: "Gone", Type: varchar}, {Name: "S", Type: value.MustType("STRUCT(A BIGINT, B BIGINT)"), NotNull: true}, {Name: "New", Type: value.ListOf(double)},
	}, fields)
	s, err := Format.Open(context.Background(), &table.Table{Fields: fields, Options: options}, files, inTurn)
	require.NoError(t, err)
	got, err := scanSource(t, fields, s)
	require.NoError(t, err)
	for i, want := range [][]string{{"x", "NULL"}, {"{'A': 1, 'B': NULL}", "{'A': 2, 'B': 3}"}, {"NULL", "[1.5]"}} {
		assert.Equal(t, want, texts(got[i], fields[i].Type))
	}
}

// FuzzNested gives arbitrary levels to the leaves of a map from numbers to lists.
func FuzzNested(f *testing.F) {
	f.Add([]byte{0x20, 0x21, 0x00, 0x10}, []byte{0x50, 0x42, 0x21, 0x00, 0x10})
	f.Add([]byte{0x20, 0x21}, []byte{0x50, 0x00})
	f.Add([]byte{0x70, 0x23}, []byte{0x51})
	data, err := written([]table.Field{{Name: "m", Type: value.MustType("MAP(INTEGER, INTEGER[])")}}, [][]any{nil}, nil)
	require.NoError(f, err)
	footer, err := readFooter(f.Context(), save(f, f.TempDir(), "f", data))
	require.NoError(f, err)
	from := &footer.schema.columns[0]
	c, err := binder{}.convert(from, table.Field{Type: from.typ}, "m")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, keys, elements []byte) {
		r := nestedReader{part: newPart(&c)}
		defer r.release()
		for i, entries := range [][]byte{keys, elements} {
			l := r.leaves[i]
			for _, both := range entries {
				l.definitions, l.repetitions = append(l.definitions, both>>4&7), append(l.repetitions, both&3)
			}
			l.values.Ints = make([]int64, bytes.Count(l.definitions, []byte{l.conversion.from.definition}))
		}
		var v column.Vector
		for row := int64(0); ; row += 1 + row%2 {
			if _, err := r.load(&v, row, 1); err != nil {
				return
			}
			texts(valuesOf(t, &v, from.typ, 1), from.typ)
		}
	})
}
