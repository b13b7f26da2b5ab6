package jsonpath_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/jsonpath"
)

// fails reports whether f fails as a query may. Any other panic goes on.
func fails(f func()) (failed bool) {
	defer func() {
		if r := recover(); r != nil {
			_, failed = r.(fn.Error), true
		}
	}()
	f()
	return false
}

func TestAMistakeAfterTheValueIsStillFound(t *testing.T) {
	const document = `{"a": 1, "b": [}`
	assert.PanicsWithError(t, `malformed JSON at byte 16 of "{\"a\": 1, \"b\": [}"`, func() {
		jsonpath.Exists(new(fn.Buffer), document, jsonpath.Compile("a", jsonpath.Checked))
	})
	assert.False(t, jsonpath.Exists(new(fn.Buffer), document, jsonpath.Compile("a", jsonpath.Forgiven)))
}

func TestDeepDocumentsAreRefused(t *testing.T) {
	const depth = 100_000
	document := strings.Repeat("[", depth) + strings.Repeat("]", depth)
	assert.True(t, fails(func() {
		jsonpath.Exists(new(fn.Buffer), document, jsonpath.Compile("$"+strings.Repeat("[0]", depth), jsonpath.Checked))
	}))
}

// A search fails just for what is not JSON, wherever the path leads it, and finds only JSON.
func FuzzSearch(f *testing.F) {
	f.Add(`{"a": [1, {"b\u0020": "x"}], "c": {}}`, `$.a[#-1]."b "`)
	f.Add(`[[1], [2, 3],]`, `$[*][1]`)
	f.Add("{\"a/b\":\n[0]}", `/a~1b/0`)
	f.Fuzz(func(t *testing.T, document, source string) {
		var path *jsonpath.Path
		if fails(func() { path = jsonpath.Compile(source, jsonpath.Checked) }) {
			return
		}
		var b fn.Buffer
		require.Equal(t, !jsonpath.Valid(document), fails(func() { jsonpath.Matches(&b, document, path) }))
		if json.Valid([]byte(document)) && jsonpath.Valid(document) && !path.Many() {
			found, ok := jsonpath.Extract(&b, document, path)
			require.Equal(t, ok, json.Valid([]byte(found)))
			early, _ := jsonpath.Extract(&b, document, jsonpath.Compile(source, jsonpath.Trusted))
			require.Equal(t, found, early)
		}
	})
}

func TestOnlyAValidDocumentIsCheckedJustOnce(t *testing.T) {
	var b fn.Buffer
	first, last := jsonpath.Compile("a", jsonpath.Checked), jsonpath.Compile("b", jsonpath.Forgiven)
	for _, c := range []struct{ document, a, b string }{
		{`{"a": 1, "b": 2}`, "1", "2"}, {`{"a": 3, "b": 4}`, "3", "4"}, {`{"a": 3, "b": 4]`, "", ""},
		{`{"a": 3, "b": 4}`, "3", "4"}, {"{\"a\": 5,\n\"b\": 6}", "5", "6"}, {``, "", ""},
	} {
		for range 2 {
			var got string
			fails(func() { got, _ = jsonpath.Text(&b, c.document, first) })
			assert.Equal(t, c.a, got, c.document)
			got, _ = jsonpath.SparkText(&b, c.document, last)
			assert.Equal(t, c.b, got, c.document)
		}
	}
}
