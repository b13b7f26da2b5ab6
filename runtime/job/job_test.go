package job

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
	"github.com/rddc/rddc/runtime/watch"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

// printing returns the query that prints each partition's strings, twice on a row.
func printing(partitions ...[]string) Query {
	plan := func(*exec.Run) exec.Rows[string] {
		var stages []exec.Stage
		for _, rows := range partitions {
			stages = append(stages, exec.NewStage("stage", exec.Once(), func(t *exec.Task) { exec.NewWriter[string](t).Rows = rows }))
		}
		return exec.NewRows[string](stages...)
	}
	return Query{Name: "Q", Origin: "q.sql:1", Columns: []string{"a", "b"}, Run: func(out *Output, _ []any) error {
		return Print(out, plan, func(line *Line, s *string) { line.Varchar(*s); line.Varchar(*s) })
	}}
}

func TestOutputReadsBack(t *testing.T) {
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("a,\"\\\n\t\x00 "))))
	rapid.Check(t, func(r *rapid.T) {
		partitions := rapid.SliceOfN(rapid.SliceOfN(texts, 0, 2), 1, 4).Draw(r, "partitions")
		printed := func(format Format) io.Reader {
			var out strings.Builder
			require.NoError(r, Script{Queries: []Query{printing(partitions...)}}.Run(t.Context(), &Flags{Format: format}, &out))
			return strings.NewReader(out.String())
		}
		records, objects := [][]string{{"a", "b"}}, json.NewDecoder(printed(JSONL))
		for _, rows := range partitions {
			for _, s := range rows {
				var object map[string]string
				require.NoError(r, objects.Decode(&object))
				require.Equal(r, map[string]string{"a": s, "b": s}, object)
				s = strings.ReplaceAll(s, "\r\n", "\n") // as encoding/csv does
				records = append(records, []string{s, s})
			}
		}
		require.False(r, objects.More())
		got, err := csv.NewReader(printed(CSV)).ReadAll()
		require.NoError(r, err)
		require.Equal(r, records, got)
		aligned, err := io.ReadAll(printed(Table))
		require.NoError(r, err)
		require.Equal(r, len(records)+1, strings.Count(string(aligned), "\n"))
	})
}

func TestFailedWriteFailsTheJob(t *testing.T) {
	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	for _, format := range []Format{Table, CSV, JSONL} {
		err := Script{Queries: []Query{printing([]string{"x"})}}.Run(t.Context(), &Flags{Format: format}, writer)
		assert.ErrorIs(t, err, io.ErrClosedPipe)
	}
}

func TestLaterQueriesAreCheckedFirst(t *testing.T) {
	for want, later := range map[string]Query{
		"@n needs a value":        {Params: []Param{{Name: "n", Type: value.Type{Kind: value.Integer}}}},
		"table t has no LOCATION": {Tables: []*table.Table{{Name: "t"}}},
	} {
		var out strings.Builder
		script := Script{Queries: []Query{printing([]string{"x"}), later}}
		assert.ErrorContains(t, script.Run(t.Context(), &Flags{}, &out), want)
		assert.Empty(t, out.String())
		assert.NoError(t, script.Run(t.Context(), &Flags{Query: "q"}, &out))
	}
}

func TestMetrics(t *testing.T) {
	flags := &Flags{Workers: 3, Metrics: filepath.Join(t.TempDir(), "metrics.json")}
	require.NoError(t, Script{Queries: []Query{printing([]string{"x"}, []string{"y", "z"})}}.Run(t.Context(), flags, io.Discard))
	text, err := os.ReadFile(flags.Metrics)
	require.NoError(t, err)
	var got watch.Record
	require.NoError(t, json.Unmarshal(text, &got))
	assert.Equal(t, 3, got.Workers)
	require.Len(t, got.Queries, 1)
	assert.Equal(t, 3, got.Queries[0].Rows)
	assert.Equal(t, 2, got.Queries[0].Stages[0].Tasks)
}
