// Package jsontoken passes over JSON, checking it.
//
// Each of its Skip functions takes a position and returns the one after what it passed,
// or else ^p for the position p of the first byte that is wrong. Their text is whole
// lines and then padding, as a stream or [Pad] gives it: no token holds a line end, so
// none of them needs to check for the end of text.
package jsontoken

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 1000

// A Kind is what it takes to turn a JSON value into a cell.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	Null
	Bare    // a number, true or false
	Nested  // an array or object
	Quoted  // a string
	Escaped // a string with escapes
)

const ones = 0x0101010101010101

// Word returns the eight bytes at a position.
func Word(text []byte, at int) uint64 {
	// Slicing would take three checks and a mask, which is much of a short token's work.
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(&text[at+7]), -7))[:])
}

// SkipSpace passes spaces and tabs.
func SkipSpace(text []byte, at int) int {
	for text[at] == ' ' || text[at] == '\t' {
		at++
	}
	return at
}

// SkipValue passes a value that lies inside so many arrays and objects.
func SkipValue(text []byte, at, depth int) (int, Kind) {
	switch c := text[at]; {
	case c == '"':
		return SkipString(text, at)
	case c-'0' <= 9 || c == '-' && text[at+1] != 'I':
		return SkipNumber(text, at), Bare
	case c == '{' || c == '[':
		return skipNested(text, at, depth), Nested
	}
	// No branch is on which of the two truth values it is, since that is seldom predictable.
	switch w := Word(text, at); {
	case min(w<<32^('t'|'r'<<8|'u'<<16|'e'<<24)<<32, w<<24^('f'|'a'<<8|'l'<<16|'s'<<24|'e'<<32)<<24) == 0:
		return at + len("false") - Truth(byte(w)), Bare
	case uint32(w) == 'n'|'u'<<8|'l'<<16|'l'<<24:
		return at + len("null"), Null
	}
	// These are not JSON, but Python writes them.
	for _, name := range [...]string{"NaN", "Infinity", "-Infinity"} {
		if string(text[at:at+len(name)]) == name {
			return at + len(name), Bare
		}
	}
	return ^at, Missing
}

// Truth returns 1 for the first letter of true, and 0 for that of false.
func Truth(first byte) int { return int(first >> 4 & 1) }

// stringStops marks the top bit of the first byte of w that is a quote, a
// backslash or a control character, and maybe of later bytes.
func stringStops(w uint64) uint64 {
	// Flipping one bit puts the quote just above the control characters.
	return ((w ^ ones*0x02 - ones*0x21) | (w ^ ones*'\\' - ones)) &^ w & (ones * 0x80)
}

// SkipString passes the string whose quote is at a position.
func SkipString(text []byte, at int) (int, Kind) {
	k := Quoted
	for at++; ; {
		stops := stringStops(Word(text, at))
		if stops == 0 {
			at += 8
			continue
		}
		at += bits.TrailingZeros64(stops) / 8
		switch {
		case text[at] == '"':
			return at + 1, k
		case text[at] != '\\':
			return ^at, k
		case unescaped[text[at+1]] != 0:
			at += len(`\n`)
		case codeUnit(text[at:]) >= 0:
			at += unitLength
		default:
			return ^at, k
		}
		k = Escaped
	}
}

func skipDigits(text []byte, at int) int {
	for {
		w := Word(text, at) ^ ones*'0'
		if others := (w + ones*0x76 | w) & (ones * 0x80); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
		at += 8
	}
}

// SkipNumber passes the number whose sign or first digit is at a position.
func SkipNumber(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	end := skipDigits(text, at)
	if end == at || text[at] == '0' && end > at+1 {
		return ^at
	}
	if text[end] == '.' {
		at = end + 1
		if end = skipDigits(text, at); end == at {
			return ^at
		}
	}
	if text[end]|0x20 == 'e' {
		if at = end + 1; text[at] == '+' || text[at] == '-' {
			at++
		}
		if end = skipDigits(text, at); end == at {
			return ^at
		}
	}
	return end
}

func skipNested(text []byte, at, depth int) int {
	if depth >= MaxDepth {
		return ^at
	}
	closer := text[at] + (']' - '[') // and likewise for braces
	if at = SkipSpace(text, at+1); text[at] == closer {
		return at + 1
	}
	for {
		if closer == '}' {
			if _, at = SkipKey(text, at); at < 0 {
				return at
			}
		}
		if at, _ = SkipValue(text, at, depth+1); at < 0 {
			return at
		}
		switch at = SkipSpace(text, at); text[at] {
		case closer:
			return at + 1
		case ',':
			at = SkipSpace(text, at+1)
		default:
			return ^at
		}
	}
}

// plain tells the bytes that stand for themselves in a string.
var plain = func() (is [256]bool) {
	for c := range is {
		is[c] = c >= ' ' && c != '"' && c != '\\'
	}
	return is
}()

// SkipKey passes a key, its colon and any space, and also returns where the
// key's string ends.
func SkipKey(text []byte, at int) (keyEnd, end int) {
	if text[at] != '"' {
		return 0, ^at
	}
	// Keys repeat from one document to the next. So a loop over bytes is predicted, and what follows need not wait for it.
	for keyEnd = at + 1; plain[text[keyEnd]]; {
		keyEnd++
	}
	if text[keyEnd] == '"' && text[keyEnd+1] == ':' {
		return keyEnd + 1, SkipSpace(text, keyEnd+2)
	}
	if keyEnd, _ = SkipString(text, at); keyEnd < 0 {
		return 0, keyEnd
	}
	if at = SkipSpace(text, keyEnd); text[at] != ':' {
		return 0, ^at
	}
	return keyEnd, SkipSpace(text, at+1)
}
