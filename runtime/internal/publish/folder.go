package publish

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func (s *staging) refuseLinks(replaced []string) error {
	for _, name := range replaced {
		folder := filepath.Dir(filepath.Join(s.output, name))
		if target, err := filepath.EvalSymlinks(folder); err != nil || target != folder {
			return fmt.Errorf("%s is reached through a link, so rddc will not replace its files", folder)
		}
	}
	return nil
}

// commitAtOnce commits by one rename, if there is a file or folder that holds all that
// changes and nothing that stays.
func (s *staging) commitAtOnce(added, replaced []string) (done bool, err error) {
	if slices.Equal(added, []string{""}) {
		return true, keepMode(s.staged(""), s.output, move)
	}
	name := commonFolder(slices.Concat(added, replaced))
	fresh, old := s.staged(name), filepath.Join(s.output, name)
	if err := s.makeFolder(fresh); err != nil {
		return false, err
	}
	info, err := os.Lstat(old)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		syncFolder(fresh)
		if err = move(fresh, old); errors.Is(err, fs.ErrExist) { // another job was quicker
			return false, nil
		}
		return true, err
	case err != nil:
		return false, err
	case len(added)+len(replaced) == 0:
		return true, nil
	case !info.IsDir(), s.inside && name == ".", countFiles(old) != len(replaced), holdsWorkingDirectory(old):
		return false, nil
	}
	syncFolder(fresh)
	return true, keepMode(fresh, old, func(fresh, old string) error { return s.swap(fresh, old, name, replaced) })
}

// commonFolder returns the deepest folder that has all the names below it.
func commonFolder(names []string) string {
	folder := "."
	for i, name := range names {
		if i == 0 {
			folder = path.Dir(name)
		}
		for folder != "." && !strings.HasPrefix(name, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// countFiles counts all that is not a folder, and folders that cannot be read.
func countFiles(folder string) (n int) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			n++
		}
		return nil
	})
	return n
}

func holdsWorkingDirectory(folder string) bool {
	working, err := resolve(".")
	return err == nil && strings.HasPrefix(working+string(filepath.Separator), folder+string(filepath.Separator))
}

// keepMode calls replace, after seeing to it that what was private stays so.
func keepMode(fresh, old string, replace func(fresh, old string) error) error {
	if info, err := os.Stat(old); err == nil {
		if err := os.Chmod(fresh, info.Mode()); err != nil {
			return err
		}
	}
	return replace(fresh, old)
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(to))
	return os.Rename(from, to)
}

// swap puts a staged folder in the place of the output's folder of the given name. That is
// set aside outside the staging folder, and only the replaced files are removed from it.
func (s *staging) swap(fresh, old, name string, replaced []string) error {
	aside := s.folder + "-old"
	if err := os.Rename(fresh, aside); err != nil {
		return err
	}
	err := exchange(aside, old)
	if errors.Is(err, errors.ErrUnsupported) {
		err = exchangeInSteps(aside, old, s.folder+"-kept")
	}
	if err != nil {
		return errors.Join(err, os.Rename(aside, fresh))
	}
	syncFolder(filepath.Dir(old))
	for _, file := range replaced {
		err = errors.Join(err, os.Remove(filepath.Join(aside, strings.TrimPrefix(file, name+"/"))))
	}
	if err == nil && countFiles(aside) > 0 {
		err = errors.New("another program added files to it")
	}
	if err != nil {
		return fmt.Errorf("the output is written, but the old one remains in %s: %w", aside, err)
	}
	return os.RemoveAll(aside)
}

// exchangeInSteps swaps two folders where the system cannot do so at once. For a
// moment there is nothing at path.
func exchangeInSteps(fresh, path, spare string) error {
	if err := os.Rename(path, spare); err != nil {
		return err
	}
	if err := os.Rename(fresh, path); err != nil {
		return errors.Join(err, os.Rename(spare, path))
	}
	return os.Rename(spare, fresh)
}

// removeEmptied removes the folders below root that held the named files, if they are empty.
func removeEmptied(root string, names []string) {
	for _, name := range names {
		for name = path.Dir(name); name != "." && os.Remove(filepath.Join(root, name)) == nil; {
			name = path.Dir(name)
		}
	}
}

// syncFolder makes renames in a folder outlast a loss of power, where the system can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
