package jsonl

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// The functions here pass over JSON, checking it. Each takes a position and
// returns the one after what it passed, or else ^p for the position p of the
// first byte that is wrong. Their text is whole lines and then a stream's padding:
// no token holds a line end, so none of them needs to check for the end of text.

// maxDepth is how deep arrays and objects may nest.
const maxDepth = 1000

// A kind is what it takes to turn a JSON value into a cell.
type kind uint8

const (
	missing kind = iota
	null
	bare    // a number, true or false
	nested  // an array or object
	quoted  // a string
	escaped // a string with escapes
)

const ones = 0x0101010101010101

func word(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func skipSpace(text []byte, at int) int {
	for text[at] == ' ' || text[at] == '\t' {
		at++
	}
	return at
}

func skipValue(text []byte, at, depth int) (int, kind) {
	switch c := text[at]; {
	case c == '"':
		return skipString(text, at)
	case c-'0' <= 9 || c == '-' && text[at+1] != 'I':
		return skipNumber(text, at), bare
	case c == '{' || c == '[':
		return skipNested(text, at, depth), nested
	case uint32(word(text, at)) == 'n'|'u'<<8|'l'<<16|'l'<<24:
		return at + len("null"), null
	case uint32(word(text, at)) == 't'|'r'<<8|'u'<<16|'e'<<24:
		return at + len("true"), bare
	}
	// The last three are not JSON, but Python writes them.
	for _, name := range [...]string{"false", "NaN", "Infinity", "-Infinity"} {
		if string(text[at:at+len(name)]) == name {
			return at + len(name), bare
		}
	}
	return ^at, missing
}

// stringStops marks the top bit of the first byte of w that is a quote, a
// backslash or a control character, and maybe of later bytes.
func stringStops(w uint64) uint64 {
	// Flipping one bit puts the quote just above the control characters.
	return ((w ^ ones*0x02 - ones*0x21) | (w ^ ones*'\\' - ones)) &^ w & (ones * 0x80)
}

func skipString(text []byte, at int) (int, kind) {
	k := quoted
	for at++; ; {
		stops := stringStops(word(text, at))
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
		k = escaped
	}
}

func skipDigits(text []byte, at int) int {
	for {
		w := word(text, at) ^ ones*'0'
		if others := (w + ones*0x76 | w) & (ones * 0x80); others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
		at += 8
	}
}

func skipNumber(text []byte, at int) int {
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
	if depth >= maxDepth {
		return ^at
	}
	closer := text[at] + (']' - '[') // and likewise for braces
	if at = skipSpace(text, at+1); text[at] == closer {
		return at + 1
	}
	for {
		if closer == '}' {
			if _, at = skipKey(text, at); at < 0 {
				return at
			}
		}
		if at, _ = skipValue(text, at, depth+1); at < 0 {
			return at
		}
		switch at = skipSpace(text, at); text[at] {
		case closer:
			return at + 1
		case ',':
			at = skipSpace(text, at+1)
		default:
			return ^at
		}
	}
}

// skipKey passes a key, its colon and any space, and also returns where the
// key's string ends.
func skipKey(text []byte, at int) (keyEnd, end int) {
	if text[at] != '"' {
		return 0, ^at
	}
	if keyEnd, _ = skipString(text, at); keyEnd < 0 {
		return 0, keyEnd
	}
	if at = skipSpace(text, keyEnd); text[at] != ':' {
		return 0, ^at
	}
	return keyEnd, skipSpace(text, at+1)
}

// skipBlankLines passes what may lie between objects. That includes a byte-order
// mark, which joining files can leave on any line.
func skipBlankLines(lines []byte, at int) int {
	for at < len(lines) && lines[at] != '{' {
		switch c := lines[at]; {
		case c == ' ' || c == '\t' || isLineEnd(c):
			at++
		case bytes.HasPrefix(lines[at:], []byte("\ufeff")):
			at += len("\ufeff")
		default:
			return at
		}
	}
	return at
}

// skipMember passes from the start of a line's object, or from the end of one of
// its values, to the next value. It returns the key with its quotes, or nil if
// the object closes first, and then passes to the end of the line.
func skipMember(text []byte, at int, first bool) (key []byte, end int) {
	separator := byte(',')
	if first {
		separator = '{'
	}
	if at = skipSpace(text, at); text[at] == separator {
		if at = skipSpace(text, at+1); !first || text[at] != '}' {
			keyEnd, end := skipKey(text, at)
			if end < 0 {
				return nil, end
			}
			return text[at:keyEnd], end
		}
	} else if first || text[at] != '}' {
		return nil, ^at
	}
	if at = skipSpace(text, at+1); !isLineEnd(text[at]) {
		return nil, ^at
	}
	return nil, at
}
