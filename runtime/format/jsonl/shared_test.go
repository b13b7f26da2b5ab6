//go:build shared

package jsonl

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func TestEarthquakes(t *testing.T) {
	files, err := table.List(filepath.Join(os.Getenv("RDDC_SHARED"), "data", "csv", "real", "earthquakes.jsonl"))
	require.NoError(t, err)
	quakes := &table.Table{Format: Format}
	source, err := texttest.Open(quakes, files...)
	require.NoError(t, err)
	assert.Equal(t, value.MustType(`STRUCT(type VARCHAR, coordinates DOUBLE[])`), quakes.Fields[2].Type)
	properties := quakes.Fields[1].Type
	rows, felt, strongest := 0, 0, 0.0
	require.NoError(t, texttest.Scan(source, []int{1, 2}, func(b *column.Batch) {
		for row := range b.Rows {
			fields := value.Nested(b.Columns[0].Strings.At(row))
			if rows++; !fields.At(properties.FieldNamed("felt")).IsNull() {
				felt++
			}
			strongest = max(strongest, fields.At(properties.FieldNamed("mag")).Float())
		}
	}))
	assert.Equal(t, []any{1707, 127, 6.4}, []any{rows, felt, strongest})
}
