package value

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// AppendInt appends the text of n, a value of type t as the Ints layout stores it.
func AppendInt(dst []byte, n int64, t Type) []byte {
	switch t.Kind {
	case Boolean:
		return strconv.AppendBool(dst, n != 0)
	case Decimal:
		return AppendDecimal(dst, n, int(t.Scale))
	case Date:
		return AppendDate(dst, Days(n))
	case Time:
		return appendClock(dst, n)
	case Timestamp, TimestampS, TimestampMS:
		return AppendTimestamp(dst, Micros(n))
	case TimestampTZ:
		return append(AppendTimestamp(dst, Micros(n)), "+00"...)
	case TimestampNS:
		return appendNanos(dst, Nanos(n))
	}
	if n < 0 {
		return appendPadded(append(dst, '-'), -uint64(n), 1)
	}
	return appendPadded(dst, uint64(n), 1)
}

// AppendWide appends the text of v, a value of type t as the Wides layout stores it.
func AppendWide(dst []byte, v Int128, t Type) []byte {
	switch t.Kind {
	case Interval:
		return AppendInterval(dst, SpanFromBits(v))
	case UUID:
		return appendUUID(dst, v)
	}
	return AppendWideDecimal(dst, v, int(t.Scale))
}

// AppendString appends the text of s, a value of a type t of the Strings layout.
func AppendString(dst []byte, s string, t Type) []byte {
	switch n := Nested(s); {
	case t.Kind == Blob:
		return appendBlob(dst, s)
	case t.Kind == List:
		return append(appendItems(append(dst, '['), n, t), ']')
	case t.IsTuple() && n.Len() == 1:
		return append(appendItems(append(dst, '('), n, t), ",)"...)
	case t.IsTuple():
		return append(appendItems(append(dst, '('), n, t), ')')
	case t.IsNested():
		return append(appendItems(append(dst, '{'), n, t), '}')
	}
	return append(dst, s...)
}

// AppendItem appends the text of an item of type t that is not NULL.
func AppendItem(dst []byte, it Item, t Type) []byte {
	switch t.Layout() {
	case Ints:
		return AppendInt(dst, it.Int(), t)
	case Floats:
		return AppendFloat(dst, it.Float(), t.Bits())
	case Wides:
		return AppendWide(dst, it.Wide(), t)
	}
	return AppendString(dst, it.Text(), t)
}

func appendItems(dst []byte, n Nested, t Type) []byte {
	for i, it := range n.All() {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		switch {
		case t.Kind == Map:
			dst = append(appendPart(dst, it.Nested().At(0), t.Fields()[0].Type), '=')
			dst = appendPart(dst, it.Nested().At(1), t.Fields()[1].Type)
		case t.Kind == List && t.Elem().Kind == JSON && !it.IsNull():
			dst = append(dst, it.Text()...)
		case t.Kind == Struct && !t.IsTuple():
			dst = append(appendQuoted(dst, t.Fields()[i].Name), ": "...)
			fallthrough
		default:
			dst = appendPart(dst, it, t.ItemType(i))
		}
	}
	return dst
}

// appendPart appends an item, in quotes if it would not read back without.
func appendPart(dst []byte, it Item, t Type) []byte {
	if it.IsNull() {
		return append(dst, "NULL"...)
	}
	out := AppendItem(dst, it, t)
	text := viewOf(out[len(dst):])
	if t.IsNested() || text != "" && trimmed(text).rest == text && !isWord(text, "null") && !strings.ContainsAny(text, `"'(),:=[\]{}`) {
		return out
	}
	return appendQuoted(dst, strings.Clone(text))
}

func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '\'')
	for i := range len(s) {
		if s[i] == '\'' || s[i] == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, s[i])
	}
	return append(dst, '\'')
}

// AppendJSON appends an item of type t as JSON. Decimals keep their digits, and what
// JSON has no type for, NaN and the infinities too, becomes a string.
func AppendJSON(dst []byte, it Item, t Type) []byte {
	switch {
	case it.IsNull():
		return append(dst, "null"...)
	case t.Layout() == Strings:
		return AppendStringJSON(dst, it.Text(), t)
	case t.IsFloat() && (math.IsNaN(it.Float()) || math.IsInf(it.Float(), 0)), !t.IsNumeric() && !t.IsUnsigned() && t.Kind != Boolean:
		return append(AppendItem(append(dst, '"'), it, t), '"')
	}
	return AppendItem(dst, it, t)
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
			key := AppendItem(nil, it.Nested().At(0), t.Fields()[0].Type)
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
