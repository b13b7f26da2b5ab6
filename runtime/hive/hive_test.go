package hive_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/texttest"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// tree takes paths and texts in turn.
func tree(files ...string) storage.Systems {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return storage.Systems{FS: fsys}
}

func infer(t *testing.T, systems storage.Systems, options table.Options) []table.Field {
	files, err := systems.List(t.Context(), ".")
	require.NoError(t, err)
	fields, err := hive.Infer(t.Context(), csv.Format, files, options)
	require.NoError(t, err)
	return fields
}

// scan returns the rows that pass some sieves, as a generated stage would see them.
func scan(t *testing.T, systems storage.Systems, tab table.Table, sieves func(*column.Cursor)) (rows []string, err error) {
	tab.Name, tab.Format, tab.Location = "t", csv.Format, "."
	run := (&exec.Engine{Scheduler: dag.NewScheduler(1), Storage: systems}).NewRun(t.Context())
	plan := func(run *exec.Run) exec.Rows[string] {
		return exec.NewRows[string](exec.NewStage("scan", run.Scan(&tab, tab.Readable()...), func(task *exec.Task) {
			c, out := task.Scan(), exec.NewWriter[string](task)
			for sieves(c); c.Next(); {
				for row := range c.Len() {
					var values []string
					for i, field := range tab.Fields {
						switch {
						case c.Nulls(i)[row]:
							values = append(values, texttest.Null)
						case field.Type.Kind == value.Varchar:
							values = append(values, c.Strings(i).At(int(c.StringIndex(i)[row])))
						default:
							values = append(values, string(value.AppendInt(nil, c.Ints(i)[row], field.Type)))
						}
					}
					out.Rows = append(out.Rows, strings.Join(values, "|"))
				}
			}
		}))
	}
	err = exec.Each(run, plan, func(chunks [][]string) []string { return slices.Concat(chunks...) }, func(some []string) bool {
		rows = append(rows, some...)
		return true
	})
	return rows, err
}

func noSieves(*column.Cursor) {}

func TestKeysAreInferred(t *testing.T) {
	systems := tree(
		"y=2026/m=01/d=2026-01-31/_n=__HIVE_DEFAULT_PARTITION__/a.csv", "a,Y\n1,9\n",
		"y=NULL/m=a%2Fb/d=2026-02-01/_n=-7/b.csv", "b\nx\n")
	fields := infer(t, systems, nil)
	want := texttest.Fields("a BIGINT, Y BIGINT, b VARCHAR, _n BIGINT, d DATE, m VARCHAR")
	want[1].Level, want[3].Level, want[4].Level, want[5].Level = 1, 4, 3, 2
	assert.Equal(t, want, fields)
	rows, err := scan(t, systems, table.Table{Fields: fields, Inferred: true}, noSieves)
	require.NoError(t, err)
	assert.Equal(t, []string{"1|2026|∅|∅|2026-01-31|01", "∅|∅|x|-7|2026-02-01|a/b"}, rows)

	assert.Len(t, infer(t, systems, table.Options{hive.Option: "false"}), 3)
	assert.Len(t, infer(t, tree("k=1/a.csv", "a\n1\n", "z.csv", "a\n2\n"), nil), 1)
}

func TestPrunedFilesAreNotOpened(t *testing.T) {
	systems := tree("k=1/s=a/f", "\xff", "k=2/s=b/f", "5\n6\n", "k=2/s=c/f", "\xff", "k=__HIVE_DEFAULT_PARTITION__/s=b/f", "\xff")
	tab := table.Table{Fields: texttest.Fields("n BIGINT, k INTEGER, s VARCHAR"), Options: table.Options{"header": "false"}}
	keepWhere := func(c *column.Cursor, passes func(row int) bool) func() {
		return func() {
			flags := c.Flags()
			for row := range flags {
				flags[row] = passes(row)
			}
			c.Keep(flags)
		}
	}
	rows, err := scan(t, systems, tab, func(c *column.Cursor) {
		c.Where(keepWhere(c, func(row int) bool { return c.Ints(0)[row] == 6 }))
		c.Range(1, column.Any().AtLeast(2))
		c.Where(keepWhere(c, func(row int) bool { return c.Strings(2).At(int(c.StringIndex(2)[row])) == "b" }))
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"6|2|b"}, rows)
	_, err = scan(t, systems, tab, noSieves)
	assert.ErrorContains(t, err, "not UTF-8")
}

func TestBadFolders(t *testing.T) {
	declared := texttest.Fields("n BIGINT, k INTEGER!")
	declared[1].Level = 1
	for path, problem := range map[string]string{
		"k=x/f":                          `column "k": "x" is not a value of type INTEGER`,
		"k=1.5/f":                        "is not a value of type INTEGER",
		"k=__HIVE_DEFAULT_PARTITION__/f": `"k" is NOT NULL`,
		"other/f":                        "other: table t is partitioned by k",
	} {
		_, err := scan(t, tree("k=0/f", "n\n1\n", path, "n\n1\n"), table.Table{Fields: declared}, noSieves)
		assert.ErrorContains(t, err, problem)
	}
}
