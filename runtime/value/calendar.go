package value

import (
	"math"
	"time"
)

// The lengths of the units of time. Where a month must be given a length, as
// when intervals are compared, it has DaysPerMonth.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
	DaysPerMonth    = 30
)

// The ranges of DATE and TIMESTAMP, which are DuckDB's without its infinities.
const (
	MinDays   = -MaxDays
	MaxDays   = math.MaxInt32 - 1
	MinMicros = -(MaxMicros / MicrosPerDay) * MicrosPerDay
	MaxMicros = math.MaxInt64 - 1
)

// The conversions follow Neri and Schneider, "Euclidean affine functions and
// their application to calendar algorithms". They count from a 1 March, which
// puts leap days last, so long ago that every count is positive.
const (
	daysPerEra    = 146097 // 400 years
	erasBefore    = 14700
	yearsBefore   = 400 * erasBefore
	daysBefore    = 719468 + daysPerEra*erasBefore
	quarterDay    = 2939745 // as a share of a year, times 2^32
	daysToJanuary = 306
)

// marchYears returns the years from the origin to d, with 32 bits of fraction.
func (d Days) marchYears() uint64 {
	quarters := uint64(4*int64(d) + (4*daysBefore + 3))
	return quarters/daysPerEra*(100<<32) + (quarters%daysPerEra|3)*quarterDay
}

// Year returns the year of d. The year before 1 is 0.
func (d Days) Year() int {
	// The fraction carries into the year from 1 January on.
	return int((d.marchYears()+(1<<32-4*daysToJanuary*quarterDay))>>32) - yearsBefore
}

// marchMonths returns the month of d, from 3 to 14, with 16 bits of fraction.
func (d Days) marchMonths() uint32 { return 2141*(uint32(d.marchYears())/(4*quarterDay)) + 197913 }

// Month returns the month of d, from 1 to 12. It has no branch, which dates in no order would mispredict.
func (d Days) Month() int {
	return int(uint64(0x21CBA9876543000) >> (d.marchMonths() >> 16 * 4 & 63) & 15)
}

// Day returns the day of the month of d.
func (d Days) Day() int { return int(d.marchMonths()&0xffff/2141) + 1 }

// Civil returns d in the proleptic Gregorian calendar.
func (d Days) Civil() (year, month, day int) { return d.Year(), d.Month(), d.Day() }

// YearDay returns 1 for 1 January, up to 366.
func (d Days) YearDay() int { return int(int64(d) - daysTo(d.Year()-1, 13, 0)) }

// daysTo returns the days from 1970 to a date whose month is from 3 to 14.
func daysTo(year, month, day int) int64 {
	y := uint64(year + yearsBefore)
	return int64(1461*y/4-y/100+y/400) + int64((979*month-2919)>>5+day-1) - daysBefore
}

// DaysInMonth returns the length of a month, counted from 1.
func DaysInMonth(year, month int) int {
	if (year&3)|(month^2) == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28 + int(uint32(0x3BBEECC)>>(2*month&31)&3) // two bits for each month
}

// DateOf undoes [Days.Civil]. It returns ErrRange if there is no such DATE.
func DateOf(year, month, day int) (Days, error) {
	if year <= -yearsBefore || year > 2*yearsBefore || month < 1 || month > 12 || day < 1 || day > DaysInMonth(year, month) {
		return 0, ErrRange
	}
	early := (month - 3) >> 31 // January and February count as the year before's
	days := daysTo(year+early, month+12&early, day)
	if days < MinDays || days > MaxDays {
		return 0, ErrRange
	}
	return Days(days), nil
}

// At returns the timestamp that is clock microseconds after the start of d, or
// ErrRange if there is none.
func (d Days) At(clock int64) (Micros, error) {
	midnight := int64(d) * MicrosPerDay
	m := midnight + clock
	if d < MinMicros/MicrosPerDay || d > MaxMicros/MicrosPerDay || (m^midnight)&(m^clock) < 0 || m < MinMicros || m > MaxMicros {
		return 0, ErrRange
	}
	return Micros(m), nil
}

// Split returns the day of m and the microseconds since that day began.
func (m Micros) Split() (day Days, clock int64) {
	day, clock = Days(m/MicrosPerDay), int64(m%MicrosPerDay)
	if clock < 0 {
		return day - 1, clock + MicrosPerDay
	}
	return day, clock
}

// Time returns the start of d in UTC.
func (d Days) Time() time.Time { return time.Unix(int64(d)*(MicrosPerDay/MicrosPerSecond), 0).UTC() }

// Time returns m, taken to be in UTC.
func (m Micros) Time() time.Time { return time.UnixMicro(int64(m)).UTC() }

// DaysOf returns the calendar day of t in t's own zone, or ErrRange.
func DaysOf(t time.Time) (Days, error) {
	year, month, day := t.Date()
	return DateOf(year, int(month), day)
}

// MicrosOf returns the instant t in UTC without its nanoseconds, or ErrRange.
func MicrosOf(t time.Time) (Micros, error) {
	if t.Before(Micros(MinMicros).Time()) || !t.Before(Micros(MaxMicros+1).Time()) {
		return 0, ErrRange
	}
	return Micros(t.UnixMicro()), nil
}
