package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/runtime/storage"
)

const stagingPrefix = ".rddc-staging-"

// A staging is a hidden folder on the file system of an output. It holds the output as it
// would be if there were no old one.
type staging struct {
	output string
	folder string
	inside bool     // the output's folder, which therefore cannot be swapped
	lock   *os.File // on the folder, while the job lives
}

// resolve returns the absolute path with no link at its end.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if _, statErr := os.Lstat(path); err == nil && statErr == nil {
		return filepath.EvalSymlinks(path)
	}
	return path, err
}

// newStaging makes its folder as near to the output as it can. Missing parents are made
// at the commit, so that a failure leaves none behind.
func newStaging(output string) (*staging, error) {
	near := output
	for !isFolder(near) && near != filepath.Dir(near) {
		near = filepath.Dir(near)
	}
	name := stagingPrefix + storage.RandomName()
	s := &staging{output: output, folder: filepath.Join(near, name), inside: near == output}
	if err := os.Mkdir(s.folder, 0o700); err != nil { // it may lie outside an output that is private
		return nil, err
	}
	// This rename fails just where a swap would: at a mount point, or below a folder that
	// cannot be written.
	if beside := filepath.Join(filepath.Dir(output), name); s.inside && os.Rename(s.folder, beside) == nil {
		s.folder, s.inside = beside, false
	}
	removeAbandoned(filepath.Dir(s.folder))
	s.lock = lockFolder(s.folder)
	return s, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// removeAbandoned clears away what killed jobs have staged in a folder.
func removeAbandoned(folder string) {
	found, _ := storage.Disk.ReadDir(folder, stagingPrefix)
	for _, other := range found {
		// One that is empty may be too new to be locked, and the others hold old outputs.
		if _, err := os.Lstat(filepath.Join(other.Path, "new")); err != nil || strings.Contains(filepath.Base(other.Path)[len(stagingPrefix):], "-") {
			continue
		}
		if lock := lockFolder(other.Path); lock != nil {
			// Where locks do not reach other machines, the rename makes a live job fail.
			if doomed := filepath.Join(folder, stagingPrefix+storage.RandomName()); os.Rename(other.Path, doomed) == nil {
				_ = os.RemoveAll(doomed)
			}
			_ = lock.Close()
		}
	}
}

// staged returns where a name of the output is until the commit.
func (s *staging) staged(name string) string { return filepath.Join(s.folder, "new", name) }

// create starts a file, which goes to final if it is committed by itself.
func (s *staging) create(name, final string) (storage.Writer, error) {
	if err := s.makeFolder(filepath.Dir(s.staged(name))); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(s.staged(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &stagedFile{file: file, final: final}, nil
}

// makeFolder is os.MkdirAll, but does not make the staging folder anew if it is gone.
func (s *staging) makeFolder(path string) error {
	if path == s.folder {
		return nil
	}
	err := os.Mkdir(path, 0o777)
	if errors.Is(err, fs.ErrNotExist) && s.makeFolder(filepath.Dir(path)) == nil {
		err = os.Mkdir(path, 0o777)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (s *staging) remove() error {
	if s.lock != nil {
		defer func() { _ = s.lock.Close() }()
	}
	return os.RemoveAll(s.folder)
}

type stagedFile struct {
	file             *os.File
	final            string
	written, started int64 // bytes, and those of them that are on their way to the disk
}

func (f *stagedFile) Write(b []byte) (int, error) {
	n, err := f.file.Write(b)
	if f.written += int64(n); f.written-f.started >= 8<<20 {
		startWriting(f.file, f.started, f.written-f.started)
		f.started = f.written
	}
	return n, err
}

func (f *stagedFile) Close() error { return errors.Join(f.file.Sync(), f.file.Close()) }

func (f *stagedFile) Commit() error { return move(f.file.Name(), f.final) }

func (f *stagedFile) Abort() error {
	_ = f.file.Close() // perhaps again; it goes with the staging folder
	return nil
}
