package csv

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/format/jsonl"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func TestNamesAreThoseOfInference(t *testing.T) {
	for text, f := range map[string]table.Format{
		"a,b\n1,2\n": Format, "a,b,\n1,2,\n": Format, "a,b,\n1,2,3\n": Format, `{"a":1}` + "\n" + `{"b":[],"A":2}`: jsonl.Format,
	} {
		names := func(f table.Format) (names []string) {
			fields, err := f.Infer(t.Context(), []table.File{texttest.Write(t, t.TempDir(), "t", text)}, nil)
			require.NoError(t, err)
			for _, field := range fields {
				names = append(names, field.Name)
			}
			return names
		}
		assert.Equal(t, names(f), names(table.NamesOnly(f)), text)
	}
}
