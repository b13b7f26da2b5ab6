package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/rddc/rddc/runtime/cachedir"
)

// Scratch makes room for what a load needs only until it ends.
type Scratch func() (medium, error)

// A medium is written once, and then read in place until it is closed.
type medium interface {
	io.WriteCloser
	contents() ([]byte, error)
}

type memory struct{ bytes.Buffer }

func (m *memory) contents() ([]byte, error) { return m.Bytes(), nil }
func (m *memory) Close() error              { return nil }

// A scratchFile does not outlive its job.
type scratchFile struct {
	*os.File
	mapped []byte
}

func newScratchFile(beside cachedir.Entry) (medium, error) {
	f, err := os.CreateTemp(beside.Unfinished())
	if err != nil {
		return nil, err
	}
	_ = os.Remove(f.Name()) // where an open file must keep its name, Close removes it
	return &scratchFile{File: f}, nil
}

func (f *scratchFile) contents() (_ []byte, err error) {
	f.mapped, err = mapAll(f.File)
	return f.mapped, err
}

func (f *scratchFile) Close() (err error) {
	if f.mapped != nil {
		err = unmapFile(f.mapped)
	}
	err = errors.Join(err, f.File.Close())
	_ = os.Remove(f.Name())
	return err
}

func mapAll(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	file, err := mapFile(f, int(info.Size()))
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", f.Name(), err)
	}
	return file, nil
}
