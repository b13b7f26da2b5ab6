package fn

import (
	"math"
	"time"

	"github.com/rddc/rddc/runtime/value"
)

// UnixSeconds returns the whole seconds from 1970 to m, rounded down.
func UnixSeconds(m value.Micros) int64 { return floorDiv(int64(m), value.MicrosPerSecond) }

// UnixMillis returns the whole milliseconds from 1970 to m, rounded down.
func UnixMillis(m value.Micros) int64 { return floorDiv(int64(m), 1000) }

// EpochMillis returns the milliseconds from 1970 to m, rounded to the nearest.
func EpochMillis(m value.Micros) int64 { return int64(m/1000 + m%1000/500) }

// EpochMicros returns the microseconds from 1970 to m.
func EpochMicros(m value.Micros) int64 { return int64(m) }

// EpochNanos returns the nanoseconds from 1970 to m, and fails if they are too many.
func EpochNanos(m value.Micros) int64 { return MulInt64(int64(m), 1000) }

// UnixDate returns the days from 1970 to d.
func UnixDate(d value.Days) int32 { return int32(d) }

// FromUnixDate returns the date n days after 1970 began.
func FromUnixDate(n int32) value.Days { return AddDays(0, n) }

// FromEpoch returns the time n units, each of so many microseconds, after 1970 began.
func FromEpoch(n, unit int64) value.Micros {
	m, ok := value.Product(n, unit).Int64()
	if !ok || m < value.MinMicros || m > value.MaxMicros {
		panic(overflowf(timestamp, "%d * %d microseconds after 1970", n, unit))
	}
	return value.Micros(m)
}

// FromFractionalEpoch returns the time so many seconds after 1970 began.
func FromFractionalEpoch(seconds float64) value.Micros {
	return FromEpoch(FractionToInterval(seconds, value.Second).Micros, 1)
}

// MakeTimestamp returns the time with the given parts, and fails if there is none.
// The day ends at 24:00:00, and a minute may have a 60th second.
func MakeTimestamp(year, month, day, hour, minute int64, seconds float64) value.Micros {
	if uint64(hour) <= 24 && uint64(minute) < 60 && 0 <= seconds && seconds < 61 {
		whole, fraction := math.Modf(seconds)
		clock := hour*value.MicrosPerHour + minute*value.MicrosPerMinute +
			int64(whole)*value.MicrosPerSecond + int64(math.Round(fraction*value.MicrosPerSecond))
		if m, err := MakeDate(year, month, day).At(clock); err == nil && clock <= value.MicrosPerDay {
			return m
		}
	}
	panic(errorf("make_timestamp(%d, %d, %d, %d, %d, %s) is not a TIMESTAMP", year, month, day, hour, minute, show(seconds)))
}

// Julian returns the Julian day of m. As in DuckDB, it is whole at midnight.
func Julian(m value.Micros) float64 {
	const daysBefore1970 = 2440588
	day, clock := m.Split()
	return float64(int64(day)+daysBefore1970) + float64(clock)/value.MicrosPerDay
}

// Now returns the time. A query asks once, when it starts.
func Now() value.Micros { return value.Micros(time.Now().UnixMicro()) }
