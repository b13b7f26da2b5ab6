package fn

import (
	"unicode/utf8"
)

// SQL counts characters, which here are code points: the bytes that do not
// continue a UTF-8 sequence. That can be done eight bytes at a time, and cannot
// go astray on text that is not UTF-8.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// Word returns the first eight bytes of s, the first in the lowest bits.
func Word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// charsIn counts the characters that start in a word.
func charsIn(word uint64) int { return 8 - continuations(word) }

func continuations(word uint64) int {
	return int((word &^ (word << 1) & highBits >> 7) * eachByte >> 56)
}

// Length returns the number of characters in s.
func Length(s string) int64 {
	n := 0
	if last := len(s) - 8; last >= 0 {
		for i := 0; i < last; i += 8 {
			n += continuations(Word(s[i:]))
		}
		return int64(len(s) - n - continuations(Word(s[last:])>>(8*(-last&7)))) // less what was counted
	}
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return int64(n)
}

// afterChars returns the offset in s that follows n characters, or its length
// if it has too few.
func afterChars(s string, n int64) int {
	if n >= int64(len(s)) {
		return len(s)
	}
	i := 0
	for ; n >= 8 && i+8 <= len(s); i += 8 {
		n -= int64(charsIn(Word(s[i:])))
	}
	if i+8 <= len(s) && Word(s[i:])&highBits == 0 {
		return i + int(n)
	}
	for ; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			if n--; n < 0 {
				break
			}
		}
	}
	return i
}

// beforeChars returns the offset of the last n characters of s, or 0 if it has too few.
func beforeChars(s string, n int64) int {
	i := len(s)
	for n > 0 && i > 0 {
		if i--; utf8.RuneStart(s[i]) {
			n--
		}
	}
	return i
}

// Substring returns length characters of s from position start on, or those
// before start if length is negative. Positions count from 1, and negative ones
// from the end.
func Substring(s string, start, length int64) string {
	if start == 1 && uint64(length) < 8 && len(s) >= 8 && Word(s)&highBits == 0 {
		return s[:length]
	}
	if start > 0 && length >= 0 {
		if start > 1 {
			s = s[afterChars(s, start-1):]
		}
		return s[:afterChars(s, length)]
	}
	const far = 1 << 40 // past any string, and safe to add
	from, length := min(max(start, -far), far), min(max(length, -far), far)
	if start < 0 {
		from += Length(s)
	} else {
		from--
	}
	from, to := min(from, from+length), max(from, from+length)
	s = s[:afterChars(s, max(to, 0))]
	return s[afterChars(s, max(from, 0)):]
}

// SubstringFrom returns s from position start on.
func SubstringFrom(s string, start int64) string {
	if start < 0 {
		return s[beforeChars(s, magnitude(start)):]
	}
	return s[afterChars(s, max(start-1, 0)):]
}

// Left returns the first n characters of s, or all but the last -n.
func Left(s string, n int64) string {
	if n < 0 {
		return s[:beforeChars(s, magnitude(n))]
	}
	return s[:afterChars(s, n)]
}

// Right returns the last n characters of s, or all but the first -n.
func Right(s string, n int64) string {
	if n < 0 {
		return s[afterChars(s, magnitude(n)):]
	}
	return s[beforeChars(s, n):]
}

// magnitude returns -n for a negative n, or the nearest value that fits.
func magnitude(n int64) int64 { return max(-n, ^n) }
