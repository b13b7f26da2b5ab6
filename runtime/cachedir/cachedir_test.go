package cachedir

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// write makes a file of 100 bytes that was last used so many hours ago.
func write(t *testing.T, path string, hours int) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, make([]byte, 100), 0o600))
	then := time.Now().Add(-time.Duration(hours) * time.Hour)
	require.NoError(t, os.Chtimes(path, then, then))
	return path
}

func TestTrimEvictsWhatWasUsedLongestAgo(t *testing.T) {
	d := Dir{Path: t.TempDir(), Limit: 400}
	held := d.Entry(Jobs, "held", "")
	release, err := held.Hold(t.Context())
	require.NoError(t, err)
	kept := []string{
		write(t, held.Path+".exe", 9),
		write(t, d.Entry(Tables, "used", "").Path, 8), write(t, d.Entry(Tables, "used", "").Path+".seal", 8),
		write(t, d.Entry(Profiles, "new", "").Path, 1),
	}
	source := d.Entry(Source, "old", "").Path
	write(t, filepath.Join(source, "runtime", "a.go"), 0)
	require.NoError(t, os.Chtimes(source, time.Time{}, time.Now().Add(-5*time.Hour)))
	table := write(t, d.Entry(Tables, "old", "").Path, 2)
	Touch(kept[2])

	d.Trim()
	assert.NoDirExists(t, source)
	assert.NoFileExists(t, table)
	for _, path := range kept {
		assert.FileExists(t, path)
	}

	release()
	d.Limit--
	d.Trim()
	assert.NoFileExists(t, kept[0])
	assert.FileExists(t, kept[3])
}

func TestJobsAreBoundedByCount(t *testing.T) {
	d := Dir{Path: t.TempDir()}
	table := write(t, d.Entry(Tables, "t", "").Path, 1000)
	var jobs []string
	for i := range mostEntries[Jobs] + 1 {
		jobs = append(jobs, write(t, d.Entry(Jobs, strconv.Itoa(i), "").Path, i))
	}
	d.Trim()
	assert.FileExists(t, table)
	assert.FileExists(t, jobs[len(jobs)-2])
	assert.NoFileExists(t, jobs[len(jobs)-1])
}

func TestOtherFilesAreNotEntries(t *testing.T) {
	d := Dir{Path: t.TempDir()}
	own := filepath.Base(d.Entry(Tables, "t", "").Path)
	for _, name := range []string{own, "jobs", "tables/a.tmp", "tables/" + own[len(namePrefix):], "tables/" + own + "x", "source/rddc-1/a.go", "other/" + own} {
		write(t, filepath.Join(d.Path, name), 0)
	}
	entries, err := d.List()
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestLimitComesFromTheEnvironment(t *testing.T) {
	t.Setenv(LimitVariable, "2KiB")
	d, err := Dir{Path: "c"}.Resolved()
	require.NoError(t, err)
	assert.EqualValues(t, 2048, d.Bound(0))
	d, err = Dir{Path: "c", Limit: 5}.Resolved()
	require.NoError(t, err)
	assert.EqualValues(t, 5, d.Bound(0))

	t.Setenv(LimitVariable, "lots")
	_, err = Dir{Path: "c"}.Resolved()
	assert.EqualError(t, err, "RDDC_CACHE_LIMIT=lots: want a size such as 512MiB or 2GB")
}
