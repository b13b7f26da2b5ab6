package value

import (
	"bytes"
	"math"
	"time"
)

// Clock is a TIME: the microseconds since midnight, up to a whole day.
type Clock int64

// Nanos is a TIMESTAMP_NS: the nanoseconds since 1970-01-01 00:00:00, in no zone.
type Nanos int64

const nanosPerMicro = 1000

// IsTimestamp reports whether t is a timestamp of any unit, with or without a zone.
func (t Type) IsTimestamp() bool {
	return t.Kind == Timestamp || TimestampS <= t.Kind && t.Kind <= TimestampTZ
}

// roundedQuo divides, rounding half away from zero.
func roundedQuo(n, unit int64) int64 { return n/unit + n%unit*2/unit }

// Micros returns the nearest TIMESTAMP.
func (n Nanos) Micros() Micros { return Micros(roundedQuo(int64(n), nanosPerMicro)) }

// Split returns the TIMESTAMP at or before n, and the nanoseconds since.
func (n Nanos) Split() (m Micros, nanos int64) {
	m, nanos = Micros(n/nanosPerMicro), int64(n%nanosPerMicro)
	if nanos < 0 {
		return m - 1, nanos + nanosPerMicro
	}
	return m, nanos
}

// Time returns n, taken to be in UTC.
func (n Nanos) Time() time.Time { return time.Unix(0, int64(n)).UTC() }

// Nanos returns the TIMESTAMP_NS that is some nanoseconds after m, or ErrRange.
func (m Micros) Nanos(after int64) (Nanos, error) {
	sum, _ := Product(int64(m), nanosPerMicro).Add(Widen(after))
	if n, ok := sum.Int64(); ok && -math.MaxInt64 < n && n < math.MaxInt64 {
		return Nanos(n), nil
	}
	return 0, ErrRange
}

// In returns the nearest value that a column of the timestamp type t can store, or ErrRange.
func (m Micros) In(t Type) (int64, error) {
	unit := int64(1)
	switch t.Kind {
	case TimestampNS:
		n, err := m.Nanos(0)
		return int64(n), err
	case TimestampS:
		unit = MicrosPerSecond
	case TimestampMS:
		unit = MicrosPerSecond / 1000
	}
	if units := roundedQuo(int64(m), unit); units <= MaxMicros/unit {
		return units * unit, nil
	}
	return 0, ErrRange
}

func appendNanos(dst []byte, n Nanos) []byte {
	m, nanos := n.Split()
	if nanos == 0 {
		return AppendTimestamp(dst, m)
	}
	_, clock := m.Split()
	micros := clock % MicrosPerSecond
	dst = append(AppendTimestamp(dst, m-Micros(micros)), '.')
	return bytes.TrimRight(appendPadded(dst, uint64(micros*nanosPerMicro+nanos), 9), "0")
}

// parseClock reads a time of day, or takes it from a timestamp.
func parseClock(s string) (Clock, error) {
	in := trimmed(s)
	if micros, _, ok := in.takeClock(); ok {
		if _, ok := in.takeZone(); !ok || in.rest != "" {
			return 0, ErrSyntax
		}
		if micros > MicrosPerDay {
			return 0, ErrRange
		}
		return Clock(micros), nil
	}
	m, err := scanMoment(s)
	return Clock(m.clock % MicrosPerDay), err
}

// parseTimestampOf reads a timestamp of type t. Only a TIMESTAMPTZ heeds an offset.
func parseTimestampOf(s string, t Type) (int64, error) {
	read, err := scanMoment(s)
	if err != nil {
		return 0, err
	}
	if t.Kind == TimestampTZ {
		read.clock -= read.offset
	}
	m, err := read.day.At(read.clock)
	if err != nil {
		return 0, err
	}
	if t.Kind == TimestampNS {
		n, err := m.Nanos(read.nanos)
		return int64(n), err
	}
	return m.In(t)
}
