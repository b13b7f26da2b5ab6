package value

import (
	"strconv"
	"strings"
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

// appendItem appends the text of an item of type t that is not NULL.
func appendItem(dst []byte, it Item, t Type) []byte {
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
	out := appendItem(dst, it, t)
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
