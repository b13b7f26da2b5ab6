package fn

import (
	"math"

	"github.com/rddc/rddc/runtime/value"
)

// DateToTimestamp returns the start of d, and fails if no TIMESTAMP is so far off.
func DateToTimestamp(d value.Days) value.Micros {
	if d < value.MinMicros/value.MicrosPerDay || d > value.MaxMicros/value.MicrosPerDay {
		panic(farDate(d))
	}
	return value.Micros(d) * value.MicrosPerDay
}

type farDate value.Days

func (farDate) fromQuery()      {}
func (d farDate) Error() string { return cannotCast(show(value.Days(d)), timestamp).Error() }

// TimestampToDate returns the day of m.
func TimestampToDate(m value.Micros) value.Days {
	day, _ := m.Split()
	return day
}

// MakeDate returns the date with the given parts, and fails if there is none.
func MakeDate(year, month, day int64) value.Days {
	clamp := func(n int64) int { return int(min(max(n, math.MinInt32), math.MaxInt32)) }
	d, err := value.DateOf(clamp(year), clamp(month), clamp(day))
	if err != nil {
		panic(errorf("make_date(%d, %d, %d) is not a DATE", year, month, day))
	}
	return d
}

// LastDay returns the last day of the month of d.
func LastDay(d value.Days) value.Days {
	year, month, day := d.Civil()
	return AddDays(d, int32(value.DaysInMonth(year, month)-day))
}

// AddDays returns the date n days after d.
func AddDays(d value.Days, n int32) value.Days { return moveDate(d, int64(n)) }

// SubDays returns the date n days before d.
func SubDays(d value.Days, n int32) value.Days { return moveDate(d, -int64(n)) }

func moveDate(d value.Days, n int64) value.Days {
	moved := int64(d) + n
	if moved < value.MinDays || moved > value.MaxDays {
		panic(badMove{d, n})
	}
	return value.Days(moved)
}

type badMove struct {
	from value.Days
	by   int64
}

func (badMove) fromQuery()      {}
func (e badMove) Error() string { return overflowf(date, "%s + %d", show(e.from), e.by).Error() }

// SubDates returns the days from b to a.
func SubDates(a, b value.Days) int64 { return int64(a) - int64(b) }

// AddInterval returns m moved on by the months of s, then its days, then the
// rest. A day that the new month lacks becomes that month's last.
func AddInterval(m value.Micros, s value.Span) value.Micros { return moveTimestamp(m, "+", 1, s) }

// SubInterval is like [AddInterval] backwards.
func SubInterval(m value.Micros, s value.Span) value.Micros { return moveTimestamp(m, "-", -1, s) }

func moveTimestamp(m value.Micros, op string, sign int64, s value.Span) value.Micros {
	day, clock := m.Split()
	var err error
	if s.Months != 0 {
		year, month, dayOfMonth := day.Civil()
		months := int64(year)*12 + int64(month-1) + sign*int64(s.Months)
		year = int(floorDiv(months, 12))
		month = int(months-int64(year)*12) + 1
		day, err = value.DateOf(year, month, min(dayOfMonth, value.DaysInMonth(year, month)))
	}
	const far = 1 << 25 // days, so few that the sum cannot overflow
	if days := int64(day) + sign*int64(s.Days); err == nil && uint64(days+far) < 2*far && uint64(s.Micros+1<<60) < 1<<61 {
		return value.Micros(days*value.MicrosPerDay + clock + sign*s.Micros)
	}
	midnight := value.Product(int64(day)+sign*int64(s.Days), value.MicrosPerDay)
	moved, ok := AddWide(midnight, AddWide(value.Widen(clock), value.Product(sign, s.Micros))).Int64()
	if err != nil || !ok || moved < value.MinMicros || moved > value.MaxMicros {
		panic(overflowf(timestamp, "%s %s %s", show(m), op, show(s)))
	}
	return value.Micros(moved)
}

// SubTimestamps returns the time from b to a, in days and less.
func SubTimestamps(a, b value.Micros) value.Span {
	micros := microsBetween(b, a, interval)
	return value.Span{Days: int32(micros / value.MicrosPerDay), Micros: micros % value.MicrosPerDay}
}

func microsBetween(from, to value.Micros, result value.Type) int64 {
	micros, ok := SubWide(value.Widen(int64(to)), value.Widen(int64(from))).Int64()
	if !ok {
		panic(overflowf(result, "%s - %s", show(to), show(from)))
	}
	return micros
}

// unitOf returns the unit in whose steps a part changes, the ISO year aside.
func unitOf(part value.Part) value.Part {
	switch part {
	case value.DayOfWeek, value.ISODayOfWeek, value.DayOfYear:
		return value.Day
	case value.Epoch:
		return value.Second
	}
	return part
}

// DateTrunc returns the start of the year, week, hour or other part that m is in.
func DateTrunc(m value.Micros, part value.Part) value.Micros {
	day, clock := m.Split()
	if m > value.MinMicros/2 { // the common parts, which then need no check and no division by a variable
		switch part {
		case value.Year:
			return value.Micros(int(day)-day.YearDay()+1) * value.MicrosPerDay
		case value.Month:
			return value.Micros(int(day)-day.Day()+1) * value.MicrosPerDay
		case value.Day:
			return m - value.Micros(clock)
		case value.Hour:
			return m - value.Micros(clock%value.MicrosPerHour)
		}
	}
	var err error
	unit := unitOf(part)
	switch length := unit.Length(); {
	case length.Micros != 0:
		return m - value.Micros(clock%length.Micros)
	case length.Months >= 12:
		years := int(length.Months / 12)
		day, err = value.DateOf(day.Year()/years*years, 1, 1)
	case length.Months != 0:
		year, month, _ := day.Civil()
		day, err = value.DateOf(year, month-(month-1)%int(length.Months), 1)
	case unit == value.Week:
		day -= value.Days(ISODayOfWeek(day) - 1)
	case unit == value.ISOYear:
		day -= value.Days(ISODayOfWeek(day) - 1 + 7*(Week(day)-1))
	}
	if err == nil {
		if start, err := day.At(0); err == nil {
			return start
		}
	}
	panic(overflowf(timestamp, "date_trunc('%s', %s)", part, show(m)))
}

// DateDiff returns how many starts of a part lie after from, up to and including
// to; negative if to is earlier. For weeks it counts whole runs of seven days.
func DateDiff(from, to value.Micros, part value.Part) int64 {
	a, b := TimestampToDate(from), TimestampToDate(to)
	unit := unitOf(part)
	switch length := unit.Length(); {
	case unit == value.Day:
		return SubDates(b, a)
	case unit == value.Microsecond:
		return microsBetween(from, to, bigInt)
	case length.Micros != 0:
		return floorDiv(int64(to), length.Micros) - floorDiv(int64(from), length.Micros)
	case length.Days != 0:
		return SubDates(b, a) / int64(length.Days)
	case length.Months >= 12:
		years := int64(length.Months / 12)
		return Year(b)/years - Year(a)/years
	case length.Months != 0:
		return monthNumber(b)/int64(length.Months) - monthNumber(a)/int64(length.Months)
	}
	return ISOYear(b) - ISOYear(a)
}

func monthNumber(d value.Days) int64 {
	year, month, _ := d.Civil()
	return int64(year*12 + month - 1)
}
