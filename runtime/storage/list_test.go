package storage

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func list(location string) ([]File, error) { return Systems{}.List(context.Background(), location) }

func TestList(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"d/b.csv", "d/a.csv", "d/c/d.csv", "d/_SUCCESS", "d/.a.csv", "d/_tmp/e.csv", "[1].csv", "1.csv", "empty/_SUCCESS"} {
		write(t, path, "x")
	}
	for location, want := range map[string][]string{
		"d":           {"d/a.csv", "d/b.csv", "d/c/d.csv"},
		"d/*":         {"d/a.csv", "d/b.csv", "d/c/d.csv"},
		"d/*.csv":     {"d/a.csv", "d/b.csv"},
		"d/**":        {"d/a.csv", "d/b.csv", "d/c/d.csv"},
		"**/[ad].csv": {"d/a.csv", "d/c/d.csv"},
		"?/**/c/*":    {"d/c/d.csv"},
		"d/*/*.csv":   {"d/c/d.csv"},
		"d/_tmp/*":    {"d/_tmp/e.csv"},
		"./d/?.csv":   {"d/a.csv", "d/b.csv"},
		"d/_S*":       {"d/_SUCCESS"},
		"d/_SUCCESS":  {"d/_SUCCESS"},
		"[1].csv":     {"[1].csv"},
	} {
		files, err := list(location)
		require.NoError(t, err)
		var got []string
		for _, file := range files {
			got = append(got, filepath.ToSlash(file.Path))
			assert.EqualValues(t, 1, file.Size)
		}
		assert.Equal(t, want, got, location)
	}
	for location, want := range map[string]string{"empty": "no files found", "*.tsv": "no files found", "d/a**": "** must stand alone", "d/[": "syntax error"} {
		_, err := list(location)
		assert.ErrorContains(t, err, want)
	}
	_, err := list("absent.csv")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestFingerprintSeesEveryChange(t *testing.T) {
	dir := t.TempDir()
	path, seen := filepath.Join(dir, "a"), map[string]bool{}
	requireNew := func() {
		t.Helper()
		files, err := list(dir)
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

func contents(t *testing.T, f File) string {
	var text strings.Builder
	require.NoError(t, f.copyTo(&text))
	return text.String()
}

func TestAnyFSCanBeRead(t *testing.T) {
	large := strings.Repeat("0123456789", smallFile/5)
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	plain := fstest.MapFS{"d/a.csv": {Data: []byte("a")}, "d/e/b.csv": {Data: []byte(large)}, "d/_SUCCESS": {}}
	require.NoError(t, w.AddFS(plain))
	require.NoError(t, w.Close())
	zipped, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	require.NoError(t, err)
	for _, fsys := range []fs.FS{plain, zipped} {
		for _, location := range []string{"d", "./d/", ".", "*/*"} {
			files, err := Systems{FS: fsys}.List(t.Context(), location)
			require.NoError(t, err)
			require.Len(t, files, 2, location)
			assert.Equal(t, "a", contents(t, files[0]))
			assert.Equal(t, large, contents(t, files[1]))
		}
	}

	files, err := Systems{FS: plain}.List(t.Context(), "d/a.csv")
	require.NoError(t, err)
	before, err := Fingerprint(files)
	require.NoError(t, err)
	plain["d/a.csv"].Data[0] = 'b'
	after, err := Fingerprint(files)
	require.NoError(t, err)
	assert.NotEqual(t, before, after)
}

func TestAFileAppearsAtItsCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "new", "a")
	var attempts []Writer
	for _, text := range []string{"first", "second"} {
		w, err := Disk.Create(path)
		require.NoError(t, err)
		_, err = io.WriteString(w, text)
		require.NoError(t, errors.Join(err, w.Close()))
		attempts = append(attempts, w)
	}
	_, err := list(dir)
	require.ErrorIs(t, err, ErrNoFiles)
	require.NoError(t, errors.Join(attempts[1].Commit(), attempts[0].Abort(), attempts[1].Abort()))
	files, err := Disk.ReadDir(filepath.Dir(path), "")
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, "second", contents(t, files[0]))
}
