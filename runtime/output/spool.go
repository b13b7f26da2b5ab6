package output

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// A spool is a temporary file, made at first use, for what does not fit in memory. It has
// no name, so it cannot be left behind. It is safe for concurrent use.
type spool struct {
	mu   sync.Mutex
	file *os.File
	size int64
}

// An extent is some bytes in the spool.
type extent struct {
	offset int64
	size   int
	sum    uint64
}

func (s *spool) store(data []byte) (extent, error) {
	offset, err := s.reserve(len(data))
	if err == nil {
		_, err = s.file.WriteAt(data, offset)
	}
	if err != nil {
		return extent{}, fmt.Errorf("setting rows aside in %s, which TMPDIR names: %w", os.TempDir(), err)
	}
	return extent{offset, len(data), xxh3.Hash(data)}, nil
}

func (s *spool) reserve(size int) (offset int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rddc-output-"); err != nil {
			return 0, err
		}
		_ = os.Remove(s.file.Name()) // on Windows, close does it
	}
	s.size += int64(size)
	return s.size - int64(size), nil
}

func (s *spool) appendTo(data []byte, e extent) ([]byte, error) {
	data = slices.Grow(data, e.size)[:len(data)+e.size]
	read := data[len(data)-e.size:]
	if _, err := s.file.ReadAt(read, e.offset); err != nil {
		return nil, err
	}
	if xxh3.Hash(read) != e.sum {
		return nil, errors.New("a temporary file is damaged")
	}
	return data, nil
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	_ = os.Remove(s.file.Name())
	return err
}
