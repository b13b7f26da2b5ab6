package publish

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tree returns the text of each file below root, hidden ones too, and "/" for a folder.
func tree(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if found[path] = "/"; entry.Type().IsRegular() {
			text, err := os.ReadFile(filepath.Join(root, path))
			found[path] = string(text)
			return err
		}
		return nil
	}))
	return found
}

func begin(t *testing.T, path string) *Output {
	o, err := Begin(path, ".txt")
	require.NoError(t, err)
	return o
}

func stage(t *testing.T, o *Output, texts ...string) (parts []Part) {
	for _, text := range texts {
		part, err := o.Stage(func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
		require.NoError(t, err)
		parts = append(parts, part)
	}
	return parts
}

func save(t *testing.T, path string, texts ...string) {
	o := begin(t, path)
	require.NoError(t, o.Commit(stage(t, o, texts...)))
	require.NoError(t, o.Close())
}

func TestNoOldPartSurvives(t *testing.T) {
	root := t.TempDir()
	save(t, filepath.Join(root, "a/out"), "1", "2", "3", "4")
	save(t, filepath.Join(root, "a/out"), "5")
	assert.Equal(t, map[string]string{"a": "/", "a/out": "/", "a/out/part-00000-rddc.txt": "5"}, tree(t, root))
}

func TestOnlyTheChosenAttemptCounts(t *testing.T) {
	root := t.TempDir()
	o := begin(t, filepath.Join(root, "out"))
	attempts := stage(t, o, "early", "second", "first")
	require.NoError(t, o.Commit([]Part{attempts[2], attempts[1]}))
	stage(t, o, "late")
	require.NoError(t, o.Close())
	_, err := o.Stage(func(io.Writer) error { return nil })
	require.ErrorIs(t, err, fs.ErrClosed)
	assert.Equal(t, map[string]string{"out": "/", "out/part-00000-rddc.txt": "first", "out/part-00001-rddc.txt": "second"}, tree(t, root))
}

func TestFailureLeavesWhatWasThere(t *testing.T) {
	root := t.TempDir()
	save(t, filepath.Join(root, "out"), "old")
	save(t, filepath.Join(root, "out.txt"), "old")
	before := tree(t, root)
	for _, name := range []string{"out", "out.txt", "new/deep/out"} {
		o := begin(t, filepath.Join(root, name))
		stage(t, o, "new")
		_, err := o.Stage(func(io.Writer) error { return errors.New("full") })
		require.EqualError(t, err, "full")
		assert.Panics(t, func() { _, _ = o.Stage(func(io.Writer) error { panic("user") }) })
		require.NoError(t, o.Close())
		assert.Equal(t, before, tree(t, root))
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, name := range []string{"notes", ".hidden", "part-00000.txt", "part-x-rddc.txt", "part-00009-rddc.txt.bak"} {
		root := t.TempDir()
		out := filepath.Join(root, "out")
		save(t, out, "old")
		running := begin(t, out)
		require.NoError(t, os.WriteFile(filepath.Join(out, name), []byte("mine"), 0o666))
		_, err := Begin(out, ".txt")
		require.ErrorContains(t, err, name)
		require.ErrorContains(t, running.Commit(stage(t, running, "new")), name)
		require.NoError(t, running.Close())
		assert.Equal(t, map[string]string{"out": "/", "out/part-00000-rddc.txt": "old", "out/" + name: "mine"}, tree(t, root))
	}
}

func TestWrongKindOfPath(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "file"), nil, 0o666))
	require.NoError(t, os.Mkdir(filepath.Join(root, "folder.txt"), 0o777))
	_, err := Begin(filepath.Join(root, "file"), ".txt")
	require.ErrorContains(t, err, "not a folder")
	_, err = Begin(filepath.Join(root, "folder.txt"), ".txt")
	require.ErrorContains(t, err, "not a regular file")
	_, err = Begin("", ".txt")
	require.ErrorContains(t, err, "empty")
}

func TestLinksAndModesAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no links or modes")
	}
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "real"), 0o700))
	require.NoError(t, os.Symlink("real", filepath.Join(root, "link")))
	save(t, filepath.Join(root, "link"), "new")
	assert.Equal(t, map[string]string{"link": "/", "real": "/", "real/part-00000-rddc.txt": "new"}, tree(t, root))
	info, err := os.Stat(filepath.Join(root, "real"))
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
}

func TestExchangeInSteps(t *testing.T) {
	root := t.TempDir()
	a, b, spare := filepath.Join(root, "a"), filepath.Join(root, "b"), filepath.Join(root, "spare")
	save(t, a, "A")
	save(t, b, "B")
	require.NoError(t, exchangeInSteps(a, b, spare))
	require.Error(t, exchangeInSteps(filepath.Join(root, "missing"), b, spare))
	assert.Equal(t, map[string]string{"a": "/", "a/part-00000-rddc.txt": "B", "b": "/", "b/part-00000-rddc.txt": "A"}, tree(t, root))
}
