package store

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A serialFormat opens files by itself, so that all tasks that a test sees are the load's.
type serialFormat struct{ table.Format }

func (f serialFormat) Open(ctx context.Context, t *table.Table, files []table.File, _ table.ForEach) (table.Source, error) {
	return f.Format.Open(ctx, t, files, inTurn)
}

var numbers = &table.Table{Name: "t", Format: serialFormat{csv.Format}, Fields: []table.Field{{Name: "n", Type: value.Type{Kind: value.BigInt}}}}

// A fixture is a folder that holds the table numbers, and its cache.
type fixture string

func newFixture(t *testing.T) fixture {
	f := fixture(t.TempDir())
	require.NoError(t, os.WriteFile(f.source(), []byte("n\n1\n2\n3\n"), 0o666))
	return f
}

func (f fixture) source() string { return filepath.Join(string(f), "t.csv") }

func (f fixture) cacheFiles(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(string(f), "tables", "*"))
	require.NoError(t, err)
	return paths
}

// open calls whileLoading if it has begun to write a file.
func (f fixture) open(ctx context.Context, whileLoading func()) (*Table, error) {
	files, err := table.List(f.source())
	if err != nil {
		return nil, err
	}
	return Open(ctx, string(f), numbers, f.source(), files, func(n int, task func(int) error) error {
		whileLoading()
		return inTurn(n, task)
	})
}

func sum(t *testing.T, cached *Table) (sum int64) {
	assert.NoError(t, table.Windows(cached, 0, []int{0}, func(c *column.Cursor) bool {
		for _, n := range c.Ints(0) {
			sum += n
		}
		return true
	}))
	assert.NoError(t, cached.Close())
	return sum
}

func (f fixture) requireSum(t *testing.T, want int64, wantLoad bool) {
	t.Helper()
	loaded := false
	cached, err := f.open(t.Context(), func() { loaded = true })
	require.NoError(t, err)
	require.Equal(t, want, sum(t, cached))
	require.Equal(t, wantLoad, loaded)
	require.Len(t, f.cacheFiles(t), 2, "the table and its seal")
}

// overwrite changes a file in place, and keeps its modification time.
func overwrite(t *testing.T, path string, change func([]byte) []byte) {
	_, err := table.SettledFingerprint(t.Context(), []table.File{{Path: path}})
	require.NoError(t, err)
	info, err := os.Stat(path)
	require.NoError(t, err)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, change(text), 0o666))
	require.NoError(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func otherNumbers([]byte) []byte { return []byte("n\n7\n8\n9\n") }

func TestChangedSourceIsLoadedAgain(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	f.requireSum(t, 6, false)
	old, err := f.open(t.Context(), nil)
	require.NoError(t, err)

	overwrite(t, f.source(), otherNumbers)
	f.requireSum(t, 24, true)
	f.requireSum(t, 24, false)
	assert.EqualValues(t, 6, sum(t, old), "a running job keeps its table")
}

func TestSourceThatChangesDuringALoad(t *testing.T) {
	f := newFixture(t)
	cached, err := f.open(t.Context(), func() { overwrite(t, f.source(), otherNumbers) })
	require.NoError(t, err)
	require.NoError(t, cached.Close())
	f.requireSum(t, 24, true)
}

func TestDamageIsRepaired(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	for _, path := range f.cacheFiles(t) {
		for _, damage := range []func([]byte) []byte{
			func(b []byte) []byte { b[0] ^= 1; return b },
			func(b []byte) []byte { return b[:len(b)-1] },
			func([]byte) []byte { return nil },
		} {
			overwrite(t, path, damage)
			f.requireSum(t, 6, true)
		}
		require.NoError(t, os.Remove(path))
		f.requireSum(t, 6, true)
	}
	f.requireSum(t, 6, false)
}

func TestConcurrentLoads(t *testing.T) {
	const jobs = 8
	f := newFixture(t)
	var loading, done sync.WaitGroup
	loading.Add(jobs)
	for range jobs {
		done.Go(func() {
			cached, err := f.open(t.Context(), func() { loading.Done(); loading.Wait() })
			if assert.NoError(t, err) {
				assert.EqualValues(t, 6, sum(t, cached))
			}
		})
	}
	done.Wait()
	cached, err := f.open(t.Context(), func() {})
	require.NoError(t, err)
	assert.EqualValues(t, 6, sum(t, cached))
	f.requireSum(t, 6, false)
}

func TestCancelledLoadLeavesNothing(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := f.open(ctx, cancel)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, f.cacheFiles(t))
}

func TestKilledLoadIsClearedByTheNext(t *testing.T) {
	const variable = "RDDC_TEST_DIE_LOADING"
	if dir := os.Getenv(variable); dir != "" {
		_, err := fixture(dir).open(t.Context(), func() { os.Exit(9) })
		t.Fatal("survived, with", err)
	}
	f := newFixture(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(child.Environ(), variable+"="+string(f))
	require.EqualError(t, child.Run(), "exit status 9")
	require.Len(t, f.cacheFiles(t), 1)
	f.requireSum(t, 6, true)
}

func TestDeclarationsDoNotShareAFile(t *testing.T) {
	seen := map[string]bool{}
	for _, change := range []func(*table.Table){
		func(*table.Table) {},
		func(t *table.Table) { t.Location = "other.csv" },
		func(t *table.Table) { t.Options = table.Options{"null": "1"} },
		func(t *table.Table) { t.Fields = []table.Field{{Name: "n", Type: value.DecimalOf(9, 1)}} },
		func(t *table.Table) { t.Fields = []table.Field{{Name: "n", Type: value.DecimalOf(9, 2)}} },
	} {
		declared := *numbers
		change(&declared)
		path, err := Path("cache", "tables", &declared, declared.Location)
		require.NoError(t, err)
		assert.False(t, seen[path])
		seen[path] = true
	}
}
