//go:build shared

package jsonl

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/texttest"
)

func TestEarthquakes(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(os.Getenv("RDDC_SHARED"), "data", "csv", "real", "earthquakes.jsonl"))
	require.NoError(t, err)
	c := texttest.Case{Text: string(text), Inferred: "type VARCHAR, properties VARCHAR, geometry VARCHAR, id VARCHAR"}
	for line := range bytes.Lines(text) {
		c.Rows = append(c.Rows, "Feature|"+decoded(t, line, "properties")+"|"+decoded(t, line, "geometry")+"|"+decoded(t, line, "id"))
	}
	require.Len(t, c.Rows, 1707)
	c.Check(t, Format)
}
