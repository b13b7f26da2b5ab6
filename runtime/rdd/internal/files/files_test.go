package files_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
	"github.com/rddc/rddc/runtime/rdd/jsonio"
	"github.com/rddc/rddc/runtime/rdd/parquetio"
	"github.com/rddc/rddc/runtime/rdd/textio"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

func runIn(ctx context.Context, session *rdd.Session, f func(*rdd.Ctx) error) error {
	body := func(c *rdd.Ctx, _ int) (int, error) { return 0, f(c) }
	job := rdd.NewJob(body)
	job.Bind(body, nil)
	_, err := job.Run(ctx, session, 0)
	return err
}

func run(f func(*rdd.Ctx) error) error {
	return runIn(context.Background(), rdd.NewSession(rdd.WithWorkers(1)), f)
}

type format[T any] struct {
	extension string
	read      func(*rdd.Ctx, string) rdd.Dataset[T]
	save      func(rdd.Dataset[T], string, ...files.Option) error
}

func csvOf[T any](options ...csvio.Option) format[T] {
	return format[T]{".csv", func(c *rdd.Ctx, path string) rdd.Dataset[T] { return csvio.Read[T](c, path, options...) }, csvio.Save[T]}
}

func parquetOf[T any]() format[T] {
	return format[T]{".parquet", func(c *rdd.Ctx, path string) rdd.Dataset[T] { return parquetio.Read[T](c, path) }, parquetio.Save[T]}
}

func jsonOf[T any]() format[T] {
	return format[T]{".jsonl", func(c *rdd.Ctx, path string) rdd.Dataset[T] { return jsonio.Read[T](c, path) }, jsonio.Save[T]}
}

func (f format[T]) write(path string, rows ...T) error {
	return run(func(c *rdd.Ctx) error { return f.save(rdd.Parallelize(c, rows), path) })
}

func (f format[T]) collect(path string) (rows []T, err error) {
	err = run(func(c *rdd.Ctx) error { rows, err = f.read(c, path).Collect(); return err })
	return rows, err
}

func (f format[T]) holds(t *testing.T, path string, want ...T) {
	t.Helper()
	got, err := f.collect(path)
	require.NoError(t, err)
	assert.Equal(t, append([]T{}, want...), append([]T{}, got...))
}

// everyOutput tries a folder and a single file of each format, each alone in a new folder.
func everyOutput[T any](t *testing.T, test func(t *testing.T, f format[T], path string)) {
	for _, f := range []format[T]{csvOf[T](), parquetOf[T](), jsonOf[T]()} {
		t.Run(f.extension+" folder", func(t *testing.T) { test(t, f, filepath.Join(t.TempDir(), "out")) })
		t.Run(f.extension+" file", func(t *testing.T) { test(t, f, filepath.Join(t.TempDir(), "out"+f.extension)) })
	}
}

func assertAlone(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func fileOf(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "in.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

type number struct{ N int }

var four = []number{{1}, {2}, {3}, {4}}

func TestSaveOverTheInput(t *testing.T) {
	everyOutput(t, func(t *testing.T, f format[number], path string) {
		require.NoError(t, f.write(path, four...))
		require.NoError(t, run(func(c *rdd.Ctx) error {
			input := f.read(c, path)
			require.NoError(t, f.save(input, filepath.Join(t.TempDir(), "elsewhere")))
			require.NoError(t, f.save(rdd.Filter(input, func(n number) bool { return n.N > 3 }), path))
			_, err := input.Count()
			assert.ErrorContains(t, err, "was replaced after this dataset first read it")
			return nil
		}))
		f.holds(t, path, number{4})
		assertAlone(t, path)
	})
}

func TestSaveOverTheInputOfReadLines(t *testing.T) {
	for _, name := range []string{"lines.txt", "lines"} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, run(func(c *rdd.Ctx) error {
			require.NoError(t, textio.Save(rdd.Parallelize(c, []string{"one", "two"}), path))
			input := rdd.ReadLines(c, path)
			require.NoError(t, textio.Save(rdd.Map(input, func(line string) string { return line + " more" }), path))
			_, err := input.Count()
			assert.ErrorContains(t, err, "was replaced after this dataset first read it")
			lines, err := rdd.ReadLines(c, path).Collect()
			assert.Equal(t, []string{"one more", "two more"}, lines)
			return err
		}))
	}
}

func TestSaveOverATable(t *testing.T) {
	path := filepath.Join(t.TempDir(), "numbers.csv")
	require.NoError(t, csvOf[number]().write(path, number{1}))
	numbers := &table.Table{Name: "numbers", Format: csv.Format, Location: path, Fields: []table.Field{{Name: "N", Type: value.Type{Kind: value.BigInt}}}}
	require.NoError(t, run(func(c *rdd.Ctx) error {
		source, err := c.Run().Open(numbers)
		require.NoError(t, err)
		require.NoError(t, csvio.Save(rdd.Parallelize(c, []number{{23456}, {7}}), path))
		_, err = source.Read(0, []int{0})
		assert.ErrorContains(t, err, "was replaced after table numbers was opened")
		return nil
	}))
}

func TestNoRows(t *testing.T) {
	everyOutput(t, func(t *testing.T, f format[number], path string) {
		require.NoError(t, f.write(path, four...))
		require.NoError(t, run(func(c *rdd.Ctx) error {
			return f.save(rdd.Define(c, rdd.Definition[number]{
				Partitions: func() (int, error) { return 0, nil },
				Compute:    func(*rdd.Task, func([]number) bool) error { return nil },
			}), path)
		}))
		f.holds(t, path)
	})
}

func TestFailureAndCancellingKeepTheOldOutput(t *testing.T) {
	everyOutput(t, func(t *testing.T, f format[number], path string) {
		require.NoError(t, f.write(path, number{9}))
		saveWith := func(ctx context.Context, atThree func()) error {
			return runIn(ctx, nil, func(c *rdd.Ctx) error {
				return f.save(rdd.Map(rdd.Parallelize(c, four), func(n number) number {
					if n.N == 3 {
						atThree()
					}
					return n
				}), path)
			})
		}
		require.ErrorContains(t, saveWith(t.Context(), func() { panic("three") }), "three")
		ctx, cancel := context.WithCancel(t.Context())
		require.ErrorIs(t, saveWith(ctx, cancel), context.Canceled)
		f.holds(t, path, number{9})
		assertAlone(t, path)
	})
}

func TestOneAttemptCounts(t *testing.T) {
	everyOutput(t, func(t *testing.T, f format[number], path string) {
		session := rdd.NewSession(rdd.WithWorkers(2))
		session.Engine().Scheduler.Inject = func(a dag.Attempt) dag.Fault {
			if a.Number > 1 || a.Second {
				return dag.NoFault
			}
			return []dag.Fault{dag.Straggle, dag.Duplicate, dag.FailLate, dag.FailEarly}[a.Partition]
		}
		require.NoError(t, runIn(t.Context(), session, func(c *rdd.Ctx) error { return f.save(rdd.Parallelize(c, four), path) }))
		f.holds(t, path, four...)
		assertAlone(t, path)
		if parts, err := os.ReadDir(path); err == nil {
			assert.Len(t, parts, 4)
		}
	})
}

func TestText(t *testing.T) {
	f := format[string]{".txt", rdd.ReadLines, textio.Save}
	dir, lines := t.TempDir(), []string{"a", "", "b c"}
	for _, name := range []string{"out", "out.txt"} {
		require.NoError(t, f.write(filepath.Join(dir, name), lines...))
		f.holds(t, filepath.Join(dir, name), lines...)
	}
	text, err := os.ReadFile(filepath.Join(dir, "out.txt"))
	require.NoError(t, err)
	assert.Equal(t, "a\n\nb c\n", string(text))
	assert.ErrorContains(t, f.write(dir, "x"), fmt.Sprintf(`writing %s: the folder holds "out/part-00000-rddc.txt", which is in a folder that is no partition`, dir))
}

func TestMissingInput(t *testing.T) {
	_, err := csvOf[number]().collect(filepath.Join(t.TempDir(), "none"))
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

// A flaky format fails its first reads.
type flaky struct {
	table.Format
	table.Source
	failures *atomic.Int32
}

func (f flaky) Open(ctx context.Context, t *table.Table, list []table.File, each table.ForEach) (_ table.Source, err error) {
	f.Source, err = f.Format.Open(ctx, t, list, each)
	return f, err
}

func (f flaky) Read(partition int, fields []int) (table.Reader, error) {
	reader, err := f.Source.Read(partition, fields)
	return flakyReader{reader, f.failures}, err
}

type flakyReader struct {
	table.Reader
	failures *atomic.Int32
}

func (r flakyReader) Next() (*column.Batch, error) {
	if r.failures.Add(-1) >= 0 {
		return nil, syscall.EIO
	}
	return r.Reader.Next()
}

func TestTransientErrorsAreRetried(t *testing.T) {
	path, failures := fileOf(t, "n\n1\n"), new(atomic.Int32)
	f := format[number]{read: func(c *rdd.Ctx, path string) rdd.Dataset[number] {
		return files.Read[number](c, files.Input{Format: flaky{Format: csv.Format, failures: failures}, Location: path})
	}}
	failures.Store(dag.MaxAttempts - 1)
	f.holds(t, path, number{1})
	failures.Store(dag.MaxAttempts)
	_, err := f.collect(path)
	assert.ErrorIs(t, err, syscall.EIO)
}

// Readers reuse their buffers, and Parquet changes encodings and row groups on the way.
func TestManyRowsInOnePartition(t *testing.T) {
	type row struct {
		Unique, Repeated string
		Sparse           *string
	}
	rows := make([]row, 130_000)
	for i := range rows {
		rows[i] = row{Unique: "a rather long value, number " + strconv.Itoa(i), Repeated: strconv.Itoa(i % 7)}
		if i%3000 == 0 {
			rows[i].Sparse = &rows[i].Unique
		}
	}
	for _, f := range []format[row]{csvOf[row](), parquetOf[row]()} {
		path := filepath.Join(t.TempDir(), "out")
		require.NoError(t, run(func(c *rdd.Ctx) error {
			return f.save(rdd.Define(c, rdd.Definition[row]{
				Partitions: func() (int, error) { return 1, nil },
				Compute:    func(_ *rdd.Task, emit func([]row) bool) error { emit(rows[:100]); emit(rows[100:]); return nil },
			}), path)
		}))
		got, err := f.collect(path)
		require.NoError(t, err)
		assert.True(t, assert.ObjectsAreEqual(rows, got), f.extension)
	}
}
