package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// AddToClock adds an interval's hours, minutes and seconds, around midnight.
func AddToClock(c value.Clock, s value.Span) value.Clock {
	return TimestampToTime(value.Micros(int64(c) + s.Micros%value.MicrosPerDay))
}

// SubFromClock undoes [AddToClock].
func SubFromClock(c value.Clock, s value.Span) value.Clock {
	return TimestampToTime(value.Micros(int64(c) - s.Micros%value.MicrosPerDay))
}

// DateAtClock returns a time on a day, or fails.
func DateAtClock(d value.Days, c value.Clock) value.Micros {
	m, err := d.At(int64(c))
	if err != nil {
		panic(cannotCast(show(d), timestamp))
	}
	return m
}

// ClockAsInterval returns the time since midnight.
func ClockAsInterval(c value.Clock) value.Span { return value.Span{Micros: int64(c)} }

// MakeClock returns the time of the given hour, minute and second, or fails.
func MakeClock(hour, minute int64, second float64) value.Clock {
	micros := hour*value.MicrosPerHour + minute*value.MicrosPerMinute + int64(math.Round(second*value.MicrosPerSecond))
	if fits := uint64(hour) <= 24 && uint64(minute) < 60 && second >= 0 && second < 61; !fits || micros > value.MicrosPerDay {
		Failf("there is no time %d:%d:%v", hour, minute, second)
	}
	return value.Clock(micros)
}
