package storage

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAListedFileMayGrowButNotBeReplaced(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("no inodes or modes")
	}
	path := filepath.Join(t.TempDir(), "a")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	file, err := Disk.Stat(path)
	require.NoError(t, err)
	write(t, path, "old, and more")
	assert.Contains(t, contents(t, file), "old")
	write(t, path, "o")
	_, err = file.Open()
	require.ErrorContains(t, err, "has been replaced since it was listed")
	require.NoError(t, Put(Disk, path, []byte("newer")))
	_, err = file.Open()
	require.ErrorContains(t, err, "has been replaced since it was listed")
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o600), info.Mode().Perm())
}

// overtaken is a disk on which something happens right after the first listing.
type overtaken struct {
	System
	then func()
}

func (o *overtaken) Stat(path string) (File, error) {
	file, err := o.System.Stat(path[len("test://"):])
	file.System = o
	return file, err
}

func (o *overtaken) ReadDir(folder, prefix string) ([]File, error) {
	files, err := o.System.ReadDir(folder, prefix)
	if o.then != nil {
		o.then()
		o.then = nil
	}
	return files, err
}

func TestAListingHasAllOfACommitThatOvertakesIt(t *testing.T) {
	dir := t.TempDir()
	id := NewCommitID(time.Now())
	journal := Journal{System: Disk, Folder: dir, ID: id, Hidden: []string{"part-" + id + "-0", "part-" + id + "-1"}}
	require.NoError(t, journal.Store())
	write(t, filepath.Join(dir, journal.Hidden[0]), "0")
	system := &overtaken{Disk, func() {
		write(t, filepath.Join(dir, journal.Hidden[1]), "1")
		require.NoError(t, Disk.Remove(journal.path()))
	}}
	files, err := Systems{Services: map[string]Service{"test": func(context.Context) (System, error) { return system, nil }}}.List(t.Context(), "test://"+dir)
	require.NoError(t, err)
	assert.Len(t, files, 2)
}
