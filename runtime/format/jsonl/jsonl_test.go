package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func rows(r ...string) []string { return r }

func TestCases(t *testing.T) {
	const ab = "a BIGINT, b VARCHAR"
	long := strings.Repeat("k", 30)
	for _, c := range []texttest.Case{
		{Name: "any order", Text: `{"a":1,"b":"x"}` + "\n" + `{ "b" : "y" , "c":[{}], "a":  2 } `, Fields: ab, Rows: rows("1|x", "2|y")},
		{Name: "nulls", Text: "{}\n{ }\n" + `{"a":null,"b":""}`, Fields: ab, Rows: rows("∅|∅", "∅|∅", "∅|")},
		{Name: "line ends", Text: "\ufeff{\"a\":1}\r\n\r\n  \n {\"a\":2}\r{\"a\":3}\n\n", Rows: rows("1", "2", "3")},
		{Name: "escapes", Text: `{"\u0062":"\"\\\/\n\u00e9\ud83d\ude00\ud83d\u0041"}`, Fields: "b VARCHAR", Rows: rows("\"\\/\né😀\ufffdA")},
		{Name: "nested", Text: `{"b":{"k": [1, "}\n"]}}` + "\n" + `{"b":1.50}`, Fields: "b VARCHAR", Rows: rows(`{"k": [1, "}\n"]}`, "1.50")},
		{Name: "case", Text: `{"A":1}` + "\n" + `{"A":0,"a":2}` + "\n" + `{"a":3,"A":0}`, Fields: "a BIGINT", Rows: rows("1", "2", "3")},
		{Name: "long keys", Text: `{"` + long + `1":1}` + "\n" + `{"` + long + `2":2}`, Rows: rows("1|∅", "∅|2")},
		{Name: "numbers in strings", Text: `{"a":"12"}` + "\n" + `{"a":12.0}`, Fields: "a INTEGER", Rows: rows("12", "12")},
		{Name: "not finite", Text: `{"a":NaN}` + "\n" + `{"a":-Infinity}`, Inferred: "a DOUBLE", Rows: rows("NaN", "-Inf")},
		{Name: "empty file", Fields: ab},
		{
			Name: "inferred",
			Text: `{"i":1,"f":1,"s":"1","d":"2026-01-31","n":[1],"z":null,"big":12345678901234567890}` + "\n" +
				`{"F":0.5,"ok":true,"t":"2026-01-31T10:00:00Z"}`,
			Inferred: "i BIGINT, f DOUBLE, s VARCHAR, d DATE, n BIGINT[], z VARCHAR, big VARCHAR, ok BOOLEAN, t TIMESTAMP",
			Rows:     rows("1|1|1|2026-01-31|[1]|∅|12345678901234567890|∅|∅", "∅|0.5|∅|∅|∅|∅|∅|1|2026-01-31 10:00:00"),
		},
		{
			Name: "inferred nested",
			Text: `{"s":{"x":1,"y":[1,2.5]},"l":[{"k":"2026-01-31"}],"mixed":{"x":1},"m":{"a":1,"A":"b"},"e":[]}` + "\n" +
				`{"s":{"z":"007","X":null},"l":[null],"mixed":[1],"m":{}}`,
			Inferred: "s STRUCT(x_BIGINT,_y_DOUBLE[],_z_VARCHAR), l STRUCT(k_DATE)[], mixed VARCHAR, m MAP(VARCHAR,_JSON), e VARCHAR[]",
			Rows:     rows(`{'x': 1, 'y': [1.0, 2.5], 'z': NULL}|[{'k': 2026-01-31}]|{"x":1}|{a=1, A='"b"'}|[]`, `{'x': NULL, 'y': NULL, 'z': 007}|[NULL]|[1]|{}|∅`),
		},
		{
			Name: "declared types", Fields: "j JSON, s STRUCT(a_INTEGER), t TIME, u UBIGINT, b BLOB, z TIMESTAMP_WITH_TIME_ZONE",
			Text: `{"j":"a\n","s":{"other":1,"a":"2"},"t":"10:30:00","u":18446744073709551615,"b":"\\x00a","z":"2026-01-01T10:00:00+02:00"}`,
			Rows: rows(`"a\n"|{'a': 2}|10:30:00|18446744073709551615|\x00a|2026-01-01 08:00:00+00`),
		},
		{Name: "a fraction in a list", Text: `{"a":[1]}` + "\n" + `{"a":[1.5]}`, Fields: "a INTEGER[]", Error: `t:2: column "a": "[1.5]" does not fit: 1.5 is not of the type INTEGER`},
		{
			Name: "skipping", Fields: "a BIGINT!, b DATE", Options: table.Options{"on_error": "skip"}, Rows: rows("1|∅", "5|∅"),
			Text: "[\n{\"a\":1}\n{\"a\":2\n{}\n{\"a\":3,\"b\":4}\n{\"c\":\"\xe9\"}\n{\"a\":5}\n{\"a\":",
		},

		{Name: "bad value", Text: `{"a":1}` + "\n\n" + `{"a":1.5}`, Fields: ab, Error: `t:3: column "a": "1.5" is not a BIGINT`},
		{Name: "not null", Text: `{"a":1}` + "\n{}", Fields: "a BIGINT!", Error: `t:2: column "a" is NOT NULL`},
		{Name: "bad line", Text: `{"a":1}` + "\n" + `{"a":1,"c":tru}` + "\n{}", Fields: ab, Error: `t:2: invalid JSON at byte 12 of the object: "tru}"`},
		{Name: "cut short", Text: `{"a":1}` + "\n" + `{"b":"x`, Error: "t:2: invalid JSON: the line ends inside an object"},
		{Name: "array", Text: `[{"a":1}]`, Error: "t:1: the line begins an array"},
		{Name: "two objects", Text: `{"a":1}{"a":2}`, Fields: ab, Error: "t:1: invalid JSON"},
		{Name: "repeated key", Text: `{"a":1,"a":2}`, Fields: ab, Error: `t:1: column "a" has a second value`},
		{Name: "keys that differ in case", Text: `{"e":1,"E":2}`, Error: `t:1: the keys "e" and "E" would be one column`},
		{Name: "deep", Text: `{"c":` + strings.Repeat("[", 5000), Fields: ab, Error: "t:1: JSON is nested deeper than the limit"},
		{Name: "not UTF-8", Text: "{}\n{\"c\":\"\xe9\"}", Fields: ab, Error: "t:2: the text is not UTF-8"},
		{Name: "UTF-16", Text: "\xff\xfe{\x00}\x00", Error: "t:1: the text is not UTF-8"},
		{Name: "no keys", Text: "{}", Error: "the file has no keys"},
	} {
		c.Check(t, Format, format{scan.Sizes{Partition: 5, Batch: 3}})
	}
}

func TestKeyAfterTheSample(t *testing.T) {
	late := func(lines int) string { return strings.Repeat(`{"a":1}`+"\n", lines) + `{"a":1,"b":7}` }
	dir := t.TempDir()
	got, err := texttest.Rows(&table.Table{Format: Format}, texttest.Write(t, dir, "t", late(scan.SampleRows-1)))
	require.NoError(t, err)
	assert.Equal(t, "1|7", got[len(got)-1])

	file := texttest.Write(t, dir, "t", late(50000))
	_, err = texttest.Rows(&table.Table{Format: Format}, file)
	assert.ErrorContains(t, err, `t:50001: the key "b" is not in the first rows`)

	got, err = texttest.Rows(&table.Table{Format: Format}, file, texttest.Write(t, dir, "u", `{"b":1}`+"\n"+`{"b":0.5}`))
	require.NoError(t, err)
	assert.Equal(t, rows("1|7", "∅|1", "∅|0.5"), got[50000:])
}

func TestMoreKeysThanAreRemembered(t *testing.T) {
	var text strings.Builder
	var want []string
	for i := range 2 * maxKeys {
		fmt.Fprintf(&text, `{"k%d":0,%*s"a":%[1]d}`+"\n", i, i%7, "")
		want = append(want, fmt.Sprint(i))
	}
	texttest.Case{Text: text.String(), Fields: "a BIGINT", Rows: want}.Check(t, Format)
}

func anyJSON(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(), rapid.String().AsAny(),
	}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

// decoded is what encoding/json finds under a key of an object.
func decoded(t require.TestingT, line []byte, key string) string {
	var object map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(line, &object))
	text := string(object[key])
	if text == "" || text == "null" {
		return texttest.Null
	}
	if text[0] == '"' {
		require.NoError(t, json.Unmarshal(object[key], &text))
	}
	return text
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	dir := t.TempDir()
	objects := rapid.SliceOfN(rapid.MapOf(rapid.SampledFrom([]string{"a", "<", "c", "other"}), anyJSON(2)), 0, 10)
	rapid.Check(t, func(t *rapid.T) {
		var text bytes.Buffer
		var want []string
		for _, object := range objects.Draw(t, "objects") {
			line, err := json.Marshal(object)
			require.NoError(t, err)
			text.Write(append(line, '\n'))
			want = append(want, decoded(t, line, "c")+"|"+decoded(t, line, "<")+"|"+decoded(t, line, "a"))
		}
		got, err := texttest.Rows(&table.Table{
			Format: format{scan.Sizes{Partition: rapid.Int64Range(1, 300).Draw(t, "partition"), Batch: rapid.IntRange(1, 600).Draw(t, "batch")}},
			Fields: texttest.Fields("c VARCHAR, < VARCHAR, a VARCHAR"),
		}, texttest.Write(t, dir, "t", text.String()))
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

// FuzzRead requires that no text causes a panic, and that a line is accepted just
// when encoding/json accepts it, whether or not its keys were predicted.
func FuzzRead(f *testing.F) {
	f.Add(`{"1":"\ud83d\ude00","b":[1.5e3,{"c":null}], "d":false}`)
	f.Add(`{"1":-01,}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		file := texttest.Write(t, dir, "t", `{"1":0,"b":0}`+"\n"+line+"\n"+line)
		_, _ = texttest.Rows(&table.Table{Format: Format}, file)
		got, err := texttest.Rows(&table.Table{Format: Format, Fields: texttest.Fields("1 VARCHAR")}, file)
		if strings.ContainsAny(line, "\r\n\ufeffNI") || strings.Trim(line, " \t") == "" || len(line) > jsontoken.MaxDepth ||
			err != nil && strings.Contains(err.Error(), "second value") {
			return
		}
		valid := json.Valid([]byte(line)) && utf8.ValidString(line) && strings.TrimSpace(line)[0] == '{'
		require.Equal(t, valid, err == nil, "%v", err)
		if valid {
			want := decoded(t, []byte(line), "1")
			require.Equal(t, rows("0", want, want), got)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, `{"id":%d,"price":%d.%02d,"day":"2026-01-%02d","tags":["a","b"],"note":"nothing to remark upon"}`+"\n",
			i, i*31%90_000, i%100, i%28+1)
	}
	fields := texttest.Fields("id BIGINT, price DOUBLE, day DATE, note VARCHAR")
	source, err := texttest.Open(&table.Table{Format: Format, Fields: fields}, texttest.Write(b, b.TempDir(), "t", text.String()))
	require.NoError(b, err)
	for name, wanted := range map[string][]int{"count": nil, "all": {0, 1, 2, 3}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, texttest.Scan(source, wanted, func(*column.Batch) {}))
			}
		})
	}
}
