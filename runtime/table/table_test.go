package table

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func TestList(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"d/b.csv", "d/a.csv", "d/c/d.csv", "d/_SUCCESS", "d/.a.csv", "d/_tmp/e.csv", "[1].csv", "1.csv", "empty/_SUCCESS"} {
		write(t, path, "x")
	}
	for location, want := range map[string][]string{
		"d":          {"d/a.csv", "d/b.csv", "d/c/d.csv"},
		"d/*":        {"d/a.csv", "d/b.csv", "d/c/d.csv"},
		"d/*.csv":    {"d/a.csv", "d/b.csv"},
		"d/*/*.csv":  {"d/c/d.csv"},
		"d/_tmp/*":   {"d/_tmp/e.csv"},
		"./d/?.csv":  {"d/a.csv", "d/b.csv"},
		"d/_S*":      {"d/_SUCCESS"},
		"d/_SUCCESS": {"d/_SUCCESS"},
		"[1].csv":    {"[1].csv"},
	} {
		files, err := List(location)
		require.NoError(t, err)
		var got []string
		for _, file := range files {
			got = append(got, filepath.ToSlash(file.Path))
			assert.EqualValues(t, 1, file.Size)
		}
		assert.Equal(t, want, got, location)
	}
	for location, want := range map[string]string{"empty": "no files found", "*.tsv": "no files found", "d/**/*.csv": "** is not supported", "d/[": "syntax error"} {
		_, err := List(location)
		assert.ErrorContains(t, err, want)
	}
	_, err := List("absent.csv")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestFingerprintSeesEveryChange(t *testing.T) {
	dir := t.TempDir()
	path, seen := filepath.Join(dir, "a"), map[string]bool{}
	requireNew := func() {
		t.Helper()
		files, err := List(dir)
		require.NoError(t, err)
		settled, err := SettledFingerprint(t.Context(), files)
		require.NoError(t, err)
		again, err := Fingerprint(files)
		require.NoError(t, err)
		require.Equal(t, settled, again)
		require.False(t, seen[settled])
		seen[settled] = true
	}
	write(t, path, "1")
	requireNew()
	info, err := os.Stat(path)
	require.NoError(t, err)
	write(t, path, "2")
	require.NoError(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	requireNew()
	write(t, filepath.Join(dir, "b"), "")
	requireNew()
	require.NoError(t, os.Rename(path, filepath.Join(dir, "c")))
	requireNew()

	_, err = SettledFingerprint(t.Context(), []File{{Path: path}})
	assert.ErrorIs(t, err, fs.ErrNotExist)
}
