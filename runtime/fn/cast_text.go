package fn

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/rddc/rddc/runtime/value"
)

func unreadable(s string, t value.Type, err error) Error {
	if errors.Is(err, value.ErrRange) {
		return cannotCast(show(s), t)
	}
	return errorf("cannot cast %s to %s", show(s), t)
}

// TextToBool reads s as a BOOLEAN, or fails.
func TextToBool(s string) bool { return TextToInt(s, value.Type{Kind: value.Boolean}) != 0 }

// TextToDate reads s as a DATE, or fails.
func TextToDate(s string) value.Days { return value.Days(TextToInt(s, date)) }

// TextToTimestamp reads s as a TIMESTAMP, or fails.
func TextToTimestamp(s string) value.Micros { return value.Micros(TextToInt(s, timestamp)) }

// TextToInt reads s as t, an integer or any other type of the Ints layout, or fails.
func TextToInt(s string, t value.Type) int64 {
	n, err := value.ParseLayoutInt(s, t)
	if err != nil {
		panic(unreadable(s, t, err))
	}
	return n
}

// TextToFloat reads s as t, which is FLOAT or DOUBLE, or fails.
func TextToFloat(s string, t value.Type) float64 {
	f, err := value.ParseFloat(s, t)
	if err != nil {
		panic(unreadable(s, t, err))
	}
	return f
}

// TextToWide reads s as the wide decimal type t, or fails.
func TextToWide(s string, t value.Type) value.Int128 {
	v, err := value.ParseWideDecimal(s, t)
	if err != nil {
		panic(unreadable(s, t, err))
	}
	return v
}

// TextToInterval reads s as an INTERVAL, or fails.
func TextToInterval(s string) value.Span {
	span, err := value.ParseInterval(s)
	if err != nil {
		panic(unreadable(s, interval, err))
	}
	return span
}

// BoolToText returns "true" or "false".
func BoolToText(b bool) string { return strconv.FormatBool(b) }

// valueRoom is enough bytes for the text of nearly any value that is not one.
const valueRoom = 64

// IntToText returns the digits of n.
func IntToText(b *Buffer, n int64) string {
	return b.Finish(strconv.AppendInt(b.Start(valueRoom), n, 10))
}

// Float32ToText returns the shortest text that reads back as f.
func Float32ToText(b *Buffer, f float32) string {
	return b.Finish(value.AppendFloat(b.Start(valueRoom), float64(f), 32))
}

// Float64ToText returns the shortest text that reads back as f.
func Float64ToText(b *Buffer, f float64) string {
	return b.Finish(value.AppendFloat(b.Start(valueRoom), f, 64))
}

// DecimalToText returns the digits of v. Like DuckDB it writes none before the
// point if the type t has no room for one.
func DecimalToText(b *Buffer, v value.Int128, t value.Type) string {
	text := value.AppendWideDecimal(b.Start(valueRoom), v, int(t.Scale))
	if t.Precision == t.Scale {
		point := bytes.IndexByte(text, '.')
		text = slices.Delete(text, point-1, point)
	}
	return b.Finish(text)
}

// DateToText returns d as in 2006-01-02.
func DateToText(b *Buffer, d value.Days) string {
	return b.Finish(value.AppendDate(b.Start(valueRoom), d))
}

// TimestampToText returns m as in 2006-01-02 15:04:05.
func TimestampToText(b *Buffer, m value.Micros) string {
	return b.Finish(value.AppendTimestamp(b.Start(valueRoom), m))
}

// IntervalToText returns s as in 1 year 2 days 03:04:05.
func IntervalToText(b *Buffer, s value.Span) string {
	return b.Finish(value.AppendInterval(b.Start(valueRoom), s))
}
