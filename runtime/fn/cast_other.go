package fn

import (
	"math"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/value"
)

// AnyIntToText returns the text of a value of any type t of the Ints layout.
func AnyIntToText(b *Buffer, n int64, t value.Type) string {
	return b.Finish(value.AppendInt(b.Start(valueRoom), n, t))
}

// AnyWideToText returns the text of a value of any type t of the Wides layout.
func AnyWideToText(b *Buffer, v value.Int128, t value.Type) string {
	return b.Finish(value.AppendWide(b.Start(valueRoom), v, t))
}

// AnyStringToText returns the text of a value of any type t of the Strings layout.
func AnyStringToText(b *Buffer, s string, t value.Type) string {
	return b.Finish(value.AppendString(b.Start(2*len(s)), s, t))
}

// TextToAnyWide reads s as any type t of the Wides layout, or fails.
func TextToAnyWide(s string, t value.Type) value.Int128 {
	v, err := value.ParseLayoutWide(s, t)
	if err != nil {
		panic(unreadable(s, t, err))
	}
	return v
}

// TextToAnyString reads s as any type t of the Strings layout, or fails.
func TextToAnyString(s string, t value.Type) string {
	v, err := value.ParseLayoutString(s, t)
	if err != nil {
		panic(unreadable(s, t, err))
	}
	return v
}

// WideToUnsigned fails if the whole number v does not fit the unsigned type t.
func WideToUnsigned(v value.Int128, t value.Type) value.Int128 {
	if v.Hi != 0 || v.Lo>>t.Bits() != 0 {
		panic(cannotCast(showDecimal(v, 0), t))
	}
	return v
}

// Float64ToUnsigned rounds f, half to even, and fails if it does not fit the unsigned type t.
func Float64ToUnsigned(f float64, t value.Type) value.Int128 {
	if rounded := math.RoundToEven(f); f >= 0 && rounded < math.Ldexp(1, t.Bits()) {
		return value.Int128{Lo: uint64(rounded)}
	}
	panic(cannotCast(show(f), t))
}

// TimestampToUnit returns m as a column of the timestamp type t stores it, or fails.
func TimestampToUnit(m value.Micros, t value.Type) int64 {
	n, err := m.In(t)
	if err != nil {
		panic(cannotCast(show(m), t))
	}
	return n
}

// MakeNanos returns the time so many nanoseconds after 1970 began, or fails.
func MakeNanos(nanos int64) value.Nanos {
	n, err := value.Micros(0).Nanos(nanos)
	if err != nil {
		panic(cannotCast(show(nanos), value.Type{Kind: value.TimestampNS}))
	}
	return n
}

// NanosToTimestamp rounds to microseconds.
func NanosToTimestamp(n value.Nanos) value.Micros { return n.Micros() }

// TimestampToTime returns the time of day.
func TimestampToTime(m value.Micros) value.Clock {
	_, clock := m.Split()
	return value.Clock(clock)
}

// UUIDToBlob returns the 16 bytes of a UUID.
func UUIDToBlob(b *Buffer, v value.Int128) string {
	bytes := value.UUIDBytes(v)
	return b.Finish(append(b.Start(len(bytes)), bytes[:]...))
}

// BlobToUUID undoes [UUIDToBlob], or fails.
func BlobToUUID(blob string) value.Int128 {
	var bytes [16]byte
	if copy(bytes[:], blob); len(blob) != len(bytes) {
		Failf("cannot cast a BLOB of %d bytes to UUID, which has 16", len(blob))
	}
	return value.UUIDOf(bytes)
}

// DecodeBlob returns the text of which a BLOB is the UTF-8, or fails.
func DecodeBlob(blob string) string {
	if !utf8.ValidString(blob) {
		Failf("decode: %s is not UTF-8", show(blob))
	}
	return blob
}

// BlobLength returns the number of bytes.
func BlobLength(blob string) int64 { return int64(len(blob)) }

// SecondsToTimestamp returns the time so many seconds after 1970 began, or fails.
func SecondsToTimestamp(seconds float64) value.Micros {
	micros := math.RoundToEven(seconds * value.MicrosPerSecond)
	if micros >= value.MinMicros && micros < value.MaxMicros {
		return value.Micros(micros)
	}
	panic(cannotCast(show(seconds), timestamp))
}
