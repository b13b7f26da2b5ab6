package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// inferred writes a table's file into dir, which is also the cache of a new catalog.
func inferred(t *testing.T, dir, text string) (*Live, *ir.Table) {
	path := filepath.Join(dir, "t.csv")
	if old, _ := os.ReadFile(path); string(old) != text {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	}
	live := NewLive(t.Context(), (&job.Flags{CacheDir: dir}).Engine())
	declared := &ir.Table{Table: table.Table{Name: "T", Format: csv.Format, Location: path, Inferred: true}}
	require.NoError(t, live.Infer(declared))
	return live, declared
}

const small = "n,x,s,none\n1,0.5,a,\n3,inf,a,\n,-2,b,\n3,nan,a,\n"

func TestSmallTablesAreCountedExactly(t *testing.T) {
	live, declared := inferred(t, t.TempDir(), small)
	assert.Equal(t, &ir.TableStats{Rows: 4, Fields: []ir.FieldStats{
		{Distinct: 2, Nulls: 0.25, Min: 1, Max: 3}, {Distinct: 4, Min: -2, Max: 0.5}, {Distinct: 2}, {Nulls: 1},
	}}, live.Stats(declared))

	live, declared = inferred(t, t.TempDir(), "n\n")
	assert.Zero(t, live.Stats(declared).Rows)
}

func TestLargeTablesAreEstimated(t *testing.T) {
	const rows = 3 * maxSampledRows
	var text strings.Builder
	text.WriteString("unique,sorted,few,daily\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,%d,%d,%d\n", rows+i, rows+i/4, i%100, i/3000)
	}
	live, declared := inferred(t, t.TempDir(), text.String())
	stats := live.Stats(declared)
	assert.InEpsilon(t, rows, stats.Rows, 0.2)
	for i, distinct := range []float64{rows, rows / 4, 100, rows / 3000} {
		assert.InEpsilon(t, distinct, stats.Fields[i].Distinct, 0.2)
	}
}

func TestProfilesFollowTheFiles(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		text string
		want ir.Type
	}{{"n\n1\n", ir.BigInt}, {"n\n1\n", ir.BigInt}, {"n\nx\n", ir.Varchar}} {
		_, declared := inferred(t, dir, c.text)
		assert.Equal(t, c.want, declared.Fields[0].Type)
	}

	profiles, err := filepath.Glob(filepath.Join(dir, "profiles", "*"))
	require.NoError(t, err)
	require.Len(t, profiles, 1)
	require.NoError(t, os.Truncate(profiles[0], 60))
	live, declared := inferred(t, dir, "n\nx\n")
	assert.Equal(t, ir.Varchar, declared.Fields[0].Type)

	require.NoError(t, os.Remove(declared.Location))
	assert.Nil(t, live.Stats(declared))
}

func TestRecordedKnowsWhatLiveDid(t *testing.T) {
	live, declared := inferred(t, t.TempDir(), small)
	text, err := live.Record([]*ir.Table{declared, {Table: table.Table{Name: "unbound"}}})
	require.NoError(t, err)
	recorded, err := Parse(text)
	require.NoError(t, err)

	again := &ir.Table{Table: table.Table{Name: "t"}}
	require.NoError(t, recorded.Infer(again))
	assert.Equal(t, declared.Fields, again.Fields)
	assert.Equal(t, live.Stats(declared), recorded.Stats(again))

	// Statistics are those of a column with the same name and type, wherever it now is.
	again.Fields = []table.Field{{Name: "s", Type: ir.Varchar}, {Name: "n", Type: ir.Date}}
	assert.Equal(t, []ir.FieldStats{{Distinct: 2}, {}}, recorded.Stats(again).Fields)

	again.Name = "unbound"
	assert.Nil(t, recorded.Stats(again))
	assert.ErrorContains(t, recorded.Infer(again), "rddc analyze")
}

func TestTypeNames(t *testing.T) {
	for _, want := range []ir.Type{ir.Unknown, ir.Boolean, ir.Interval, value.DecimalOf(38, 38), value.DecimalOf(1, 0)} {
		var got typeName
		require.NoError(t, got.UnmarshalText([]byte(want.String())))
		assert.Equal(t, want, ir.Type(got))
	}
	for _, text := range []string{"", "DECIMAL", "DECIMAL(39,0)", "DECIMAL(0,0)", "DECIMAL(2,3)"} {
		assert.Error(t, new(typeName).UnmarshalText([]byte(text)), text)
	}
	_, err := Parse([]byte(`{"version": 2}`))
	assert.ErrorContains(t, err, "version 2")
}
