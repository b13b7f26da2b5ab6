package fn

import (
	"errors"
	"strconv"
	"strings"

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

// IntToText returns the digits of n.
func IntToText(n int64) string { return strconv.FormatInt(n, 10) }

// Float32ToText returns the shortest text that reads back as f.
func Float32ToText(f float32) string { return value.Format(f, float) }

// Float64ToText returns the shortest text that reads back as f.
func Float64ToText(f float64) string { return value.Format(f, double) }

// DecimalToText returns the digits of v. Like DuckDB it writes none before the
// point if the type t has no room for one.
func DecimalToText(v value.Int128, t value.Type) string {
	text := value.Format(v, t)
	if t.Precision == t.Scale {
		return strings.Replace(text, "0.", ".", 1)
	}
	return text
}

// DateToText returns d as in 2006-01-02.
func DateToText(d value.Days) string { return value.Format(d, date) }

// TimestampToText returns m as in 2006-01-02 15:04:05.
func TimestampToText(m value.Micros) string { return value.Format(m, timestamp) }

// IntervalToText returns s as in 1 year 2 days 03:04:05.
func IntervalToText(s value.Span) string { return value.Format(s, interval) }
