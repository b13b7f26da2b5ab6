package fn

import "github.com/rddc/rddc/runtime/value"

// These move a value between Go types that hold it alike, and so cost nothing.

// DaysToInt64 returns d as a column stores it.
func DaysToInt64(d value.Days) int64 { return int64(d) }

// MicrosToInt64 returns m as a column stores it.
func MicrosToInt64(m value.Micros) int64 { return int64(m) }

// NanosToInt64 returns n as a column stores it.
func NanosToInt64(n value.Nanos) int64 { return int64(n) }

// ClockToInt64 returns c as a column stores it.
func ClockToInt64(c value.Clock) int64 { return int64(c) }

// AsDays undoes [DaysToInt64].
func AsDays(n int64) value.Days { return value.Days(n) }

// AsMicros undoes [MicrosToInt64].
func AsMicros(n int64) value.Micros { return value.Micros(n) }

// AsNanos undoes [NanosToInt64].
func AsNanos(n int64) value.Nanos { return value.Nanos(n) }

// AsClock undoes [ClockToInt64].
func AsClock(n int64) value.Clock { return value.Clock(n) }

// AsWord returns n, for another SQL type.
func AsWord(n int64) int64 { return n }

// AsString returns s, for another SQL type.
func AsString(s string) string { return s }
