package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/zone"
	"github.com/rddc/rddc/runtime/value"
)

const zoneIntro = "The functions of a TIMESTAMP also take one of any unit, or with a time zone, which they read in UTC."

var zoneFunctions = []*function{
	define("timezone", "`t AT TIME ZONE zone`: the instant at which the zone's clocks show a TIMESTAMP, or what they show at an instant.",
		inZone(zone.Instant, Timestamp, TimestampTZ).swapped(), inZone(zone.Local, TimestampTZ, Timestamp).swapped()),
	define("from_utc_timestamp", "What the zone's clocks show when UTC's show the time, as in Spark.",
		inZone(zone.Local, Timestamp, Timestamp).lenient()),
	define("to_utc_timestamp", "What UTC's clocks show when the zone's show the time, as in Spark.",
		inZone(zone.EarlierInstant, Timestamp, Timestamp).lenient()),
	define("to_timestamp", "The instant `n` seconds after 1970 began.", rule(func(s site) (Expr, error) {
		return retyped(s.call(Func{Impl: fn.SecondsToTimestamp}, Timestamp), TimestampTZ), nil
	}, TimestampTZ, Double)),
	define("epoch_ns", "The nanoseconds since 1970 began.", retyping(TimestampNS, BigInt)),
	define("make_timestamp_ns", "The time `n` nanoseconds after 1970 began.", calling(fn.MakeNanos, TimestampNS, BigInt)),
}

var clockFunctions = []*function{
	define("make_time", "The time of the given hour, minute and seconds.", calling(fn.MakeClock, Time, BigInt, BigInt, Double)),
	define("+", "Adds around midnight, or puts a time on a day.",
		calling(fn.AddToClock, Time, Time, Interval), calling(fn.AddToClock, Time, Time, Interval).swapped(),
		calling(fn.DateAtClock, Timestamp, Date, Time), calling(fn.DateAtClock, Timestamp, Date, Time).swapped()),
	define("-", "Subtracts around midnight.", calling(fn.SubFromClock, Time, Time, Interval)),
	define("hour minute second millisecond microsecond", "That part of the time.", rule(sinceMidnight, BigInt, Time)),
	define("epoch", "The seconds since midnight.", rule(sinceMidnight, Double, Time)),
	define("date_part datepart", "The part that a constant names.", rule(sinceMidnight, anyType, Varchar, Time)),
}

func inZone(impl any, from, to Type) overload {
	o := prepared(impl, zone.Named)
	return rule(func(s site) (Expr, error) {
		result, err := o.bind(s)
		if err != nil {
			return nil, err
		}
		return retyped(result, to), nil
	}, to, from, Varchar)
}

// sinceMidnight applies a function to the interval that its last argument, a TIME, stands for.
func sinceMidnight(s site) (Expr, error) {
	last := len(s.args) - 1
	if last > 0 {
		if part, known, _ := partOf(s.args[0]); known && part < value.Hour {
			return nil, typeErrorf("a TIME has no %s", part)
		}
	}
	return s.resolve(s.written, append(s.args[:last:last], step(fn.ClockAsInterval, s.args[last], Interval))...)
}
