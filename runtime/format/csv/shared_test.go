//go:build shared

package csv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

func sharedFiles(t *testing.T, pattern string) []table.File {
	files, err := table.List(filepath.Join(os.Getenv("RDDC_SHARED"), "data", "csv", pattern))
	require.NoError(t, err)
	return files
}

func TestSpectrum(t *testing.T) {
	for _, file := range sharedFiles(t, "spectrum/*.csv") {
		answer, err := os.ReadFile(strings.TrimSuffix(file.Path, "csv") + "json")
		require.NoError(t, err)
		var records []map[string]string
		require.NoError(t, json.Unmarshal(answer, &records))
		var list string
		want := make([]string, len(records))
		for name := range records[0] {
			for i, record := range records {
				if list != "" {
					want[i] += "|"
				}
				want[i] += record[name]
			}
			list += name + " VARCHAR, "
		}
		got, err := texttest.Rows(&table.Table{Format: Format, Fields: texttest.Fields(list)}, file)
		require.NoError(t, err)
		assert.Equal(t, want, got, file.Path)
	}
}

func TestRealFiles(t *testing.T) {
	small := format{scan.Sizes{Partition: 10_000, Batch: 4096}}
	for _, c := range []struct {
		name, field string
		options     opts
		rows, count int
		sum         float64
	}{
		{name: "airports.csv", rows: 3376},
		{name: "birdstrikes.csv", field: "Speed IAS in knots BIGINT", rows: 10000, count: 7164},
		{name: "birdstrikes.csv", field: "Cost Total $ BIGINT", rows: 10000, sum: 40545276},
		{name: "zipcodes.csv", rows: 42049},
		{name: "seattle-weather.csv", field: "precipitation DECIMAL", rows: 1461, sum: 442600},
		{name: "unemployment.tsv", field: "rate DOUBLE", rows: 3218, sum: 289.347},
		{name: "flights-airport.csv", field: "count INTEGER", rows: 5366, sum: 7009728},
		{name: "bechdel-movies.csv", field: "domgross BIGINT", options: opts{"null": "#N/A"}, rows: 1794, count: 1777, sum: 122847649792},
		{name: "avengers.csv", options: opts{"encoding": "windows-1252"}, rows: 173},
	} {
		files := sharedFiles(t, "real/"+c.name)
		all, err := texttest.Rows(&table.Table{Format: small, Options: c.options}, files...)
		require.NoError(t, err)
		assert.Len(t, all, c.rows, c.name)
		if c.field == "" {
			continue
		}
		values, err := texttest.Rows(&table.Table{Format: small, Options: c.options, Fields: texttest.Fields(c.field)}, files...)
		require.NoError(t, err)
		count, sum := 0, 0.0
		for _, v := range values {
			if f, err := strconv.ParseFloat(v, 64); err == nil {
				count, sum = count+1, sum+f
			}
		}
		if c.count != 0 {
			assert.Equal(t, c.count, count, c.field)
		}
		if c.sum != 0 {
			assert.InDelta(t, c.sum, sum, 1e-6, c.field)
		}
	}
}

func TestZipCodesKeepTheirZeros(t *testing.T) {
	all, err := texttest.Rows(&table.Table{Format: Format}, sharedFiles(t, "real/zipcodes.csv")...)
	require.NoError(t, err)
	assert.Equal(t, 3256, strings.Count("\n"+strings.Join(all, "\n"), "\n0"))
}

func TestRealFileInAnotherEncoding(t *testing.T) {
	_, err := texttest.Rows(&table.Table{Format: Format}, sharedFiles(t, "real/avengers.csv")...)
	assert.ErrorContains(t, err, "OPTIONS (encoding")
}
