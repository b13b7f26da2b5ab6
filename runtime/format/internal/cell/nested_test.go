package cell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/value"
)

func drawJSON(t *rapid.T, depth int) string {
	space := rapid.SampledFrom([]string{"", "", " "}).Draw(t, "space")
	var parts []string
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth > 0 && kind == 0:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			parts = append(parts, drawJSON(t, depth-1))
		}
		return "[" + space + strings.Join(parts, ",") + "]"
	case depth > 0 && kind < 3:
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a", "b", "b", "A", "ab"}), 0, 3).Draw(t, "keys") {
			parts = append(parts, `"`+key+`"`+space+":"+space+drawJSON(t, depth-1))
		}
		return "{" + strings.Join(parts, space+","+space) + space + "}"
	}
	return rapid.SampledFrom(strings.Fields(`null 1 1 -7 300 0.25 -0.0 1e2 9007199254740993 true false NaN "x" "1" "\n"`)).Draw(t, "scalar")
}

func TestThePlainPathAgreesWithTheDecoder(t *testing.T) {
	types := []string{"STRUCT(a TINYINT, b VARCHAR)", "STRUCT(a DOUBLE[], b STRUCT(b BOOLEAN))", "DOUBLE[]", "STRUCT(a JSON, b JSON)[]", "VARCHAR[][]"}
	rapid.Check(t, func(t *rapid.T) {
		text, exact := drawJSON(t, 3), rapid.Bool().Draw(t, "exact")
		for _, name := range types {
			if text == "null" {
				continue
			}
			p := Parser{Type: value.MustType(name), Exact: exact, Within: Conventions{JSON: true}}
			got, err := p.parseString(text)
			got, p.nested.root.parts = strings.Clone(got), nil
			want, wantErr := p.parseString(text)
			require.Equal(t, wantErr == nil, err == nil, "%s as %s", text, name)
			require.Equal(t, want, got, "%s as %s", text, name)
		}
	})
}
