package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/timetext"
	"github.com/rddc/rddc/runtime/value"
)

const timeTextIntro = "A format has `%Y %y %m %d %j` for the year, short year, month, day and day of the year; `%H %I %p %M %S %g %f` for the " +
	"hour, hour of 12, AM or PM, minute, second, milliseconds and microseconds; `%B %b %A %a` for names; `%w %u` for the weekday; " +
	"`%x %X %c` for the ISO date, time and both; `%z` for an offset from UTC; and, only for writing, `%G %V %U %W` for weeks. `%-d` and its like leave out leading zeros."

var timeTextFunctions = []*function{
	define("strftime", "Writes a time by a format. The two may come in either order.",
		strftimeDate, strftimeTimestamp, strftimeInstant, strftimeDate.swapped(), strftimeTimestamp.swapped(), strftimeInstant.swapped()),
	define("strptime", "Reads a time by a format. What that leaves out is as in 1900-01-01 00:00:00. With `%z` it gives a TIMESTAMPTZ. "+
		"Of a constant list of formats it takes the first that fits.", strptime(timetext.Parse), byAnyFormat),
	define("try_strptime", "Like `strptime`, but NULL for a text that does not fit the format.",
		strptime(timetext.TryParse), byAnyFormat),
	define("monthname", "The month's name, such as 'January'.", ofCalendar(timetext.MonthName)...),
	define("dayname", "The name of the day of the week, such as 'Monday'.", ofCalendar(timetext.DayName)...),
}

var (
	strftimeDate      = prepared(timetext.FormatDate, timetext.CompileStrftime)
	strftimeTimestamp = prepared(timetext.Format, timetext.CompileStrftime)
	strftimeInstant   = rule(func(s site) (Expr, error) {
		return strftimeTimestamp.bind(s.with(retyped(s.args[0], Timestamp), Fold(step(timetext.InUTC, s.args[1], Varchar))))
	}, Varchar, TimestampTZ, Varchar)

	byAnyFormat = rule(func(s site) (Expr, error) {
		formats, ok := constantTexts(s.args[1])
		if !ok {
			return nil, typeErrorf("a list of formats must be a constant list of texts")
		}
		tries := make([]Expr, len(formats))
		for i, format := range formats {
			name, err := "try_strptime", s.with(s.args[0]).checkCopies(len(formats))
			if i == len(formats)-1 {
				name = s.name
			}
			if err == nil {
				tries[i], err = s.resolve(name, s.args[0], textConst(format))
			}
			if err != nil {
				return nil, err
			}
		}
		return s.resolve("coalesce", tries...)
	}, Timestamp, Varchar, anyList)
)

func strptime(impl any) overload {
	o := prepared(impl, timetext.CompileStrptime)
	return rule(func(s site) (Expr, error) {
		format, known := constantText(s.args[1])
		if !known {
			return prepared(impl, timetext.CompileLocalStrptime).bind(s)
		}
		e, err := o.bind(s)
		if err == nil && timetext.CompileStrptime(format).HasOffset() {
			e = retyped(e, TimestampTZ)
		}
		return e, err
	}, Timestamp, Varchar, Varchar)
}

const sparkDateIntro = "These are as in Spark with ANSI mode on and UTC as its zone. Where one takes a DATE or a TIMESTAMP, the other or a VARCHAR " +
	"will do. A pattern has the letters `y M d D E Q H h a m s S` and, for reading an offset, `X` and `Z`, as in `yyyy-MM-dd HH:mm:ss`, which is the default. " +
	"Spark's `datediff`, `date_add`, `date_sub` and `trunc` are with the functions of those names above."

var sparkDateFunctions = []*function{
	define("date_format", "Writes a time by a pattern.", writePattern.lenient()),
	define("to_date", "Casts to a DATE, or reads one by a pattern.", lenientCast(Date), readPattern.as(Date)),
	define("to_timestamp", "Casts to a TIMESTAMP, or reads one by a pattern. For seconds since 1970, see `timestamp_seconds`.",
		lenientCast(Timestamp), readPattern),
	define("date", "Casts to a DATE.", lenientCast(Date)),
	define("try_to_date", "Like `to_date`, but NULL for a text that does not fit.", tryCast(Date), tryPattern.as(Date)),
	define("try_to_timestamp", "The same for `to_timestamp`.", tryCast(Timestamp), tryPattern),
	define("timestampadd", "`timestampadd(HOUR, n, t)` is `n` units later.", rule(addUnits, Timestamp, Varchar, BigInt, Timestamp).lenient()),
	define("timestampdiff", "`timestampdiff(HOUR, a, b)` is `date_sub('hour', a, b)`.", byPart(fn.DateSub).lenient()),
	define("unix_timestamp to_unix_timestamp", "The whole seconds since 1970 of now, of a time, or of a text read by a pattern.",
		nowAs(Timestamp).then(total(fn.UnixSeconds)),
		total(fn.UnixSeconds), readPattern.then(total(fn.UnixSeconds)).given(1, defaultPattern), readPattern.then(total(fn.UnixSeconds))),
	define("from_unixtime", "Writes the time `n` seconds after 1970 by a pattern.",
		fromSeconds.then(writePattern).given(1, defaultPattern), fromSeconds.then(writePattern)),
	define("unix_seconds", "The whole seconds since 1970.", total(fn.UnixSeconds)),
	define("unix_millis", "The whole milliseconds since 1970.", total(fn.UnixMillis)),
	define("unix_date", "The days since 1970.", total(fn.UnixDate)),
	define("date_from_unix_date", "The date `n` days after 1970 began.", checked(fn.FromUnixDate)),
	define("timestamp_seconds", "The time `n` seconds after 1970 began.", fromSeconds, checked(fn.FromFractionalEpoch)),
	define("add_months", "The same day `n` months later, or that month's last.", checked(fn.AddMonths).lenient()),
	define("months_between", "The months from the second time to the first, with 31 days to a month's fraction; to 8 places unless the third argument is false.",
		total(fn.MonthsBetween).given(2, true).lenient(), total(fn.MonthsBetween).lenient()),
	define("next_day", "The first later date on the named day of the week.", checked(fn.NextDay).lenient()),
}

const defaultPattern = "yyyy-MM-dd HH:mm:ss"

var (
	writePattern = prepared(timetext.Format, timetext.CompilePattern)
	readPattern  = prepared(timetext.Parse, timetext.CompileReadingPattern)
	tryPattern   = prepared(timetext.TryParse, timetext.CompileReadingPattern)

	fromSeconds = checked(fn.FromEpoch).given(1, int64(value.MicrosPerSecond))
	fromMillis  = checked(fn.FromEpoch).given(1, int64(1000))
	fromMicros  = checked(fn.FromEpoch).given(1, int64(1))
)

func tryCast(to Type) overload {
	return rule(func(s site) (Expr, error) { return NewTryCast(s.args[0], to) }, to, anyType)
}

func addUnits(s site) (Expr, error) {
	if part, known, _ := partOf(s.args[0]); !known || part > value.Microsecond {
		return nil, typeErrorf("%s needs a unit, such as HOUR", s.name)
	}
	span, err := byPart(fn.ToInterval).bind(s.with(s.args[:2]...))
	if err != nil {
		return nil, err
	}
	return s.resolve("+", s.args[2], span)
}

func lenientCast(to Type) overload { return unchanged(to)[0].lenient() }
