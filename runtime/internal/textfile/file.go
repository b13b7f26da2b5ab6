// Package textfile turns a file into runs of whole lines of UTF-8, and an offset
// in them back into a line number. Offsets count the bytes that remain after
// decompression and decoding.
package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"

	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// ToEnd is the offset that stands for the end of a file.
const ToEnd = -1

// maxZstdWindow is the window of "zstd --long", the most that zstd itself
// decodes unasked.
const maxZstdWindow = 128 << 20

// A File is a text file, perhaps compressed.
type File struct {
	table.File
	Encoding    Encoding // nil for UTF-8
	Compression string   // ".gz" or ".zst", for a file whose name has neither
}

// An Encoding turns text into UTF-8.
type Encoding func(io.Reader) io.Reader

// EncodingNamed returns the value for [File.Encoding] that a user means by name. Package
// charset sets it.
var EncodingNamed = func(string) (Encoding, error) {
	return nil, errors.New(`this program was built without encodings; run go generate, or import _ "github.com/rddc/rddc/runtime/format/charset"`)
}

// CompressionNamed returns the value for [File.Compression] that a user means by name.
func CompressionNamed(name string) (string, error) {
	extension, ok := map[string]string{"": "", "auto": "", "none": "", "uncompressed": "", "gzip": ".gz", "zstd": ".zst"}[strings.ToLower(name)]
	if !ok {
		return "", fmt.Errorf("compression must be 'gzip', 'zstd' or 'none', not %q", name)
	}
	return extension, nil
}

// Compressed reports whether the file is.
func (f File) Compressed() bool { return f.Size > 0 && f.decompressor() != nil }

func (f File) decompressor() func(io.Reader) (io.ReadCloser, error) {
	if named := decompressor(f.Path); named != nil {
		return named
	}
	return decompressor(f.Compression)
}

// Seekable reports whether reading can begin at an offset without reading all
// that comes before it.
func (f File) Seekable() bool { return f.Encoding == nil && !f.Compressed() }

func decompressor(path string) func(io.Reader) (io.ReadCloser, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case ".zst":
		return func(r io.Reader) (io.ReadCloser, error) {
			d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return nil, err
			}
			return d.IOReadCloser(), nil
		}
	}
	return nil
}

// A text is an open range of a File.
type text struct {
	io.Reader
	file         table.OpenFile
	decompressor io.ReadCloser
	read         int
	ahead        io.ReadCloser
}

// A compressed file cannot be divided among tasks. Once more than a sample has been read of it, it is
// at least decompressed while the lines before are parsed.
const aheadAfter, aheadBuffers, aheadBytes = 2 << 20, 4, 256 << 10

func (t *text) Read(p []byte) (n int, err error) {
	if t.decompressor != nil && t.ahead == nil && t.read > aheadAfter {
		if t.ahead, err = readahead.NewReaderSize(t.Reader, aheadBuffers, aheadBytes); err != nil {
			return 0, err
		}
		t.Reader = t.ahead
	}
	n, err = t.Reader.Read(p)
	t.read += n
	return n, err
}

// open reads the range [from, to). Only a seekable file can stop before ToEnd.
func (f File) open(from, to int64) (*text, error) {
	file, err := f.Open()
	if err != nil {
		return nil, err
	}
	if to == ToEnd {
		to = f.Size
	}
	if f.Seekable() {
		return &text{Reader: newSection(file, from, to), file: file}, nil
	}
	t := &text{Reader: newSection(file, 0, f.Size), file: file}
	if f.Compressed() {
		if t.decompressor, err = f.decompressor()(bufio.NewReaderSize(t.Reader, glimpse)); err != nil {
			_ = file.Close()
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		t.Reader = t.decompressor
	}
	if f.Encoding != nil {
		t.Reader = f.Encoding(t.Reader)
	}
	if _, err := io.CopyN(io.Discard, t, from); err != nil && err != io.EOF {
		t.close()
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return t, nil
}

// close has no error to return: nothing was written, and Read has reported all
// that was wrong with the bytes it gave.
func (t *text) close() {
	if t.ahead != nil {
		_ = t.ahead.Close()
	}
	if t.decompressor != nil {
		_ = t.decompressor.Close()
	}
	_ = t.file.Close()
}

// A section is like an io.SectionReader, but fails if the file has shrunk.
type section struct {
	file    table.OpenFile
	at, end int64

	from, likelyEnd int64
	announced       bool
}

// A reader that wants more than a glimpse is taken to want all. Others read a header.
const glimpse = 64 << 10

func newSection(file table.OpenFile, from, to int64) *section {
	return &section{file: file, at: from, end: to, from: from, likelyEnd: to}
}

func (s *section) Read(p []byte) (int, error) {
	if s.at >= s.end {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), s.end-s.at)]
	if !s.announced && s.at+int64(len(p))-s.from > glimpse {
		s.announced = true
		storage.Expect(s.file, storage.Range{From: s.at, To: s.likelyEnd})
	}
	n, err := s.file.ReadAt(p, s.at)
	s.at += int64(n)
	switch {
	case err != nil && err != io.EOF:
		return n, err
	case n < len(p):
		return n, fmt.Errorf("the file has shrunk since it was listed: %w", io.ErrUnexpectedEOF)
	case s.at == s.end:
		return n, io.EOF
	}
	return n, nil
}
