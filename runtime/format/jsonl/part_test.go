package jsonl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func TestPartsAreThoseOfTheWholeValue(t *testing.T) {
	const text = `{"id":"a\n","s":{"n":1,"t":"x\u00e9","in":{"d":"2026-01-31","j":{"k": 1.50},"l":[1.5,null]}},"items":[{"k":"a","p":{"x":1}},null,{"p":null,"other":[{}]}]}
{"id":"b","items":[ { "P" : { "x" : "2" } , "k":1e2 } ],"s":{"in":null,"T":{"a": [1, "\u0041"]},"n":"7"}}
{"s":null,"items":[]}
{}
{"id":"c","ITEMS":[{"k":"lost"}],"S":{"n":5},"s":{"t":true},"items":[{"k":"kept"}],"Items":[{}]}
`
	fields := texttest.Fields("id VARCHAR, s STRUCT(n_INTEGER,_t_VARCHAR,_in_STRUCT(d_DATE,_j_JSON,_l_DOUBLE[])), items STRUCT(k_VARCHAR,_p_STRUCT(x_DECIMAL(20,1)))[]")
	file := texttest.Write(t, t.TempDir(), "t", text+strings.Repeat(text[:strings.LastIndex(text, `{"id"`)], 30))
	for _, f := range []table.Format{Format, format{scan.Sizes{Partition: 500, Batch: 3}}} {
		source, err := texttest.Open(&table.Table{Format: f, Fields: fields}, file)
		require.NoError(t, err)
		texttest.CheckParts(t, source, fields)
	}
}

func TestAListLongerThanABatch(t *testing.T) {
	fields := texttest.Fields("id BIGINT, l BIGINT[]")
	file := texttest.Write(t, t.TempDir(), "t", `{"id":1,"l":[`+strings.Repeat("7,", 70000)+"8]}\n"+`{"id":2,"l":[9]}`)
	source, err := texttest.Open(&table.Table{Format: Format, Fields: fields}, file)
	require.NoError(t, err)
	got, err := texttest.PartRows(source, fields, 0, 2)
	require.NoError(t, err)
	require.Len(t, got, 70002)
	assert.Equal(t, rows("1|7|", "1|8|", "2|9|"), got[69999:])
}

func TestFaultsInParts(t *testing.T) {
	fields := texttest.Fields("s STRUCT(l_STRUCT(n_INTEGER)[])")
	for line, want := range map[string]string{
		`{"s":3}`:                        `t:2: column "s": "3" does not fit STRUCT(l STRUCT(n INTEGER)[])`,
		`{"s":{"l":{}}}`:                 `t:2: column "s.l": "{}" does not fit STRUCT(n INTEGER)[]`,
		`{"s":{"l":[{"n":1},{"n":.5}]}}`: `t:2: invalid JSON at byte 25`,
		`{"s":{"l":[{"n":1} {}]}}`:       `t:2: invalid JSON at byte 20`,
		`{"s":{"l":[{"n":1.5}]}}`:        `t:2: column "s.l[].n": "1.5" is not an INTEGER`,
		`{"s":{"l":[{"n":1,"N":2}]}}`:    `t:2: column "s.l[].n" has a second value, under the key "N"`,
		`{"s":{"l":[],"l":[]}}`:          `t:2: column "s.l" has a second value`,
		`{"s":{"l":[{"m":1}]}}`:          `t:2: the key "m" is not in the first rows`,
	} {
		source, err := texttest.Open(&table.Table{Format: Format, Fields: fields, Inferred: true}, texttest.Write(t, t.TempDir(), "t", "{}\n"+line))
		require.NoError(t, err)
		_, err = texttest.PartRows(source, fields, 3)
		assert.ErrorContains(t, err, want)
	}
}
