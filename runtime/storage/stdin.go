package storage

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

// IsStdin reports whether a location names standard input.
func IsStdin(location string) bool { return location == "-" || location == "/dev/stdin" }

// stdin has one file. A pipe is first copied to the disk, since lineage may read any part
// of it again. The copy becomes standard input, so a job that replaces this process, as
// under "rddc run", finds there all that the compiler sampled.
type stdin struct{ readOnly }

var stdinText = sync.OnceValues(func() (*io.SectionReader, error) {
	info, err := os.Stdin.Stat()
	if err == nil && !info.Mode().IsRegular() {
		var copied *os.File
		if copied, err = spool(os.Stdin); err == nil {
			err = becomeStdin(copied)
		}
	}
	if err == nil {
		info, err = os.Stdin.Stat()
	}
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	start, err := os.Stdin.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(os.Stdin, start, max(0, info.Size()-start)), err
})

func (s stdin) Stat(string) (File, error) {
	text, err := stdinText()
	if err != nil {
		return File{}, err
	}
	return File{Path: "stdin", Size: text.Size(), System: s}, nil
}

func (stdin) ReadDir(string, string) ([]File, error) { return nil, fs.ErrNotExist }

func (stdin) Open(File) (Reader, error) {
	text, err := stdinText()
	return shared{text}, err
}

func (stdin) Version(File) (string, time.Time, error) { return "", time.Time{}, nil }
