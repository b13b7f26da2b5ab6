package fn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// MaxTextBytes is the length of the longest string that a function makes.
const MaxTextBytes = 1 << 30

// checkSize fails if fixed bytes and count pieces of a size are too many.
func checkSize(function string, fixed int, count int64, size int) {
	if fixed > MaxTextBytes || size > 0 && count > int64((MaxTextBytes-fixed)/size) {
		panic(errorf("%s would make a VARCHAR of more than 1 GiB", function))
	}
}

// Concat returns a followed by b.
func Concat(a, b string) string {
	checkSize("concatenation", len(a)+len(b), 0, 0)
	return a + b
}

// DropPrefix returns s without the prefix, if it has it.
func DropPrefix(s, prefix string) string { return strings.TrimPrefix(s, prefix) }

// Lower returns s in lower case.
func Lower(s string) string { return strings.ToLower(s) }

// Upper returns s in upper case. As in DuckDB, that of ß is ẞ.
func Upper(s string) string { return strings.ReplaceAll(strings.ToUpper(s), "ß", "ẞ") }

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
func Replace(s, from, to string) string {
	if from == "" {
		return s
	}
	if growth := len(to) - len(from); growth > 0 {
		checkSize("replace", len(s), int64(strings.Count(s, from)), growth)
	}
	return strings.ReplaceAll(s, from, to)
}

// Repeat returns n copies of s.
func Repeat(s string, n int64) string {
	if n <= 0 || s == "" {
		return ""
	}
	checkSize("repeat", 0, n, len(s))
	return strings.Repeat(s, int(n))
}

// Reverse returns s backwards. It keeps each grapheme cluster, such as a letter
// with its accents or a flag, in one piece.
func Reverse(s string) string {
	reversed := []byte(s)
	if Length(s) == int64(len(s)) {
		slices.Reverse(reversed)
		return string(reversed)
	}
	for state := -1; s != ""; {
		var cluster string
		cluster, s, _, state = uniseg.FirstGraphemeClusterInString(s, state)
		copy(reversed[len(s):], cluster)
	}
	return string(reversed)
}

// PadLeft returns s cut to a length, or brought to it by repeating fill before it.
func PadLeft(s string, length int32, fill string) string {
	s, padding := pad("lpad", s, length, fill)
	return padding + s
}

// PadRight returns s cut to a length, or brought to it by repeating fill after it.
func PadRight(s string, length int32, fill string) string {
	s, padding := pad("rpad", s, length, fill)
	return s + padding
}

func pad(function, s string, length int32, fill string) (kept, padding string) {
	missing, fillLength := int64(length)-Length(s), Length(fill)
	if missing <= 0 {
		return Left(s, max(int64(length), 0)), ""
	}
	if fillLength == 0 {
		panic(errorf("%s cannot bring %s to %d characters with empty padding", function, show(s), length))
	}
	copies, rest := missing/fillLength, Left(fill, missing%fillLength)
	checkSize(function, len(s)+len(rest), copies, len(fill))
	return s, strings.Repeat(fill, int(copies)) + rest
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
