package jsonvalue_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/value"
)

func decode(d jsonvalue.Decoder, document, typeName string) string {
	var b value.Builder
	text, t := jsontoken.Pad(nil, document), value.MustType(typeName)
	b.Open()
	if err := d.Decode(&b, text, jsontoken.ValueAt(text, jsontoken.SkipSpace(text, 0)), t); err != nil {
		return err.Error()
	}
	return string(jsonvalue.Append(nil, b.Close().At(0), t))
}

func TestDecode(t *testing.T) {
	const document, typ = "{\"z\": 0,\n \"B\": [2.5, \"x\"], \"a\": {\"k\": true}}", "STRUCT(a MAP(VARCHAR, INTEGER), b INTEGER[])"
	assert.Equal(t, `{"a":{"k":1},"b":null}`, decode(jsonvalue.Decoder{}, document, typ))
	assert.Equal(t, `{"a":{"k":1},"b":[2,null]}`, decode(jsonvalue.Decoder{AnyCase: true, Lenient: true}, document, typ))
	assert.Equal(t, `"x" is not of the type INTEGER`, decode(jsonvalue.Decoder{AnyCase: true}, document, typ))
	assert.Equal(t, typ+` has no field for the key "z"`, decode(jsonvalue.Decoder{NoOtherKeys: true}, document, typ))
	assert.Equal(t, `an object lacks the key "b"`, decode(jsonvalue.Decoder{NoMissingKey: true}, document, typ))
}

func TestCompactFormIsDuckDBs(t *testing.T) {
	assert.Equal(t, `[1.1,100.0,0,-0.0,1E400,123456789012345678901234567890,1e21,1e-7,0.000001,"é/\u001F",NaN,true]`, decode(jsonvalue.Decoder{},
		`[1.10, 1e2, -0, -0.0, 1E400, 123456789012345678901234567890, 1e21, 0.0000001, 0.000001, "\u00e9\/\u001f", NaN, true]`, "JSON"))
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	f.Add("{\"a\": [1.50, {\"b\": \"\\n\"}],\r\n \"c\": null} ")
	f.Fuzz(func(t *testing.T, document string) {
		valid := jsontoken.Valid(document)
		if strings.ContainsAny(document, "NI") || len(document) > jsontoken.MaxDepth || !utf8.ValidString(document) {
			return
		}
		require.Equal(t, json.Valid([]byte(document)), valid)
		if valid && json.Unmarshal([]byte(document), new(any)) == nil {
			require.JSONEq(t, document, decode(jsonvalue.Decoder{}, document, "JSON"))
			decode(jsonvalue.Decoder{}, document, "STRUCT(a TUPLE(DATE, MAP(INTEGER, DOUBLE))[])")
		}
	})
}
