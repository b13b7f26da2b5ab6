package fn

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// Lower returns s in lower case.
func Lower(b *Buffer, s string) string { return b.Finish(lowered(b, s)) }

func lowered(b *Buffer, s string) []byte {
	text := b.Start(len(s))
	if flipCase(text[:len(s)], s, 'A') {
		return text[:len(s)]
	}
	return appendMapped(text, s, unicode.ToLower)
}

// Upper returns s in upper case. As in DuckDB, that of ß is ẞ.
func Upper(b *Buffer, s string) string {
	text := b.Start(len(s))
	if flipCase(text[:len(s)], s, 'a') {
		return b.Finish(text[:len(s)])
	}
	return b.Finish(appendMapped(text, s, func(r rune) rune {
		if r == 'ß' {
			return 'ẞ'
		}
		return unicode.ToUpper(r)
	}))
}

// InitCap returns s with the first letter of each word in upper case and the others
// in lower. Spaces alone set words apart.
func InitCap(b *Buffer, s string) string {
	before := ' '
	return b.Finish(appendMapped(b.Start(len(s)), s, func(r rune) rune {
		first := before == ' '
		if before = r; first {
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}))
}

func appendMapped(text []byte, s string, mapping func(rune) rune) []byte {
	for _, r := range s {
		text = utf8.AppendRune(text, mapping(r))
	}
	return text
}

// flipCase copies s, eight bytes at a time, with the case changed of the 26 letters
// from a on. The copy is of use only if it reports that s is all ASCII.
func flipCase(out []byte, s string, a byte) (ascii bool) {
	var all uint64
	from, past := eachByte*uint64(0x80-a), eachByte*uint64(0x80-a-26)
	flip := func(w uint64) uint64 {
		all |= w
		return w ^ (w+from)&^(w+past)&highBits>>2
	}
	if last := len(s) - 8; last >= 0 {
		for i := 0; i < last; i += 8 {
			binary.LittleEndian.PutUint64(out[i:], flip(Word(s[i:])))
		}
		binary.LittleEndian.PutUint64(out[last:], flip(Word(s[last:])))
	} else {
		for i := range len(s) {
			out[i] = byte(flip(uint64(s[i])))
		}
	}
	return all&highBits == 0
}
