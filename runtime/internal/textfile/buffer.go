package textfile

import (
	"bytes"
	"fmt"
	"io"
	"sync"
)

// MaxRecord is the size in bytes of the longest record that can be read.
const MaxRecord = 64 << 20

// Padding is the capacity that a Buffer promises beyond the end of its lines, so
// that whole words and vectors can be loaded there. Its content is arbitrary.
const Padding = 64

// A Buffer slides over a range of a file.
type Buffer struct {
	file   File
	text   *text
	offset int64  // in the file, of memory[from]
	memory []byte // memory[from:to] has been read and not consumed
	from   int
	to     int
	last   bool
}

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// Read returns an empty Buffer at the start of the range [from, to).
func (f File) Read(from, to int64) (*Buffer, error) {
	text, err := f.open(from, to)
	if err != nil {
		return nil, err
	}
	b := buffers.Get().(*Buffer)
	*b = Buffer{file: f, text: text, offset: from, memory: b.memory}
	return b, nil
}

// StopNear says that reading will probably stop soon after an offset.
func (b *Buffer) StopNear(offset int64) {
	if s, ok := b.text.Reader.(*section); ok && offset != ToEnd {
		s.likelyEnd = offset + glimpse
	}
}

// Close ends the life of b and of all its lines.
func (b *Buffer) Close() {
	b.text.close()
	b.text = nil
	buffers.Put(b)
}

// Fill reads until the buffer holds size bytes or the range ends. It invalidates
// earlier lines.
func (b *Buffer) Fill(size int) error {
	held := b.memory[b.from:b.to]
	if b.last || len(held) >= size {
		return nil
	}
	if need := size + 1 + Padding; len(b.memory) < need {
		b.memory = make([]byte, need)
	}
	b.from, b.to = 0, copy(b.memory, held)
	for b.to < size && !b.last {
		n, err := b.text.Read(b.memory[b.to:size])
		b.to += n
		if b.last = err == io.EOF; err != nil && !b.last {
			return fmt.Errorf("%s: %w", b.file.Path, err)
		}
	}
	if b.last && b.to > 0 && b.memory[b.to-1] != '\n' {
		b.memory[b.to] = '\n'
		b.to++
	}
	return nil
}

// Grow doubles what the buffer holds, for a record that has not ended within it.
func (b *Buffer) Grow() error {
	held := b.to - b.from
	if held > MaxRecord {
		return b.Locate(Faultf(0, "the record is longer than the limit of %d MiB", MaxRecord>>20))
	}
	return b.Fill(min(2*held+1, MaxRecord+len("\r\n")))
}

// Lines returns the whole lines in the buffer, which the caller may overwrite as
// it consumes them. A line ends in LF, CRLF or CR. The last line of the range is
// given an LF if it has none, and a CRLF is never cut in two.
func (b *Buffer) Lines() []byte {
	held := b.memory[b.from:b.to]
	held = bytes.TrimSuffix(held, []byte{'\r'})
	end := bytes.LastIndexByte(held, '\n') + 1
	end += bytes.LastIndexByte(held[end:], '\r') + 1
	return held[:end]
}

// Held returns all that has been read and not consumed, whole lines or not.
func (b *Buffer) Held() []byte { return b.memory[b.from:b.to] }

// Last reports whether Lines reaches the end of the range.
func (b *Buffer) Last() bool { return b.last }

// Offset returns where Lines begins in the file.
func (b *Buffer) Offset() int64 { return b.offset }

// Consume drops the first n bytes. They stay valid until Fill or Grow.
func (b *Buffer) Consume(n int) {
	b.from += n
	b.offset += int64(n)
}

// LineLength returns the length of the first of lines, with its line end.
func LineLength(lines []byte) int {
	end := bytes.IndexAny(lines, "\r\n") + 1
	if end > 0 && bytes.HasPrefix(lines[end-1:], []byte("\r\n")) {
		end++
	}
	return end
}

// CountLines returns the number of line ends in text.
func CountLines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// Mark is the byte-order mark with which some UTF-8 files begin.
const Mark = "\ufeff"

// IsLineEnd reports whether c is an LF or a CR.
func IsLineEnd(c byte) bool { return c == '\n' || c == '\r' }
