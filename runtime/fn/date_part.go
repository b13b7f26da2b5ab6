package fn

import "github.com/rddc/rddc/runtime/value"

// PartNamed returns the part of a date or time that has the name, or fails.
func PartNamed(name string) value.Part {
	part, ok := value.PartNamed(name)
	if !ok {
		panic(errorf("%s is not a part of a date or time", show(name)))
	}
	return part
}

// Year returns the year of d. The year before 1 is 0.
func Year(d value.Days) int64 { return int64(d.Year()) }

// Decade returns the year of d without its last digit.
func Decade(d value.Days) int64 { return Year(d) / 10 }

// Century returns the century of d: the 21st began in 2001.
func Century(d value.Days) int64 { return ordinal(Year(d), 100) }

// Millennium returns the millennium of d: the third began in 2001.
func Millennium(d value.Days) int64 { return ordinal(Year(d), 1000) }

// ordinal numbers periods of years away from the year 1, and none of them 0.
func ordinal(year, period int64) int64 {
	if year > 0 {
		return (year-1)/period + 1
	}
	return year/period - 1
}

// Quarter returns the quarter of d, from 1 to 4.
func Quarter(d value.Days) int64 { return (Month(d) + 2) / 3 }

// Month returns the month of d, from 1 to 12.
func Month(d value.Days) int64 { return int64(d.Month()) }

// Day returns the day of the month of d.
func Day(d value.Days) int64 { return int64(d.Day()) }

// DayOfWeek returns 0 for a Sunday, up to 6 for a Saturday.
func DayOfWeek(d value.Days) int64 { return ISODayOfWeek(d) % 7 }

// ISODayOfWeek returns 1 for a Monday, up to 7 for a Sunday.
func ISODayOfWeek(d value.Days) int64 { return (int64(d)+3+7<<32)%7 + 1 }

// DayOfYear returns 1 for 1 January, up to 366.
func DayOfYear(d value.Days) int64 { return int64(d.YearDay()) }

// Week returns the ISO 8601 week of d, from 1 to 53.
func Week(d value.Days) int64 { return (DayOfYear(thursdayOf(d)) + 6) / 7 }

// ISOYear returns the year to which the ISO 8601 week of d belongs.
func ISOYear(d value.Days) int64 { return Year(thursdayOf(d)) }

// thursdayOf returns the day that says which year's a week is.
func thursdayOf(d value.Days) value.Days { return d + value.Days(4-ISODayOfWeek(d)) }

func clockOf(m value.Micros) int64 {
	_, clock := m.Split()
	return clock
}

// Hour returns the hour of m, from 0 to 23.
func Hour(m value.Micros) int64 { return clockOf(m) / value.MicrosPerHour }

// Minute returns the minute of m, from 0 to 59.
func Minute(m value.Micros) int64 { return clockOf(m) / value.MicrosPerMinute % 60 }

// Second returns the whole seconds since the minute of m began.
func Second(m value.Micros) int64 { return Microsecond(m) / value.MicrosPerSecond }

// Millisecond returns the whole milliseconds since the minute of m began.
func Millisecond(m value.Micros) int64 { return Microsecond(m) / 1000 }

// Microsecond returns the microseconds since the minute of m began.
func Microsecond(m value.Micros) int64 { return clockOf(m) % value.MicrosPerMinute }

// DateEpoch returns the seconds from 1970 to the start of d.
func DateEpoch(d value.Days) float64 { return float64(int64(d) * secondsPerDay) }

// TimestampEpoch returns the seconds from 1970 to m.
func TimestampEpoch(m value.Micros) float64 { return float64(m) / value.MicrosPerSecond }

const secondsPerDay = value.MicrosPerDay / value.MicrosPerSecond

// IntervalEpoch returns the seconds in s, where a year has 365.25 days and a month 30.
func IntervalEpoch(s value.Span) float64 {
	years, months := int64(s.Months/12), int64(s.Months%12)
	seconds := years*(365.25*secondsPerDay) + (months*value.DaysPerMonth+int64(s.Days))*secondsPerDay
	return float64(seconds) + float64(s.Micros)/value.MicrosPerSecond
}

// IntervalPart returns a part of s, which is any unit but the week.
func IntervalPart(s value.Span, part value.Part) int64 {
	switch length := part.Length(); part {
	case value.Quarter:
		return int64(s.Months%12/3 + 1)
	case value.Month:
		return int64(s.Months % 12)
	case value.Day:
		return int64(s.Days)
	case value.Hour:
		return s.Micros / value.MicrosPerHour
	case value.Minute:
		return s.Micros / value.MicrosPerMinute % 60
	case value.Second, value.Millisecond, value.Microsecond:
		return s.Micros % value.MicrosPerMinute / length.Micros
	default:
		return int64(s.Months / length.Months)
	}
}

// DaysInMonth returns the length of the month of d.
func DaysInMonth(d value.Days) int64 {
	year, month, _ := d.Civil()
	return int64(value.DaysInMonth(year, month))
}

// YearWeek returns the ISO year and week of d as the digits of one number.
func YearWeek(d value.Days) int64 {
	if year := ISOYear(d); year <= 0 {
		return 100*year - Week(d)
	}
	return 100*ISOYear(d) + Week(d)
}
