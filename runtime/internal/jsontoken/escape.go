package jsontoken

import (
	"bytes"
	"encoding/hex"
	"unicode/utf16"
	"unicode/utf8"
)

const unitLength = len(`\u0000`)

// unescaped maps the letter after a backslash to what the two stand for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// codeUnit returns the value of the \uXXXX that text begins with, or -1.
func codeUnit(text []byte) rune {
	var unit [2]byte
	if len(text) < unitLength || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	if _, err := hex.Decode(unit[:], text[2:unitLength]); err != nil {
		return -1
	}
	return rune(unit[0])<<8 | rune(unit[1])
}

// AppendUnescaped decodes the content of a string that SkipString has passed. No
// escape is shorter than its meaning, so out may be text[:0]. Half of a surrogate
// pair has no UTF-8, and becomes U+FFFD.
func AppendUnescaped(out, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:at]...), text[at:]
		if c := unescaped[text[1]]; c != 0 {
			out, text = append(out, c), text[2:]
			continue
		}
		r := codeUnit(text)
		if text = text[unitLength:]; utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, codeUnit(text)); r != utf8.RuneError {
				text = text[unitLength:]
			}
		}
		out = utf8.AppendRune(out, r)
	}
}

// AppendString is AppendUnescaped for a string that still has its quotes.
func AppendString(out, text []byte) []byte { return AppendUnescaped(out, text[1:len(text)-1]) }
