package output

import (
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/format/jsonl"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

type row struct {
	key  string // "null" for NULL
	n    int64
	text string
}

var fields = []table.Field{
	{Name: "key", Type: value.Type{Kind: value.Varchar}},
	{Name: "n", Type: value.Type{Kind: value.BigInt}, NotNull: true},
	{Name: "text", Type: value.Type{Kind: value.Varchar}},
}

func fill(v []column.Vector, rows []row) error {
	for _, r := range rows {
		v[0].Nulls, v[1].Ints = append(v[0].Nulls, r.key == "null"), append(v[1].Ints, r.n)
		v[0].Strings.Append(r.key)
		v[2].Strings.Append(r.text)
	}
	return nil
}

// target takes options as "name=value" or "name".
func target(t *testing.T, location string, options ...string) Target {
	target := Target{Format: csv.Output, Location: location, Fields: slices.Clone(fields)}
	for _, option := range options {
		name, text, found := strings.Cut(option, "=")
		if name == "by" {
			require.NoError(t, target.PartitionBy(text))
		} else if require.NoError(t, target.Set(name, map[bool]string{true: text, false: "true"}[found])); FormatOf(location) == "json" {
			target.Format = jsonl.Output
		}
	}
	return target
}

func writeOn(t *testing.T, s *dag.Scheduler, target Target, partitions ...[]row) error {
	rdd := &dag.RDD{
		Name:       "rows",
		Partitions: func(*dag.Job) (int, error) { return len(partitions), nil },
		Compute:    func(_ *dag.Task, i int) (any, error) { return iter.Seq[[]row](slices.Values(partitions[i : i+1])), nil },
	}
	run := (&exec.Engine{Scheduler: s, Memory: &spill.Budget{Limit: 32 << 20}, Cache: cachedir.Dir{Path: t.TempDir()}}).NewRun(t.Context())
	defer func() { assert.NoError(t, run.Close()) }()
	rows, err := Write(run, target, rdd, fill)
	if err == nil {
		assert.Len(t, slices.Concat(partitions...), rows)
	}
	return err
}

func write(t *testing.T, target Target, rows ...row) error {
	return writeOn(t, dag.NewScheduler(2), target, rows)
}

func read(t *testing.T, location string, options table.Options) (rows []row) {
	format := map[bool]table.Format{false: csv.Format, true: jsonl.Format}[FormatOf(location) == "json"]
	run := (&exec.Engine{Scheduler: dag.NewScheduler(1)}).NewRun(t.Context())
	source, err := run.Open(&table.Table{Name: "t", Format: format, Fields: fields, Location: location, Options: options, Written: true})
	require.NoError(t, err)
	for partition := range source.Partitions() {
		require.NoError(t, table.Windows(source, partition, []int{0, 1, 2}, func(c *column.Cursor) bool {
			keys, nulls, ns, texts := c.Strings(0), c.Nulls(0), c.Ints(1), c.Strings(2)
			for i := range c.Len() {
				rows = append(rows, row{map[bool]string{true: "null", false: strings.Clone(keys.At(int(c.StringIndex(0)[i])))}[nulls[i]], ns[i], strings.Clone(texts.At(int(c.StringIndex(2)[i])))})
			}
			return true
		}))
	}
	return rows
}

func filesIn(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(root, path))
			found[path] = string(text)
		}
		return err
	}))
	return found
}

var awkward = []row{
	{"../x", 1, `a "b", c`}, {"null", math.MinInt64, ""}, {"", 3, "line\r\nbreak"}, {"NULL", 4, `\`}, {"a b:é=%+", 5, " é\t;|"},
	{"__HIVE_DEFAULT_PARTITION__", 6, "NA"}, {"..", -7, `\"`}, {`C:\x`, 8, "'"},
}

func TestValuesReadBack(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.csv", "a.csv.gz", "a.tsv.zst", "a.jsonl", "a.ndjson.gz"} {
		require.NoError(t, write(t, target(t, name, "overwrite"), awkward...))
		assert.Equal(t, awkward, read(t, name, nil), name)
		require.NoError(t, write(t, target(t, name, "overwrite")))
		assert.Empty(t, read(t, name, nil), name)
	}
	for _, dialect := range []table.Options{{"header": "false", "delimiter": "|"}, {"null": "NA"}, {"escape": `\`}, {"quote": "'"}, {"delimiter": "-"}, {"null": "3"}} {
		to := target(t, "b.csv")
		to.Options = dialect
		require.NoError(t, write(t, to, awkward[3:]...))
		assert.Equal(t, awkward[3:], read(t, "b.csv", dialect), dialect)
	}
	assert.ErrorContains(t, write(t, target(t, "b.csv", "quote="), awkward...), "needs quotes")
}

func TestAPartitionValueStaysAName(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, write(t, target(t, filepath.Join(root, "out"), "by=key"), awkward...))
	assert.ElementsMatch(t, awkward, read(t, filepath.Join(root, "out"), nil))
	files := filesIn(t, root)
	assert.Len(t, files, len(awkward))
	assert.Equal(t, "n,text\n1,\"a \"\"b\"\", c\"\n", files["out/key=..%2Fx/part-00000-rddc.csv"])
	for name := range files {
		assert.Regexp(t, `^out/key=[\w%.]*/part-00000-rddc\.csv$`, name)
	}
}

func TestNumbersNameFolders(t *testing.T) {
	out, rows := filepath.Join(t.TempDir(), "out"), []row{{"a", 0, "x"}, {"b", 4096, "x"}, {"c", 0, "x"}, {"d", -4096, "x"}, {"e", 4096, "x"}}
	require.NoError(t, write(t, target(t, out, "by=n"), rows...))
	assert.ElementsMatch(t, rows, read(t, out, nil))
}

func TestModes(t *testing.T) {
	t.Chdir(t.TempDir())
	a, b, c, a2 := row{"a", 1, "x"}, row{"b", 2, "x"}, row{"c", 3, "x"}, row{"a", 4, "x"}
	step := func(problem string, options []string, rows []row, want ...row) {
		t.Helper()
		if err := write(t, target(t, "out", options...), rows...); problem == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, problem)
		}
		assert.Equal(t, want, read(t, "out", nil))
	}
	step("", []string{"by=key"}, []row{b, a}, a, b)
	step("", []string{"by=key"}, []row{a2, b, c}, a2, b, c)
	step("the partition key=b, for which there are no new rows", []string{"by=key"}, []row{a}, a2, b, c)
	step("partitioned otherwise", []string{"append"}, []row{a}, a2, b, c)
	step("", []string{"by=key", "overwrite_partitions"}, []row{a}, a, b, c)
	step("", []string{"by=key", "overwrite_partitions"}, nil, a, b, c)
	step("", []string{"by=key", "append"}, []row{a2}, a, a2, b, c)
	step("", []string{"by=key", "overwrite"}, []row{c}, c)
	step("", []string{"overwrite"}, []row{a}, a)

	require.NoError(t, os.WriteFile("out/theirs.csv", []byte("key,n,text\nb,2,x\n"), 0o666))
	step(`"theirs.csv", which rddc did not write`, nil, []row{c}, a, b)
	require.NoError(t, os.WriteFile("out/z.md", nil, 0o666))
	step(`"z.md", which is not a csv file`, []string{"overwrite"}, []row{c}, a, b)
	require.NoError(t, os.Rename("out/z.md", "out/_z.md"))
	step("", []string{"overwrite"}, []row{c}, c)
	assert.Contains(t, filesIn(t, "."), "out/_z.md")
	assert.Len(t, filesIn(t, "."), 2)
}

func TestAStaticPartitionIsFoundHoweverItIsSpelled(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"t/Month=01", "t/Month=02"} {
		require.NoError(t, os.MkdirAll(folder, 0o777))
		require.NoError(t, os.WriteFile(folder+"/000000_0", []byte("key,n,text\nold,1,x\n"), 0o666))
	}
	to := target(t, "t", "overwrite")
	to.Table, to.Static = new(table.Table), []Static{{table.Field{Name: "month", Type: value.Type{Kind: value.Integer}}, int32(1)}}
	require.NoError(t, write(t, to, row{"new", 2, "x"}))
	assert.Equal(t, []row{{"old", 1, "x"}, {"new", 2, "x"}}, read(t, "t", nil))
	assert.NoDirExists(t, "t/Month=01")
}

// The rows outgrow the memory of a task and of the driver, so some are spilled.
func TestLargeOutputsKeepTheirOrderUnderFaults(t *testing.T) {
	filler, partitions := strings.Repeat("x", 2000), make([][]row, 4)
	for n := range 21000 {
		key := map[bool]string{true: "hot", false: fmt.Sprintf("k%02d", n%40)}[n%2 == 0]
		partitions[max(0, n/3000-3)] = append(partitions[max(0, n/3000-3)], row{key, int64(n), filler})
	}
	for seed, options := range [][]string{{"file_size=11MiB"}, {"by=key"}} {
		out, scheduler := filepath.Join(t.TempDir(), "out"), dag.NewScheduler(3)
		faults.Inject(scheduler, uint64(seed))
		require.NoError(t, writeOn(t, scheduler, target(t, out, options...), partitions...))
		want, files := slices.Concat(partitions...), filesIn(t, out)
		if options[0] == "by=key" {
			slices.SortStableFunc(want, func(a, b row) int { return strings.Compare(a.key, b.key) })
			assert.Len(t, files, 21)
		} else {
			assert.InDelta(t, 4.5, len(files), 0.5)
			for _, text := range files {
				assert.LessOrEqual(t, len(text), 11<<20)
			}
		}
		assert.True(t, slices.Equal(want, read(t, out, nil)), options)
	}
}

func TestOnlyOneOfTwoAttemptsIsWritten(t *testing.T) {
	for _, fault := range []dag.Fault{dag.Straggle, dag.Duplicate, dag.FailLate} {
		out, scheduler := filepath.Join(t.TempDir(), "out"), dag.NewScheduler(4)
		scheduler.Inject = func(a dag.Attempt) dag.Fault { return map[int]dag.Fault{1: fault}[a.Number] }
		to, rows := target(t, out), []row{{"k", 1, "x"}, {"k", 2, "x"}, {"k", 3, "x"}, {"k", 4, "x"}}
		to.FilePerTask = true
		require.NoError(t, writeOn(t, scheduler, to, rows[:2], rows[2:]))
		assert.Equal(t, rows, read(t, out, nil))
		assert.Len(t, filesIn(t, filepath.Dir(out)), 2)
	}
}

// No folder has enough rows for a task to spill them, so the driver does.
func TestManySmallFoldersKeepTheirOrder(t *testing.T) {
	filler, rows := strings.Repeat("x", 500), make([]row, 30_000)
	for n := range rows {
		rows[n] = row{fmt.Sprintf("k%03d", n%100), int64(n), filler}
	}
	out := filepath.Join(t.TempDir(), "out")
	require.NoError(t, writeOn(t, dag.NewScheduler(2), target(t, out, "by=key"), rows[:20_000], rows[20_000:]))
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a.key, b.key) })
	assert.True(t, slices.Equal(rows, read(t, out, nil)))
	assert.Len(t, filesIn(t, out), 100)
}

func TestSmallPartitionsShareSegments(t *testing.T) {
	var partitions [][]row
	for _, size := range []int{3, 0, 5, 5000, 1, 1, 4000, 2} {
		partitions = append(partitions, slices.Repeat([]row{{"k", int64(len(partitions)), "x"}}, size))
	}
	path := filepath.Join(t.TempDir(), "a.csv.gz")
	require.NoError(t, writeOn(t, dag.NewScheduler(2), target(t, path), partitions...))
	assert.Equal(t, slices.Concat(partitions...), read(t, path, nil))
	assert.Equal(t, 1+3, strings.Count(filesIn(t, filepath.Dir(path))["a.csv.gz"], "\x1f\x8b\x08\x00"), "members, with the header's")
}

func TestCheck(t *testing.T) {
	for problem, to := range map[string]Target{
		"only to a folder":         target(t, "a.csv", "append"),
		"must end in .csv.gz":      target(t, "a.csv", "compression=gzip"),
		"compression must be":      target(t, "a", "compression=rar"),
		"not an option for writin": target(t, "a", "skip=1"),
		"leaves none":              target(t, "a", "by=key", "by=n", "by=text"),
	} {
		assert.ErrorContains(t, to.Check(), problem)
	}
}
