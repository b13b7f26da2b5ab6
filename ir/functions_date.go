package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

var dateFunctions = []*function{
	define("millennium", "The millennium; the third began in 2001.", ofCalendar(fn.Millennium, ofInterval)...),
	define("century", "The century; the 21st began in 2001.", ofCalendar(fn.Century, ofInterval)...),
	define("decade", "The year without its last digit.", ofCalendar(fn.Decade, ofInterval)...),
	define("year", "The year.", ofCalendar(fn.Year, ofInterval)...),
	define("quarter", "The quarter, from 1 to 4.", ofCalendar(fn.Quarter, ofInterval)...),
	define("month", "The month, from 1 to 12.", ofCalendar(fn.Month, ofInterval)...),
	define("day dayofmonth", "The day of the month.", ofCalendar(fn.Day, ofInterval)...),
	define("dayofweek weekday", "0 for Sunday, up to 6 for Saturday. Spark's `dayofweek` is 1 more, and its `weekday` is `isodow` less 1.", ofCalendar(fn.DayOfWeek)...),
	define("isodow", "1 for Monday, up to 7 for Sunday.", ofCalendar(fn.ISODayOfWeek)...),
	define("dayofyear", "The day of the year, from 1 to 366.", ofCalendar(fn.DayOfYear)...),
	define("week weekofyear", "The ISO 8601 week, from 1 to 53.", ofCalendar(fn.Week)...),
	define("isoyear", "The year to which the ISO 8601 week belongs.", ofCalendar(fn.ISOYear)...),
	define("yearweek", "The ISO 8601 year and week, as in 202607.", ofCalendar(fn.YearWeek)...),
	define("hour", "The hour, from 0 to 23.", total(fn.Hour), ofInterval),
	define("minute", "The minute, from 0 to 59.", total(fn.Minute), ofInterval),
	define("second", "The whole seconds since the minute began.", total(fn.Second), ofInterval),
	define("millisecond", "The whole milliseconds since the minute began.", total(fn.Millisecond), ofInterval),
	define("microsecond", "The microseconds since the minute began.", total(fn.Microsecond), ofInterval),
	define("epoch", "The seconds since 1970 began, or in an interval.",
		total(fn.DateEpoch), total(fn.TimestampEpoch), total(fn.IntervalEpoch)),
	define("epoch_ms", "The milliseconds since 1970 began, rounded; or of a number, the time that many milliseconds after 1970 began.", total(fn.EpochMillis), fromMillis),
	define("epoch_us unix_micros", "The microseconds since 1970 began.", total(fn.EpochMicros)),
	define("epoch_ns", "The nanoseconds since 1970 began.", checked(fn.EpochNanos)),
	define("julian", "The Julian day, with a fraction for the time since midnight.", total(fn.Julian)),
	define("date_part datepart", "The part that a constant names, as the function of that name above gives it. Also `EXTRACT(part FROM x)`.",
		rule(datePart, anyType, Varchar, Date), rule(datePart, anyType, Varchar, Timestamp), rule(datePart, anyType, Varchar, Interval)),
	define("date_trunc datetrunc", "The start of the named part, such as 'month', that the time is in.", byPart(fn.DateTrunc)),
	define("date_diff datediff", "How many starts of the named part lie between the first time and the second; for weeks, how many runs of 7 days. "+
		"With two dates, as in Spark, the days from the second to the first.", byPart(fn.DateDiff), checked(fn.DaysBetween).lenient()),
	define("date_sub datesub", "How many whole parts fit between the first time and the second. With a date, as in Spark, the date `n` days before it.",
		byPart(fn.DateSub), checked(fn.SubDays).lenient()),
	define("date_add dateadd", "The time `n` days, or an interval, later.", checked(fn.AddDays).lenient(), checked(fn.AddInterval)),
	define("age", "The time from the second to the first, in years, months, days and less. With one, from that to the start of today.",
		total(fn.Age), nowAs(Date).as(Timestamp).then(total(fn.Age))),
	define("time_bucket", "The start of the bucket of a width that the time is in. Buckets of months start at 2000-01-01 and others at 2000-01-03, "+
		"unless an offset or an origin is given.",
		checked(fn.TimeBucket), checked(fn.TimeBucketShifted), checked(fn.TimeBucketFrom),
		ofDates(checked(fn.TimeBucket)), ofDates(checked(fn.TimeBucketShifted)), ofDates(checked(fn.TimeBucketFrom))),
	define("make_date", "The date with the given year, month and day, or `n` days after 1970 began.", checked(fn.MakeDate), checked(fn.FromUnixDate)),
	define("make_timestamp timestamp_micros", "The time with the given year, month, day, hour, minute and seconds, or `n` microseconds after 1970 began.",
		checked(fn.MakeTimestamp), fromMicros),
	define("make_timestamp_ms timestamp_millis", "The time `n` milliseconds after 1970 began.", fromMillis),
	define("days_in_month", "The number of days in the month.", ofCalendar(fn.DaysInMonth)...),
	define("last_day", "The last day of the month.", checked(fn.LastDay), checked(fn.LastDay).from(Timestamp)),
}

var intervalFunctions = []*function{
	define("to_millennia", "An interval of `n` millennia.", wholeUnits(value.Millennium)),
	define("to_centuries", "An interval of `n` centuries.", wholeUnits(value.Century)),
	define("to_decades", "An interval of `n` decades.", wholeUnits(value.Decade)),
	define("to_years", "An interval of `n` years.", wholeUnits(value.Year)),
	define("to_quarters", "An interval of `n` quarters.", wholeUnits(value.Quarter)),
	define("to_months", "An interval of `n` months.", wholeUnits(value.Month)),
	define("to_weeks", "An interval of `n` weeks.", wholeUnits(value.Week)),
	define("to_days", "An interval of `n` days.", wholeUnits(value.Day)),
	define("to_hours", "An interval of `n` hours.", wholeUnits(value.Hour)),
	define("to_minutes", "An interval of `n` minutes.", wholeUnits(value.Minute)),
	define("to_seconds", "An interval of `n` seconds.", units(fn.FractionToInterval, Double, value.Second)),
	define("to_milliseconds", "An interval of `n` milliseconds.", units(fn.FractionToInterval, Double, value.Millisecond)),
	define("to_microseconds", "An interval of `n` microseconds.", wholeUnits(value.Microsecond)),
}

// ofCalendar returns the overloads for DATE and TIMESTAMP of a total function of a DATE, and others.
func ofCalendar(impl any, others ...overload) []overload {
	return append([]overload{total(impl), total(impl).from(Timestamp)}, others...)
}

// ofDates returns o with DATE wherever it takes or gives a TIMESTAMP.
func ofDates(o overload) overload {
	params := slices.Clone(o.params)
	for i, t := range params {
		if t == Timestamp {
			params[i] = Date
		}
	}
	bind := func(s site) (Expr, error) {
		args := make([]Expr, len(s.args))
		for i, arg := range s.args {
			args[i] = convert(arg, o.params[i])
		}
		return o.as(Date).bind(s.with(args...))
	}
	return rule(bind, Date, params...)
}

// ofInterval is the overload that takes from an interval the part that the function is named after.
var ofInterval = rule(func(s site) (Expr, error) {
	f := Func{Impl: fn.IntervalPart, Prepare: fn.PartNamed, Total: true}
	return s.with(s.args[0], textConst(s.name)).call(f, BigInt), nil
}, BigInt, Interval)

func wholeUnits(unit value.Part) overload { return units(fn.ToInterval, BigInt, unit) }

func units(impl any, count Type, unit value.Part) overload {
	bind := func(s site) (Expr, error) {
		return s.with(s.args[0], textConst(unit.String())).call(Func{Impl: impl, Prepare: fn.PartNamed}, Interval), nil
	}
	return rule(bind, Interval, count)
}

// partOf returns the part that a constant names. It returns false for NULL and
// for what is not constant.
func partOf(name Expr) (part value.Part, known bool, err error) {
	c, ok := constant(name)
	if !ok || c.Value == nil {
		return 0, false, nil
	}
	if err := attempt(func() { part = fn.PartNamed(c.Value.(string)) }); err != nil {
		return 0, false, typeErrorf("%v", err).hintf("parts include year, quarter, month, week, day, hour, minute and second")
	}
	return part, true, nil
}

func datePart(s site) (Expr, error) {
	part, known, err := partOf(s.args[0])
	switch {
	case err != nil:
		return nil, err
	case known:
		return Resolve(part.String(), s.args[1:])
	case IsConst(s.args[0], nil):
		return Null(Double), nil
	}
	return nil, typeErrorf("%s needs a constant as the name of its part", s.name)
}

// byPart is the overload for a Go function whose last parameter is a part. In
// SQL the part's name comes first.
func byPart(impl any) overload {
	o := direct(Func{Impl: impl, Prepare: fn.PartNamed})
	last := len(o.params) - 1
	bind := func(s site) (Expr, error) {
		if _, _, err := partOf(s.args[0]); err != nil {
			return nil, err
		}
		return o.bind(s.with(slices.Concat(s.args[1:], s.args[:1])...))
	}
	return rule(bind, o.result, append([]Type{Varchar}, o.params[:last]...)...)
}
