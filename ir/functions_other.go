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
	define("to_timestamp", "The instant so many seconds after 1970 began.", rule(func(s site) (Expr, error) {
		return retyped(s.call(Func{Impl: fn.SecondsToTimestamp}, Timestamp), TimestampTZ), nil
	}, TimestampTZ, Double)),
	define("epoch_ns", "The nanoseconds since 1970 began.", retyping(TimestampNS, BigInt)),
	define("make_timestamp_ns", "The time so many nanoseconds after 1970 began.", calling(fn.MakeNanos, TimestampNS, BigInt)),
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

var blobFunctions = []*function{
	define("encode", "The UTF-8 of a text.", retyping(Varchar, Blob)),
	define("decode", "The text of which a BLOB is the UTF-8.", calling(fn.DecodeBlob, Varchar, Blob)),
	define("octet_length", "The number of bytes.", calling(fn.BlobLength, BigInt, Blob)),
	define("||", "The bytes of both.", rule(func(s site) (Expr, error) {
		joined, err := s.resolve("||", retyped(s.args[0], Varchar), retyped(s.args[1], Varchar))
		if err != nil {
			return nil, err
		}
		return retyped(joined, Blob), nil
	}, Blob, Blob, Blob)),
}

var unsignedTypes = []Type{UTinyInt, USmallInt, UInteger, UBigInt}

var unsignedFunctions = []*function{
	define("+ - * // % mod & | xor << >>", "As for signed integers. A result below zero is an overflow.",
		forTypes(unsignedTypes, func(t Type) overload { return rule(unsignedOperator, t, t, t) })...),
	define("//", "Divides, truncating.", rule(wholeQuotient, BigInt, UBigInt, BigInt), rule(wholeQuotient, BigInt, BigInt, UBigInt)),
	define("abs", "The number itself.", unchanged(unsignedTypes...)...),
}

// calling is the overload of a Go function that may fail, and whose signature does not tell the SQL types.
func calling(impl any, result Type, params ...Type) overload {
	return rule(func(s site) (Expr, error) { return s.call(Func{Impl: impl}, result), nil }, result, params...)
}

func retyping(from, to Type) overload {
	return rule(func(s site) (Expr, error) { return retyped(s.args[0], to), nil }, to, from)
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

func unsignedOperator(s site) (Expr, error) {
	t := s.args[0].Type()
	if s.name = s.written; s.name == "mod" {
		s.name = "%"
	}
	return fromUBigInt(s.aligned(UBigInt).call(Func{Impl: fn.Unsigned}, UBigInt, s.name, t), t), nil
}

// wholeQuotient divides where DuckDB has a HUGEINT. With a constant that is not negative, it needs no sign.
func wholeQuotient(s site) (Expr, error) {
	for _, arg := range s.args {
		if c, ok := convert(arg, UBigInt).(*Const); ok && arg.Type() == BigInt && c.Value != nil {
			return unsignedOperator(s.aligned(UBigInt))
		}
	}
	return s.resolve("//", s.aligned(BigInt).args...)
}
