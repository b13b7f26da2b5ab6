package publish

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/storage"
)

var anyID = regexp.MustCompile(`\d{8}T\w+`)

// tree returns the text of each file below root, hidden ones too, and "/" for an empty folder.
func tree(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		delete(found, filepath.ToSlash(filepath.Dir(path)))
		name := anyID.ReplaceAllString(path, "ID")
		if found[name] = "/"; entry.Type().IsRegular() {
			text, err := os.ReadFile(filepath.Join(root, path))
			found[name] = string(text)
			return err
		}
		return nil
	}))
	return found
}

// stage begins an output, with a file for each "folder:text".
func stage(t *testing.T, system storage.System, path string, files ...string) *Output {
	o, err := Begin(system, path, strings.HasSuffix(path, ".txt"))
	require.NoError(t, err)
	for _, file := range files {
		folder, text, _ := strings.Cut(file, ":")
		w, err := o.Create(folder, ".txt")
		require.NoError(t, err)
		_, err = io.WriteString(w, text)
		require.NoError(t, errors.Join(err, w.Close()))
	}
	return o
}

// replacing chooses the files whose names begin with any of the prefixes.
func replacing(prefixes ...string) func([]string) ([]string, error) {
	return func(existing []string) ([]string, error) {
		return slices.DeleteFunc(existing, func(name string) bool {
			return !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
		}), nil
	}
}

func save(t *testing.T, path string, choose func([]string) ([]string, error), files ...string) {
	o := stage(t, storage.Disk, path, files...)
	require.NoError(t, errors.Join(o.Commit(choose), o.Close()))
}

func TestOnlyWhatIsChosenIsReplaced(t *testing.T) {
	root := t.TempDir()
	out := filepath.Join(root, "a/out")
	save(t, out, replacing(""), ":1", ":2", ":3")
	save(t, out, replacing(""), "k=1:a", "k=1:b", "k=2:c", "k=3:d")
	save(t, out, replacing("k=1"), "k=1:e")
	assert.Equal(t, map[string]string{"a/out/k=1/part-00000-rddc.txt": "e", "a/out/k=2/part-00000-rddc.txt": "c", "a/out/k=3/part-00000-rddc.txt": "d"}, tree(t, root))

	require.NoError(t, os.WriteFile(filepath.Join(out, "_notes"), []byte("mine"), 0o666))
	save(t, out, replacing("k=1", "k=3"), "k=1:f", "k=4:g")
	save(t, out, replacing(), "k=2:h")
	assert.Equal(t, map[string]string{
		"a/out/_notes": "mine", "a/out/k=1/part-ID-00000-rddc.txt": "f", "a/out/k=4/part-ID-00000-rddc.txt": "g",
		"a/out/k=2/part-00000-rddc.txt": "c", "a/out/k=2/part-ID-00000-rddc.txt": "h",
	}, tree(t, root))
	for name := range tree(t, root) {
		assert.Equal(t, name != "a/out/_notes", IsPart(strings.Replace(name, "ID", "20260101T000000000000ABC234", 1)), name)
	}
}

func TestFailureLeavesWhatWasThere(t *testing.T) {
	root := t.TempDir()
	save(t, filepath.Join(root, "out"), replacing(), ":old")
	save(t, filepath.Join(root, "out.txt"), replacing(), ":old")
	before := tree(t, root)
	for _, name := range []string{"out", "out.txt", "new/deep/out"} {
		o := stage(t, storage.Disk, filepath.Join(root, name), ":new")
		require.EqualError(t, o.Commit(func([]string) ([]string, error) { return nil, errors.New("refused") }), "refused")
		require.NoError(t, o.Close())
		assert.Equal(t, before, tree(t, root))
	}
}

// A mortal system is a disk that has no renames of folders, and on which every change fails
// after some have been made, as if the process had been killed.
type mortal struct {
	storage.System
	changes chan struct{}
}

func (m mortal) change(f func() error) error {
	select {
	case <-m.changes:
		return f()
	default:
		return errors.New("killed")
	}
}

func (m mortal) Remove(paths ...string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, m.change(func() error { return m.System.Remove(path) }))
	}
	return err
}

func (m mortal) Create(path string) (storage.Writer, error) {
	w, err := m.System.Create(path)
	return mortalWriter{w, m}, err
}

type mortalWriter struct {
	storage.Writer
	system mortal
}

func (w mortalWriter) Commit() error { return w.system.change(w.Writer.Commit) }

func visible(t *testing.T, location string) (all string) {
	files, err := storage.Systems{}.List(t.Context(), location)
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file.Path)
		require.NoError(t, err)
		all += string(text)
	}
	return all
}

func TestAKillAtAnyStepLeavesTheOldOrTheNew(t *testing.T) {
	seen := map[string]bool{}
	for steps, done := 0, false; !done; steps++ {
		out := filepath.Join(t.TempDir(), "out")
		save(t, out, replacing(), "k=1:a", "k=1:b", "k=2:c", "k=3:d")
		system := mortal{storage.Disk, make(chan struct{}, steps)}
		for range steps {
			system.changes <- struct{}{}
		}
		o := stage(t, system, out, "k=1:A", "k=3:D", "k=3:E")
		done = errors.Join(o.Commit(replacing("k=1", "k=3")), o.Close()) == nil

		all := visible(t, out)
		seen[all] = true
		assert.Equal(t, all, visible(t, out+"/*/*.txt"))
		assert.Equal(t, all, visible(t, out+"/k=1")+"c"+visible(t, out+"/k=3"))

		save(t, out, replacing(""), "k=1:z")
		assert.Equal(t, []string{"z"}, slices.DeleteFunc(slices.Collect(maps.Values(tree(t, out))), func(s string) bool { return s == "/" }))
	}
	assert.Equal(t, map[string]bool{"abcd": true, "AcDE": true}, seen)
}

func TestTheJournalOfAKilledJobHidesNoLaterFile(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	save(t, out, replacing(), "k=2:old")
	hidden := []string{"k=1/part-00000-rddc.txt", "k=2/part-00000-rddc.txt"} // it had removed the first
	require.NoError(t, storage.Journal{System: storage.Disk, Folder: out, ID: "killed", Hidden: hidden}.Store())
	save(t, out, replacing("k=1"), "k=1:new")
	assert.Equal(t, "new", visible(t, out))
}

func TestTheStagingOfAKilledJobIsClearedAway(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no locks on folders")
	}
	root := t.TempDir()
	killed, live := stage(t, storage.Disk, filepath.Join(root, "a"), ":killed"), stage(t, storage.Disk, filepath.Join(root, "b"), ":live")
	require.NoError(t, errors.Join(killed.closing.Wait(), killed.disk.lock.Close()))
	save(t, filepath.Join(root, "c.txt"), replacing(), ":next")
	require.NoError(t, errors.Join(live.Commit(replacing()), live.Close()))
	require.Error(t, killed.Commit(replacing()))
	assert.Equal(t, map[string]string{"b/part-00000-rddc.txt": "live", "c.txt": "next"}, tree(t, root))
}

func TestWrongKindOfPath(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "file"), nil, 0o666))
	_, err := Begin(storage.Disk, filepath.Join(root, "file"), false)
	require.ErrorContains(t, err, "not a folder")
	_, err = Begin(storage.Disk, root, true)
	require.ErrorContains(t, err, "not a regular file")
}

func TestLinksAndModesAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no links or modes")
	}
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "real"), 0o700))
	require.NoError(t, os.Symlink("real", filepath.Join(root, "link")))
	save(t, filepath.Join(root, "link"), replacing(""), ":new")
	assert.Equal(t, map[string]string{"link": "/", "real/part-00000-rddc.txt": "new"}, tree(t, root))
	info, err := os.Stat(filepath.Join(root, "real"))
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm())

	o := stage(t, storage.Disk, root, ":other")
	info, err = os.Stat(o.disk.folder)
	require.NoError(t, err)
	assert.Equal(t, fs.FileMode(0o700), info.Mode().Perm(), "nobody reads what is staged")
	require.ErrorContains(t, o.Commit(replacing("link")), "through a link")
	require.NoError(t, o.Close())
}

func TestTheWorkingDirectoryIsNotSwapped(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, ".", replacing(""), ":old")
	save(t, ".", replacing(""), ":new")
	assert.Equal(t, map[string]string{"part-ID-00000-rddc.txt": "new"}, tree(t, "."))
}

func TestExchangeInSteps(t *testing.T) {
	root := t.TempDir()
	a, b, spare := filepath.Join(root, "a"), filepath.Join(root, "b"), filepath.Join(root, "spare")
	save(t, a, replacing(), ":A")
	save(t, b, replacing(), ":B")
	require.NoError(t, exchangeInSteps(a, b, spare))
	require.Error(t, exchangeInSteps(filepath.Join(root, "missing"), b, spare))
	assert.Equal(t, map[string]string{"a/part-00000-rddc.txt": "B", "b/part-00000-rddc.txt": "A"}, tree(t, root))
}
