package fn

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// MaxTextBytes is the length of the longest string that a function makes.
const MaxTextBytes = 1 << 30

// CheckSize fails if a text of so many bytes is more than the function may make.
func CheckSize(function string, size int) {
	if size > MaxTextBytes {
		panic(tooLong(function))
	}
}

// checkCopies is [CheckSize] for fixed bytes and count pieces of a size.
func checkCopies(function string, fixed int, count int64, size int) {
	CheckSize(function, int(min(int64(fixed)+min(count, MaxTextBytes+1)*int64(size), MaxTextBytes+1)))
}

type tooLong string

func (tooLong) fromQuery()      {}
func (f tooLong) Error() string { return string(f) + " would make a VARCHAR of more than 1 GiB" }

// Concat returns head followed by tail.
func Concat(b *Buffer, head, tail string) string {
	CheckSize("concatenation", len(head)+len(tail))
	if b.extends(head, len(tail)) {
		b.chunk = append(b.chunk, tail...)
		return mem.Text(b.chunk[len(b.chunk)-len(head)-len(tail):])
	}
	return b.Finish(append(append(b.Start(len(head)+len(tail)), head...), tail...))
}

// DropPrefix returns s without the prefix, if it has it.
func DropPrefix(s, prefix string) string { return strings.TrimPrefix(s, prefix) }

// isBlank reports whether r is a space of some width. Tabs and line ends are not.
func isBlank(r rune) bool { return r == ' ' || r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) }

// Trim returns s without the spaces at its ends.
func Trim(s string) string { return strings.TrimFunc(s, isBlank) }

// TrimLeft returns s without the spaces at its start.
func TrimLeft(s string) string { return strings.TrimLeftFunc(s, isBlank) }

// TrimRight returns s without the spaces at its end.
func TrimRight(s string) string { return strings.TrimRightFunc(s, isBlank) }

// TrimChars returns s without any of the given characters at its ends.
func TrimChars(s, chars string) string { return strings.Trim(s, chars) }

// TrimLeftChars returns s without any of the given characters at its start.
func TrimLeftChars(s, chars string) string { return strings.TrimLeft(s, chars) }

// TrimRightChars returns s without any of the given characters at its end.
func TrimRightChars(s, chars string) string { return strings.TrimRight(s, chars) }

// Replace returns s with each occurrence of from, unless that is empty, changed to to.
func Replace(b *Buffer, s, from, to string) string {
	at := strings.Index(s, from)
	if at < 0 || from == "" {
		return s
	}
	if growth := len(to) - len(from); int64(len(s))*int64(growth+1) > MaxTextBytes {
		checkCopies("replace", len(s), int64(strings.Count(s, from)), growth)
	}
	text := b.Start(len(s) + len(to))
	for ; at >= 0; at = strings.Index(s, from) {
		text, s = append(append(text, s[:at]...), to...), s[at+len(from):]
	}
	return b.Finish(append(text, s...))
}

// Repeat returns n copies of s.
func Repeat(b *Buffer, s string, n int64) string {
	if n <= 0 || s == "" {
		return ""
	}
	checkCopies("repeat", 0, n, len(s))
	size := int(n) * len(s)
	return b.Finish(appendCycled(b.Start(size), s, size))
}

// appendCycled appends so many bytes of s repeated without end.
func appendCycled(text []byte, s string, size int) []byte {
	start := len(text)
	text = append(text, s[:min(size, len(s))]...)
	for done := len(s); done < size; done *= 2 {
		text = append(text, text[start:start+min(done, size-done)]...)
	}
	return text
}

// PadLeft returns s cut to a length, or brought to it by repeating fill before it.
func PadLeft(b *Buffer, s string, length int32, fill string) string {
	s, padding := pad("lpad", s, length, fill)
	return b.Finish(append(appendCycled(b.Start(len(s)+padding), fill, padding), s...))
}

// PadRight returns s cut to a length, or brought to it by repeating fill after it.
func PadRight(b *Buffer, s string, length int32, fill string) string {
	s, padding := pad("rpad", s, length, fill)
	return b.Finish(appendCycled(append(b.Start(len(s)+padding), s...), fill, padding))
}

// pad returns what is kept of s, and how many bytes of padding it needs.
func pad(function, s string, length int32, fill string) (kept string, padding int) {
	missing, fillLength := int64(length)-Length(s), Length(fill)
	if missing <= 0 {
		return Left(s, max(int64(length), 0)), 0
	}
	if fillLength == 0 {
		panic(errorf("%s cannot bring %s to %d characters with empty padding", function, show(s), length))
	}
	copies, rest := missing/fillLength, afterChars(fill, missing%fillLength)
	checkCopies(function, len(s)+rest, copies, len(fill))
	return s, int(copies)*len(fill) + rest
}

// Position returns where part first occurs in s, counting characters from 1, or 0.
func Position(s, part string) int64 {
	i := strings.Index(s, part)
	if i < 0 {
		return 0
	}
	return Length(s[:i]) + 1
}

// Contains reports whether part occurs in s.
func Contains(s, part string) bool { return strings.Contains(s, part) }

// StartsWith reports whether s starts with prefix.
func StartsWith(s, prefix string) bool { return strings.HasPrefix(s, prefix) }

// EndsWith reports whether s ends with suffix.
func EndsWith(s, suffix string) bool { return strings.HasSuffix(s, suffix) }

// SplitPart returns field n of s, counting from 1, or from the end if n is
// negative; or "" if there is none. An empty separator splits into characters.
func SplitPart(s, separator string, n int64) string {
	if separator == "" {
		return Substring(s, n, 1)
	}
	if n < 0 {
		n += int64(strings.Count(s, separator)) + 2
	}
	for more := true; more && n > 0; n-- {
		var field string
		if field, s, more = strings.Cut(s, separator); n == 1 {
			return field
		}
	}
	return ""
}

// ASCII returns the code point of the first character of s, or 0 if it is empty.
func ASCII(s string) int32 {
	for _, r := range s {
		return r
	}
	return 0
}
