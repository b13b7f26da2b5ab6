package textfile

import (
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

// A Fault is bad data whose line number has not been worked out yet.
type Fault struct {
	At      int // an index into Buffer.Lines
	Message string
}

// Faultf returns a Fault with a formatted message.
func Faultf(at int, format string, args ...any) *Fault {
	return &Fault{At: at, Message: fmt.Sprintf(format, args...)}
}

// Locate returns the error "file:line: message". It reads the file again to count
// the lines, which spares a scan that finds no fault from counting them.
func (b *Buffer) Locate(fault *Fault) error {
	lines, err := b.file.LinesBefore(b.offset + int64(fault.At))
	if err != nil {
		return fmt.Errorf("%s: %s (finding the line: %w)", b.file.Path, fault.Message, err)
	}
	return fmt.Errorf("%s:%d: %s", b.file.Path, lines+1, fault.Message)
}

// LinesBefore counts the line ends before an offset.
func (f File) LinesBefore(offset int64) (int64, error) {
	text, err := f.open(0, ToEnd)
	if err != nil {
		return 0, err
	}
	defer text.close()
	var lines lineCounter
	_, err = io.Copy(&lines, io.LimitReader(text, offset))
	return lines.count, err
}

type lineCounter struct {
	count   int64
	afterCR bool
}

func (c *lineCounter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		c.count += int64(CountLines(p))
		if c.afterCR && p[0] == '\n' {
			c.count--
		}
		c.afterCR = p[len(p)-1] == '\r'
	}
	return len(p), nil
}

// CheckUTF8 returns a fault at the first byte of text that is not UTF-8, or nil.
func CheckUTF8(text []byte) *Fault {
	if utf8.Valid(text) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return NotUTF8(text, at)
		}
		at += size
	}
}

// NotUTF8 returns the fault for a text whose byte at shows it to be in another
// encoding.
func NotUTF8(text []byte, at int) *Fault {
	return Faultf(at, "the text is not UTF-8 (byte 0x%02X); name its encoding, as in OPTIONS (encoding 'windows-1252') or 'utf-16'", text[at])
}

// Excerpt quotes a value for a message, cut short if it is long.
func Excerpt(value string) string {
	const most = 60
	if utf8.RuneCountInString(value) > most {
		return fmt.Sprintf("%.*q...", most, value)
	}
	return strconv.Quote(value)
}
