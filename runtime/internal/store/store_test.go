package store

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

var numbers = &table.Table{Name: "t", Format: csv.Format, Fields: []table.Field{{Name: "n", Type: value.Type{Kind: value.BigInt}}}}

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

func (f fixture) dir() cachedir.Dir { return cachedir.Dir{Path: string(f)} }

// lineage calls whileLoading each time that it has begun to write a file.
func (f fixture) lineage(t *table.Table, whileLoading func()) *Lineage {
	return &Lineage{
		Table: t, Key: t.Declaration(f.source()), Origin: f.source(), Each: inTurn,
		List: func() ([]table.File, error) { return table.List(f.source()) },
		Open: func(files []table.File, _ Scratch) (table.Source, error) {
			source, err := t.Format.Open(context.Background(), t, files, inTurn)
			whileLoading()
			return source, err
		},
	}
}

func (f fixture) open(ctx context.Context, whileLoading func()) (*Table, error) {
	return Open(ctx, f.dir(), f.lineage(numbers, whileLoading))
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
	_, err := storage.SettledFingerprint(t.Context(), []table.File{{Path: path}})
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

func TestSourceThatChangesDuringALoadIsReadAgain(t *testing.T) {
	for _, text := range []string{"n\n7\n8\n9\n", "n\n20\n4\n0\n0\n", "n\n24\n"} {
		f, loads := newFixture(t), 0
		cached, err := f.open(t.Context(), func() {
			if loads++; loads == 1 {
				overwrite(t, f.source(), func([]byte) []byte { return []byte(text) })
			}
		})
		require.NoError(t, err)
		assert.EqualValues(t, 24, sum(t, cached))
		f.requireSum(t, 24, false)
	}
}

func TestSourceThatNeverRests(t *testing.T) {
	f := newFixture(t)
	_, err := f.open(t.Context(), func() { overwrite(t, f.source(), otherNumbers) })
	assert.ErrorContains(t, err, "table t: its files changed during each of 3 tries")
	assert.Empty(t, f.cacheFiles(t))
}

func TestDamageIsRepaired(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	for _, path := range f.cacheFiles(t) {
		for _, damage := range []func([]byte) []byte{
			func(b []byte) []byte { b[0] ^= 1; return b },
			func(b []byte) []byte { b[len(b)-10] ^= 1; return b },
			func(b []byte) []byte { return append(b, 0) },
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

// changeSeal rewrites the seal as a job would have written it.
func (f fixture) changeSeal(t *testing.T, change func(*seal)) {
	overwrite(t, f.cacheFiles(t)[1], func(text []byte) []byte {
		s, ok := parseSeal(text)
		require.True(t, ok)
		change(&s)
		return s.text()
	})
}

func TestIntactFileIsVerifiedAndKept(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	overwrite(t, f.cacheFiles(t)[0], func(b []byte) []byte { return b })
	f.requireSum(t, 6, false)
	f.changeSeal(t, func(s *seal) { s.checksum++ })
	f.requireSum(t, 6, false) // so it was sealed anew, and is not hashed again
}

func TestSilentDamageIsFoundInTime(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	path := f.cacheFiles(t)[0]
	overwrite(t, path, func(b []byte) []byte { b[0] ^= 1; return b })
	info, err := os.Stat(path)
	require.NoError(t, err)
	f.changeSeal(t, func(s *seal) { s.file, s.verified = storage.Identity(info), time.Now().Add(-trustedFor).Unix() })
	f.requireSum(t, 6, true)
}

func TestOverwritingAnOpenTableIsReported(t *testing.T) {
	f := newFixture(t)
	cached, err := f.open(t.Context(), func() {})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(f.cacheFiles(t)[0], make([]byte, len(cached.file)), 0o600))
	assert.ErrorContains(t, cached.Close(), "overwritten while it was read")
	f.requireSum(t, 6, true)
}

func TestUseIsRecordedBesideTheFile(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	paths, long := f.cacheFiles(t), time.Now().Add(-time.Hour)
	require.NoError(t, os.Chtimes(paths[1], long, long))
	before, err := os.Stat(paths[0])
	require.NoError(t, err)
	f.requireSum(t, 6, false)
	after, err := os.Stat(paths[0])
	require.NoError(t, err)
	assert.Equal(t, storage.Identity(before), storage.Identity(after))
	sealed, err := os.Stat(paths[1])
	require.NoError(t, err)
	assert.True(t, sealed.ModTime().After(before.ModTime()))
}

func TestTableBeyondTheBoundIsUsedButNotKept(t *testing.T) {
	f := newFixture(t)
	f.requireSum(t, 6, true)
	var notice strings.Builder
	other := *numbers
	other.Name = "other"
	cached, err := Open(t.Context(), cachedir.Dir{Path: string(f), Limit: 1, Notice: &notice}, f.lineage(&other, func() {}))
	require.NoError(t, err)
	assert.Empty(t, f.cacheFiles(t))
	assert.EqualValues(t, 6, sum(t, cached))
	assert.Contains(t, notice.String(), "table other will be loaded again by the next job")
}

func TestDropSparesOtherTables(t *testing.T) {
	f := newFixture(t)
	sorted, distributed, other := *numbers, *numbers, *numbers
	sorted.SortBy, distributed.DistributeBy, other.Name = []table.SortKey{{}}, []int{0}, "other"
	var lineages []*Lineage
	var loaded []int
	for i, declared := range []*table.Table{numbers, &sorted, &distributed, &other} {
		lineages = append(lineages, f.lineage(declared, func() { loaded = append(loaded, i) }))
	}
	for range 2 {
		for _, l := range lineages {
			cached, err := Open(t.Context(), f.dir(), l)
			require.NoError(t, err)
			assert.EqualValues(t, 6, sum(t, cached))
		}
		require.NoError(t, Drop(f.dir(), lineages[:1], lineages[2:3]))
	}
	assert.Equal(t, []int{0, 1, 2, 3, 0, 1}, loaded)
}

func TestCancelledLoadLeavesNothing(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := f.open(ctx, cancel)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, f.cacheFiles(t))
}

func TestDeclarationsDoNotShareAFile(t *testing.T) {
	seen := map[string]bool{}
	for _, change := range []func(*table.Table){
		func(*table.Table) {},
		func(t *table.Table) { t.SortBy = []table.SortKey{{}} },
		func(t *table.Table) { t.SortBy = []table.SortKey{{Descending: true}} },
		func(t *table.Table) { t.Location = "other.csv" },
		func(t *table.Table) { t.Options = table.Options{"null": "1"} },
		func(t *table.Table) { t.Fields = []table.Field{{Name: "n", Type: value.DecimalOf(9, 1)}} },
		func(t *table.Table) { t.Fields = []table.Field{{Name: "n", Type: value.DecimalOf(9, 2)}} },
	} {
		declared := *numbers
		change(&declared)
		path := (&Lineage{Table: &declared, Key: declared.Declaration(declared.Location)}).entry(cachedir.Dir{}).Path
		assert.False(t, seen[path])
		seen[path] = true
	}
}
