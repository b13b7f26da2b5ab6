package fn

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/value"
)

// A Translation says what becomes of some characters: another, or -1 for none.
type Translation struct {
	ascii  [utf8.RuneSelf]rune
	others map[rune]rune
}

// PairTexts returns two texts as one, for [CompileTranslation].
func PairTexts(b *Buffer, from, to string) string {
	return Concat(b, Concat(b, from, "\xff"), to)
}

// CompileTranslation pairs the characters of two texts from [PairTexts]. The first of repeats counts.
func CompileTranslation(pair string) *Translation {
	from, to, _ := strings.Cut(pair, "\xff")
	t, sources, targets := &Translation{others: map[rune]rune{}}, []rune(from), []rune(to)
	for c := range t.ascii {
		t.ascii[c] = rune(c)
	}
	for i := len(sources) - 1; i >= 0; i-- {
		target := rune(-1)
		if i < len(targets) {
			target = targets[i]
		}
		if sources[i] < utf8.RuneSelf {
			t.ascii[sources[i]] = target
		} else {
			t.others[sources[i]] = target
		}
	}
	return t
}

// Translate returns s with its characters changed or dropped.
func Translate(b *Buffer, s string, t *Translation) string {
	text := b.Start(len(s))
	for _, r := range s {
		if r < utf8.RuneSelf {
			r = t.ascii[r]
		} else if target, ok := t.others[r]; ok {
			r = target
		}
		if r >= 0 {
			text = utf8.AppendRune(text, r)
		}
	}
	CheckSize("translate", len(text))
	return b.Finish(text)
}

// Overlay returns s with so many characters from a position on changed to another text.
func Overlay(b *Buffer, s, other string, start, length int64) string {
	if length < 0 {
		length = Length(other)
	}
	before := Left(s, max(start, 1)-1)
	return Concat(b, Concat(b, before, other), SubstringFrom(s, max(AddInt64(start, length), 1)))
}

// OverlayAll is [Overlay] for as many characters as the other text has.
func OverlayAll(b *Buffer, s, other string, start int64) string {
	return Overlay(b, s, other, start, -1)
}

// Locate returns where part first occurs in s from a position on, or 0.
func Locate(part, s string, start int32) int32 {
	if start < 1 {
		return 0
	}
	if part == "" {
		return 1
	}
	if at := Position(SubstringFrom(s, int64(start)), part); at > 0 {
		return int32(at) + start - 1
	}
	return 0
}

// SubstringIndex returns what precedes the n-th separator in s, or follows the -n-th from the end.
func SubstringIndex(s, separator string, n int32) string {
	if n == 0 || separator == "" {
		return ""
	}
	for at := -1; n > 0; {
		next := strings.Index(s[at+1:], separator)
		if next < 0 {
			return s
		}
		if at, n = at+1+next, n-1; n == 0 {
			return s[:at]
		}
	}
	for end := len(s); ; {
		at := strings.LastIndex(s[:end], separator)
		if at < 0 {
			return s
		}
		if end, n = at+len(separator)-1, n+1; n == 0 {
			return s[at+len(separator):]
		}
	}
}

// FindInSet returns which of the items between the commas of a list is s, counting from 1, or 0.
func FindInSet(s, list string) (position int32) {
	for item := range strings.SplitSeq(list, ",") {
		if position++; item == s {
			return position
		}
	}
	return 0
}

// Split returns the list of the texts between the separators, or of the characters if that is empty.
func Split(b *Buffer, s, separator string) string {
	list := b.Build(2*len(s) + 8)
	switch list.Open(); {
	case s == "":
		list.Text("")
	case len(separator) == 1 && value.IsPlain(s):
		for end := indexByte(s, separator[0]); end >= 0; end = indexByte(s, separator[0]) {
			list.PlainText(s[:end])
			s = s[end+1:]
		}
		list.PlainText(s)
	default:
		for field := range strings.SplitSeq(s, separator) {
			list.Text(field)
		}
	}
	list.Close()
	return b.Built()
}

// indexByte is strings.IndexByte for a byte that is likely to come soon, where a call would take longer.
func indexByte(s string, c byte) int {
	if len(s) >= 8 {
		w := Word(s) ^ eachByte*uint64(c)
		if zeros := (w - eachByte) &^ w & highBits; zeros != 0 {
			return bits.TrailingZeros64(zeros) / 8
		}
	}
	return strings.IndexByte(s, c)
}

// Bytes returns the number of bytes in s.
func Bytes(s string) int64 { return int64(len(s)) }

// Bits returns the number of bits in s.
func Bits(s string) int64 { return 8 * int64(len(s)) }

// CodePoint returns that of the first character of s, or -1 if it is empty.
func CodePoint(s string) int32 {
	if s == "" {
		return -1
	}
	return ASCII(s)
}

// FileName returns what follows the last slash or backslash, if asked without its extension.
func FileName(path string, bare bool) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	if dot := strings.LastIndexByte(name, '.'); bare && dot >= 0 {
		return name[:dot]
	}
	return name
}
