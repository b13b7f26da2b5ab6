package value

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf8"
)

// AppendJSON appends an item of type t as JSON. Decimals keep their digits, and what
// JSON has no type for, NaN and the infinities too, becomes a string.
func AppendJSON(dst []byte, it Item, t Type) []byte {
	switch {
	case it.IsNull():
		return append(dst, "null"...)
	case t.Layout() == Strings:
		return AppendStringJSON(dst, it.Text(), t)
	case t.IsFloat() && (math.IsNaN(it.Float()) || math.IsInf(it.Float(), 0)), !t.IsNumeric() && !t.IsUnsigned() && t.Kind != Boolean:
		return append(appendItem(append(dst, '"'), it, t), '"')
	}
	return appendItem(dst, it, t)
}

// AppendStringJSON is [AppendJSON] for a value of the Strings layout.
func AppendStringJSON(dst []byte, s string, t Type) []byte {
	switch {
	case t.Kind == JSON:
		return append(dst, s...)
	case t.Kind == Blob:
		return AppendJSONString(dst, viewOf(appendBlob(nil, s)))
	case t.IsNested():
		return AppendNestedJSON(dst, Nested(s), t, AppendJSON)
	}
	return AppendJSONString(dst, s)
}

// AppendNestedJSON appends an array or an object, and leaves its values to appendValue.
func AppendNestedJSON(dst []byte, n Nested, t Type, appendValue func([]byte, Item, Type) []byte) []byte {
	brackets := "{}"
	if t.Kind == List || t.IsTuple() {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for i, it := range n.All() {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch {
		case t.Kind == Map:
			key := appendItem(nil, it.Nested().At(0), t.Fields()[0].Type)
			dst = appendValue(append(AppendJSONString(dst, viewOf(key)), ':'), it.Nested().At(1), t.Fields()[1].Type)
		case brackets == "{}":
			dst = append(AppendJSONString(dst, t.Fields()[i].Name), ':')
			fallthrough
		default:
			dst = appendValue(dst, it, t.ItemType(i))
		}
	}
	return append(dst, brackets[1])
}

// isPlainJSON reports whether eight bytes are ASCII that needs no escape.
func isPlainJSON(w uint64) bool {
	const ones = 0x0101010101010101
	// Flipping one bit puts the quote just above the control characters.
	return (w|(w^ones*0x02-ones*0x21)|(w^ones*'\\'-ones))&(ones*0x80) == 0
}

// AppendJSONString appends s in JSON's quotes. Bytes that are not UTF-8 become U+FFFD.
func AppendJSONString(dst []byte, s string) []byte {
	dst, plain := append(dst, '"'), 0
	for i := 0; i < len(s); i++ {
		for i+8 < len(s) && isPlainJSON(binary.LittleEndian.Uint64(bytesOf(s[i:]))) {
			i += 8
		}
		if last := len(s) - 8; 0 <= last && last <= i && isPlainJSON(binary.LittleEndian.Uint64(bytesOf(s[last:]))) {
			break
		}
		c := s[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
			i += size - 1
			continue
		}
		dst, plain = append(dst, s[plain:i]...), i+1
		switch short := strings.IndexByte("\"\\\b\f\n\r\t", c); {
		case short >= 0:
			dst = append(dst, '\\', `"\bfnrt`[short])
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', upperHex[c>>4], upperHex[c&15])
		default:
			dst = utf8.AppendRune(dst, utf8.RuneError)
		}
	}
	return append(append(dst, s[plain:]...), '"')
}
