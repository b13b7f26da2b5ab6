package value

import (
	"math"
	"strconv"
	"strings"
)

// parseDate reads a year, month and day, set apart by hyphens, slashes,
// backslashes or spaces and perhaps followed by "(BC)". It also takes a
// timestamp, and drops the time. The word epoch is the start of 1970.
func parseDate(s string) (Days, error) {
	if year, month, day, ok := plainDate(s); ok && len(s) == len(isoDate) {
		return DateOf(year, month, day)
	}
	m, err := scanMoment(s)
	return m.day, err
}

// ParseTimestamp reads a date and perhaps, after a space or T, a time of day.
// Digits past microseconds are dropped. So is a closing Z, UTC or offset such as
// +05:30, as in DuckDB: a TIMESTAMP is what the clock showed.
func ParseTimestamp(s string) (Micros, error) {
	m, err := scanMoment(s)
	if err != nil {
		return 0, err
	}
	return m.day.At(m.clock)
}

const isoDate = "2006-01-02"

// plainDate reads the start of s if that is laid out like isoDate.
func plainDate(s string) (year, month, day int, ok bool) {
	if len(s) < len(isoDate) || s[4] != '-' || s[7] != '-' {
		return 0, 0, 0, false
	}
	y0, y1, y2, y3 := s[0]-'0', s[1]-'0', s[2]-'0', s[3]-'0'
	m0, m1, d0, d1 := s[5]-'0', s[6]-'0', s[8]-'0', s[9]-'0'
	ok = y0 <= 9 && y1 <= 9 && y2 <= 9 && y3 <= 9 && m0 <= 9 && m1 <= 9 && d0 <= 9 && d1 <= 9
	return int(y0)*1000 + int(y1)*100 + int(y2)*10 + int(y3), int(m0)*10 + int(m1), int(d0)*10 + int(d1), ok
}

// A moment is a timestamp's text, taken apart.
type moment struct {
	day           Days
	clock, offset int64 // in microseconds
	nanos         int64 // after the clock's last microsecond
}

func scanMoment(s string) (m moment, err error) {
	in := trimmed(s)
	year, month, dayOfMonth, ok := in.takeDate()
	if !ok && isWord(trimmed(s).rest, "epoch") {
		return m, nil
	}
	if !ok {
		return m, ErrSyntax
	}
	if in.rest != "" {
		if !in.take('T') && in.takeWhile(isSpace) == "" {
			return m, ErrSyntax
		}
		micros, nanos, ok := in.takeClock()
		offset, zoned := in.takeZone()
		if !ok || !zoned || in.rest != "" {
			return m, ErrSyntax
		}
		if micros > MicrosPerDay {
			return m, ErrRange
		}
		m = moment{clock: int64(micros), offset: offset, nanos: nanos}
	}
	m.day, err = DateOf(year, month, dayOfMonth)
	return m, err
}

func (in *scanner) takeDate() (year, month, day int, ok bool) {
	if year, month, day, ok = plainDate(in.rest); ok {
		in.rest = in.rest[len(isoDate):]
	} else {
		year, month, day, ok = in.takeLooseDate()
	}
	if strings.HasPrefix(in.rest, " (") && year > 0 && in.takeWord(" (BC)") {
		year = 1 - year
	}
	return year, month, day, ok
}

func (in *scanner) takeLooseDate() (year, month, day int, ok bool) {
	negative := in.take('-')
	y, ok := in.takeInt(1, 9)
	if !ok || in.rest == "" || strings.IndexByte(`-/\ `, in.rest[0]) < 0 {
		return 0, 0, 0, false
	}
	if negative {
		y = -y
	}
	separator := in.rest[0]
	in.take(separator)
	m, ok := in.takeInt(1, 2)
	if !ok || !in.take(separator) {
		return 0, 0, 0, false
	}
	d, ok := in.takeInt(1, 2)
	return int(y), int(m), int(d), ok
}

// takeClock reads hours:minutes[:seconds[.fraction]], with any number of hours.
func (in *scanner) takeClock() (micros uint64, nanos int64, ok bool) {
	var minutes, seconds, fraction int64
	hours, ok := in.takeInt(1, 10)
	if !ok || !in.take(':') || hours > math.MaxInt64/MicrosPerHour {
		return 0, 0, false
	}
	if minutes, ok = in.takeInt(1, 2); ok && in.take(':') {
		if seconds, ok = in.takeInt(1, 2); ok && in.take('.') {
			before := len(in.rest)
			fraction, _ = in.takeInt(0, 9)
			fraction *= Pow10(9 - (before - len(in.rest)))
			in.takeWhile(isDigit)
		}
	}
	micros = uint64(hours*MicrosPerHour) + uint64(minutes*MicrosPerMinute+seconds*MicrosPerSecond+fraction/nanosPerMicro)
	return micros, fraction % nanosPerMicro, ok && minutes < 60 && seconds < 60 && micros <= -math.MinInt64
}

// takeZone reads a zone, if there is one, as the microseconds that it is ahead of UTC.
func (in *scanner) takeZone() (offset int64, ok bool) {
	in.take(' ')
	if in.rest == "" || in.take('Z') || in.takeWord("UTC") {
		return 0, true
	}
	unit := int64(MicrosPerHour)
	if in.take('-') {
		unit = -unit
	} else if !in.take('+') {
		return 0, false
	}
	count, ok := in.takeInt(2, 2)
	offset = count * unit
	for field := 0; field < 2 && ok && in.rest != ""; field++ {
		in.take(':')
		count, ok = in.takeInt(2, 2)
		unit /= 60
		offset += count * unit
	}
	return offset, ok
}

// ParseInterval reads counts of units, such as "1 year -2.5 days", which end
// with a time such as "-04:05:06", with "ago", or with neither. A number alone
// counts seconds.
func ParseInterval(s string) (Span, error) {
	in := trimmed(s)
	in.take('@')
	var sum Span
	for first := true; first || in.rest != ""; first = false {
		in.takeWhile(isSpace)
		if !first && isWord(in.rest, "ago") {
			return checkedSpan(Span{}.Plus(-1, sum))
		}
		sign := int64(1)
		if in.take('-') {
			sign = -1
		}
		ahead := in
		if clock, _, ok := ahead.takeClock(); ok && ahead.rest == "" {
			return checkedSpan(sum.Plus(-sign, Span{Micros: int64(-clock)})) // the least value has no positive
		}
		term, err := in.takeCount(sign, first)
		if err == nil {
			sum, err = checkedSpan(sum.Plus(1, term))
		}
		if err != nil {
			return Span{}, err
		}
	}
	return sum, nil
}

func checkedSpan(s Span, ok bool) (Span, error) {
	if !ok {
		return Span{}, ErrRange
	}
	return s, nil
}

// takeCount reads a number and its unit.
func (in *scanner) takeCount(sign int64, first bool) (Span, error) {
	whole, fraction := in.takeWhile(isDigit), 0.0
	if point := in.rest; in.take('.') {
		fraction, _ = strconv.ParseFloat(point[:1+len(in.takeWhile(isDigit))], 64) // a bare point gives 0
	}
	in.takeWhile(isSpace)
	name := in.takeWhile(func(c byte) bool { return c|0x20-'a' < 26 })
	unit, ok := PartNamed(name)
	if first && name == "" && in.rest == "" {
		unit, ok = Second, true
	}
	if whole == "" || !ok || !unit.isUnit() {
		return Span{}, ErrSyntax
	}
	count, err := strconv.ParseInt(whole, 10, 64)
	if err != nil {
		return Span{}, ErrRange
	}
	return checkedSpan(fractionOf(unit, float64(sign)*fraction).Plus(sign*count, unit.Length()))
}

// fractionOf returns less than one of a unit, spilling into the smaller fields
// as far as DuckDB does for that unit.
func fractionOf(unit Part, fraction float64) Span {
	length := unit.Length()
	months, days := fraction*float64(length.Months), fraction*float64(length.Days)
	switch unit {
	case Millennium, Century, Decade, Year:
		return Span{Months: int32(math.Round(months))}
	case Quarter:
		whole, rest := math.Modf(months)
		return Span{Months: int32(whole), Days: int32(math.Round(rest * DaysPerMonth))}
	case Month:
		days = months * DaysPerMonth
		fallthrough
	case Week, Day:
		whole, rest := math.Modf(days)
		return Span{Days: int32(whole), Micros: int64(math.Round(rest * MicrosPerDay))}
	case Microsecond:
		return Span{}
	}
	return Span{Micros: int64(math.Round(fraction * float64(length.Micros)))}
}
