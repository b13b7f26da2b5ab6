package printf

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// Text writes a string.
func Text(b *fn.Buffer, text string, s Spec) string {
	if s.Precision >= 0 {
		text = fn.Left(text, int64(s.Precision))
	}
	return s.pad(b, text, '<')
}

func (s Spec) pad(b *fn.Buffer, text string, align byte) string {
	missing := int64(s.Width) - fn.Length(text)
	if missing <= 0 {
		return text
	}
	before := missing
	switch cmp.Or(s.Align, align) {
	case '<':
		before = 0
	case '^':
		before = missing / 2
	}
	fill := b.Finish(utf8.AppendRune(b.Start(utf8.UTFMax), s.Fill))
	return fn.Concat(b, fn.Concat(b, fn.Repeat(b, fill, before), text), fn.Repeat(b, fill, missing-before))
}

// Int writes an integer.
func Int(b *fn.Buffer, n int64, s Spec) string {
	base, prefix, size := 10, "", uint64(n)
	switch s.Verb {
	case 'c':
		return s.pad(b, b.Finish(utf8.AppendRune(b.Start(utf8.UTFMax), rune(n))), '<')
	case 'x', 'X':
		base, prefix = 16, "0x"
	case 'o':
		base, prefix = 8, "0"
	case 'b':
		base, prefix = 2, "0b"
	}
	negative := n < 0 && !s.Unsigned
	if negative {
		size = -size
	}
	if !s.Alternate || base == 8 && n == 0 {
		prefix = ""
	}
	var scratch [64]byte
	digits := strconv.AppendUint(scratch[:0], size, base)
	if missing := s.Precision - len(digits); missing > 0 {
		digits = append(bytes.Repeat([]byte("0"), missing), digits...)
	}
	return s.number(b, negative, prefix, digits, len(digits))
}

// Float writes a float. With no verb and no precision it has just the digits that it needs.
func Float(b *fn.Buffer, f float64, s Spec) string {
	var scratch [64]byte
	digits, size := scratch[:0], math.Abs(f)
	switch {
	case size > math.MaxFloat64:
		digits = append(digits, "inf"...)
	case f != f:
		digits = append(digits, "nan"...)
	case s.Verb != 0 && s.Precision < 0:
		digits = strconv.AppendFloat(digits, size, s.Verb|0x20, 6, 64)
	case s.Precision >= 0:
		digits = strconv.AppendFloat(digits, size, cmp.Or(s.Verb, 'g')|0x20, s.Precision, 64)
	case size >= 1e16 || 0 < size && size < 1e-4:
		digits = strconv.AppendFloat(digits, size, 'e', -1, 64)
	case size == math.Trunc(size):
		digits = strconv.AppendFloat(digits, size, 'f', 1, 64)
	default:
		digits = strconv.AppendFloat(digits, size, 'f', -1, 64)
	}
	whole := len(digits) - len(bytes.TrimLeft(digits, "0123456789"))
	return s.number(b, math.Signbit(f) && f == f, "", digits, whole)
}

// number lays out digits, of which so many come before any point.
func (s Spec) number(b *fn.Buffer, negative bool, prefix string, digits []byte, whole int) string {
	text := b.Start(2*len(digits) + 3)
	if negative {
		text = append(text, '-')
	} else if s.Sign != 0 {
		text = append(text, s.Sign)
	}
	text = append(text, prefix...)
	head := len(text)
	for i, c := range digits {
		if s.Thousands && 0 < i && i < whole && (whole-i)%3 == 0 {
			text = append(text, ',')
		}
		text = append(text, c)
	}
	written := b.Finish(text)
	if 'A' <= s.Verb && s.Verb <= 'Z' {
		written = fn.Upper(b, written)
	}
	if s.Zeros && s.Align != '<' && len(written) < s.Width {
		return fn.Concat(b, written[:head], fn.PadLeft(b, written[head:], int32(s.Width-head), "0"))
	}
	return s.pad(b, written, '>')
}

// Grouped writes a number with commas and so many decimal places, or NULL for a negative count.
func Grouped(b *fn.Buffer, f float64, places int32) (string, bool) {
	return Float(b, f, Spec{Verb: 'f', Precision: int(min(max(places, 0), 340)), Thousands: true}), places >= 0
}
