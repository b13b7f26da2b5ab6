package value

import (
	"errors"
	"strings"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
)

// The only errors that parsers and conversions return. They are preallocated and
// say nothing of the text, because the caller knows better where it came from.
var (
	ErrSyntax = errors.New("invalid syntax")
	ErrRange  = errors.New("value out of range")
)

// Parse reads s as CAST does, into the Go type that t's kind names.
func Parse(s string, t Type) (any, error) {
	switch {
	case t.Layout() == Strings:
		return ParseLayoutString(s, t)
	case t.Kind == Interval:
		return ParseInterval(s)
	case t.Kind == Double:
		return ParseFloat(s, t)
	case t.Kind == Float:
		f, err := ParseFloat(s, t)
		return float32(f), err
	case t.Layout() == Wides:
		return ParseLayoutWide(s, t)
	}
	n, err := ParseLayoutInt(s, t)
	return FromLayoutInt(n, t), err
}

// ParseExact is Parse for a value that must not change on the way: it refuses
// digits that the type would round off, and a time of day in a date.
func ParseExact(s string, t Type) (any, error) {
	switch {
	case t.IsInteger(), t.IsUnsigned(), t.Kind == Decimal:
		_, fraction, _ := strings.Cut(strings.TrimSpace(s), ".")
		if strings.ContainsAny(s, "eE") || len(strings.TrimRight(fraction, "0")) > int(t.Scale) {
			return nil, ErrRange
		}
	case t.Kind == Date:
		if m, err := ParseTimestamp(s); err == nil {
			if _, clock := m.Split(); clock != 0 {
				return nil, ErrRange
			}
		}
	}
	return Parse(s, t)
}

// ParseLayoutString reads s as a type of the Strings layout.
func ParseLayoutString(s string, t Type) (string, error) {
	switch {
	case t.Kind == Blob:
		return parseBlob(s)
	case t.Kind == JSON && !jsontoken.Valid(s):
		return "", ErrSyntax
	case t.IsNested():
		var b Builder
		err := ParseNested(&b, s, t, false)
		return viewOf(b.Bytes), err
	}
	return s, nil
}

// ParseLayoutWide reads s as a type of the Wides layout, into the form that
// columns store.
func ParseLayoutWide(s string, t Type) (Int128, error) {
	switch t.Kind {
	case Interval:
		span, err := ParseInterval(s)
		return span.Bits(), err
	case UUID:
		return ParseUUID(s)
	case UBigInt:
		v, err := ParseWideDecimal(s, DecimalOf(MaxDigits, 0))
		if v.Hi != 0 {
			return Int128{}, ErrRange
		}
		return v, err
	}
	return ParseWideDecimal(s, t)
}

// ParseLayoutInt reads s as a type of the Ints layout, into the form that
// columns store.
func ParseLayoutInt(s string, t Type) (int64, error) {
	switch t.Kind {
	case TinyInt, SmallInt, Integer, BigInt, UTinyInt, USmallInt, UInteger:
		return ParseInt(s, t)
	case Decimal:
		return ParseDecimal(s, t)
	case Date:
		d, err := parseDate(s)
		return int64(d), err
	case Timestamp:
		m, err := ParseTimestamp(s)
		return int64(m), err
	case TimestampS, TimestampMS, TimestampNS, TimestampTZ:
		return parseTimestampOf(s, t)
	case Time:
		clock, err := parseClock(s)
		return int64(clock), err
	case Boolean:
		b, err := ParseBool(s)
		return boolToInt(b), err
	}
	return 0, ErrSyntax
}

// FromLayoutInt returns n, as a column of type t stores it, in the Go type that
// t's kind names.
func FromLayoutInt(n int64, t Type) any {
	switch t.Kind {
	case Boolean:
		return n != 0
	case TinyInt:
		return int8(n)
	case SmallInt:
		return int16(n)
	case Integer:
		return int32(n)
	case Date:
		return Days(n)
	case Timestamp, TimestampS, TimestampMS, TimestampTZ:
		return Micros(n)
	case TimestampNS:
		return Nanos(n)
	case Time:
		return Clock(n)
	}
	return n
}

// ParseBool reads true, t, yes, y or 1, or false, f, no, n or 0, in any case.
func ParseBool(s string) (bool, error) {
	switch len(s) {
	case 1:
		switch s[0] {
		case 't', 'T', 'y', 'Y', '1':
			return true, nil
		case 'f', 'F', 'n', 'N', '0':
			return false, nil
		}
	default:
		if isWord(s, "true") || isWord(s, "yes") {
			return true, nil
		}
		if isWord(s, "false") || isWord(s, "no") {
			return false, nil
		}
	}
	return false, ErrSyntax
}
