package typed

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/value"
)

// These convert a user's value for a parameter or a column, and fail the query if
// that would change it. The name is for the message.

// Date returns the calendar day of t in its own zone.
func Date(name string, t time.Time) value.Days {
	days, err := value.DaysOf(t)
	failIf(err != nil, name, t, value.Type{Kind: value.Date})
	return days
}

// Timestamp returns t in UTC, to the microsecond.
func Timestamp(name string, t time.Time) value.Micros {
	micros, err := value.MicrosOf(t)
	failIf(err != nil, name, t, value.Type{Kind: value.Timestamp})
	return micros
}

// TimestampOf is like [Timestamp] for a type of a coarser unit, or with a zone.
func TimestampOf(name string, t time.Time, of value.Type) value.Micros {
	rounded, err := Timestamp(name, t).In(of)
	failIf(err != nil, name, t, of)
	return value.Micros(rounded)
}

// TimestampNS returns t in UTC.
func TimestampNS(name string, t time.Time) value.Nanos {
	nanos, err := Timestamp(name, t).Nanos(int64(t.Nanosecond()) % int64(time.Microsecond))
	failIf(err != nil, name, t, value.Type{Kind: value.TimestampNS})
	return nanos
}

// Time returns the time of day that is d after midnight, to the microsecond.
func Time(name string, d time.Duration) value.Clock {
	failIf(d < 0 || d > 24*time.Hour, name, d, value.Type{Kind: value.Time})
	return value.Clock(d.Microseconds())
}

// Duration undoes [Time].
func Duration(c value.Clock) time.Duration { return time.Duration(c) * time.Microsecond }

// JSON returns a copy of a document. An empty one is null, as in encoding/json.
func JSON(name string, document []byte) string {
	text := cmp.Or(string(document), "null")
	if !jsontoken.Valid(text) {
		fn.Failf("%s: %s is not JSON", name, fn.Quote(text))
	}
	return text
}

// Bytes returns a copy of a BLOB or a JSON.
func Bytes[T ~[]byte](s string) T { return T(s) }

// Decimal returns d as a narrow DECIMAL(precision, scale).
func Decimal(name string, d rdd.Decimal, precision, scale int) int64 {
	return int64(WideDecimal(name, d, precision, scale).Lo)
}

// WideDecimal returns d as a DECIMAL(precision, scale).
func WideDecimal(name string, d rdd.Decimal, precision, scale int) value.Int128 {
	n, exact := d.Unscaled, d.Scale <= value.MaxDigits
	switch shift := scale - int(d.Scale); {
	case shift > 0:
		n, exact = n.Mul(value.WidePow10(shift))
	case shift < 0 && exact:
		var remainder value.Int128
		n, remainder = n.QuoRem(value.WidePow10(-shift))
		exact = remainder == value.Int128{}
	}
	failIf(!exact || !n.Fits(precision), name, d, value.DecimalOf(precision, scale))
	return n
}

func failIf[T any](failed bool, name string, v T, t value.Type) {
	if failed {
		fn.Fail(fmt.Sprintf("%s: %v does not fit %s", name, v, t))
	}
}

// Nullable returns v, or NULL.
func Nullable[T any](v T, null bool) rdd.Null[T] {
	if null {
		return rdd.Null[T]{}
	}
	return rdd.Some(v)
}

// OrZero returns the value of n, and for NULL one that any conversion accepts.
func OrZero[T any](n rdd.Null[T]) (zero T) { return n.Or(zero) }
