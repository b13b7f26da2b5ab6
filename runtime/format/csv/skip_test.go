package csv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/table"
)

// Whatever the sizes and the columns that are read, just the bad records go, and each is
// logged once with its line.
func TestBadRowsAreSkippedAndLogged(t *testing.T) {
	dir := t.TempDir()
	good := []string{`%d,a`, `%d,"b ""c"""`, "%d,\"two\n7,lines\"", "%d," + strings.Repeat("x", 3000)}
	bad := []string{`x%d,a`, `%d`, `%d,a,b,c`, `,%d`, "%d.5,\"d\"\"\n8,e\"", "%d,\"f\n9,g\",h,i", `%d,"j"k`}
	rapid.Check(t, func(t *rapid.T) {
		text, line := "n,s\n0,a\n", int64(3)
		wantRows, wantBad := []int64{0}, []string(nil)
		for n, kind := range rapid.SliceOfN(rapid.IntRange(0, len(good)+len(bad)-1), 0, 30).Draw(t, "kinds") {
			record := fmt.Sprintf(append(good, bad...)[kind], n)
			if kind < len(good) {
				wantRows = append(wantRows, int64(n))
			} else {
				wantBad = append(wantBad, fmt.Sprint(line, record))
			}
			text, line = text+record+"\n", line+1+int64(strings.Count(record, "\n"))
		}
		sizes := scan.Sizes{Batch: rapid.SampledFrom([]int{1, 50, 100_000}).Draw(t, "batch")}
		if !strings.Contains(text, `"j"k`) { // a cut is proved by the form of the quotes
			sizes.Partition = rapid.SampledFrom([]int64{0, 40, 2000}).Draw(t, "partition")
		}
		var log table.SkipLog
		tab := &table.Table{Name: "t", Fields: texttest.Fields("n BIGINT!, s VARCHAR"), Options: table.Options{"on_error": "skip", "rejects": "r.jsonl", "delimiter": ","}}
		source, err := format{sizes}.Open(table.WithSkipLog(t.Context(), &log), tab, []table.File{texttest.Write(t, dir, "t", text)}, table.InTurn)
		require.NoError(t, err)
		var rows []int64
		counted := 0
		require.NoError(t, texttest.Scan(source, []int{0}, func(b *column.Batch) { rows = append(rows, b.Columns[0].Ints...) }))
		require.NoError(t, texttest.Scan(source, nil, func(b *column.Batch) { counted += b.Rows }))
		require.Equal(t, wantRows, rows)
		require.Len(t, rows, counted)
		var logged []string
		for _, row := range log.Tables()[0].Rows {
			require.NotEmpty(t, row.Problem)
			require.NotContains(t, row.Problem, "on_error", "the option is set already")
			logged = append(logged, fmt.Sprint(row.Line, row.Text))
		}
		require.Equal(t, wantBad, logged)
		require.Len(t, logged, int(log.Tables()[0].Bad))
	})
}

func TestDoubtfulEmptyRowsAreCounted(t *testing.T) {
	files := []table.File{texttest.Write(t, t.TempDir(), "t", "a,b\n1,x\n,\n\n2,y\n,\n")}
	for _, c := range []struct {
		table table.Table
		want  []table.Skipped
	}{
		{table.Table{Fields: texttest.Fields("a BIGINT")}, []table.Skipped{{Nulls: 2}}},
		{table.Table{Fields: texttest.Fields("a BIGINT, b VARCHAR"), Inferred: true}, []table.Skipped{{Empty: 2}}},
		{table.Table{Fields: texttest.Fields("a BIGINT!")}, nil},
		{table.Table{Fields: texttest.Fields("a BIGINT"), Options: table.Options{"keep_empty_rows": "true"}}, nil},
	} {
		var log table.SkipLog
		source, err := Format.Open(table.WithSkipLog(t.Context(), &log), &c.table, files, table.InTurn)
		require.NoError(t, err)
		require.NoError(t, texttest.Scan(source, nil, func(*column.Batch) {}))
		require.Equal(t, c.want, log.Tables())
	}
}
