package timetext

import (
	"strconv"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// MonthName returns the English name of the month of d.
func MonthName(d value.Days) string { return months[fn.Month(d)-1] }

// DayName returns the English name of the day of the week of d.
func DayName(d value.Days) string { return weekdays[fn.DayOfWeek(d)] }

// FormatDate returns the start of d as the layout has it.
func FormatDate(b *fn.Buffer, d value.Days, l *Layout) string { return l.write(b, d, 0) }

// Format returns m as the layout has it.
func Format(b *fn.Buffer, m value.Micros, l *Layout) string {
	d, clock := m.Split()
	return l.write(b, d, uint64(clock))
}

func (l *Layout) write(b *fn.Buffer, d value.Days, clock uint64) string {
	text := b.Start(4 * len(l.source))
	y, mo, dd := d.Civil()
	for i := range l.items {
		switch it := &l.items[i]; it.field {
		case year:
			text = appendNumber(text, int64(y), it.digits)
		case month:
			text = appendNumber(text, int64(mo), it.digits)
		case day:
			text = appendNumber(text, int64(dd), it.digits)
		case hour:
			text = appendNumber(text, int64(clock/value.MicrosPerHour), it.digits)
		case minute:
			text = appendNumber(text, int64(clock/value.MicrosPerMinute%60), it.digits)
		case second:
			text = appendNumber(text, int64(clock/value.MicrosPerSecond%60), it.digits)
		default:
			text = it.appendRarer(text, d, int64(clock))
		}
		if then := l.items[i].then; len(then) == 1 {
			text = append(text, then[0])
		} else if then != "" {
			text = append(text, then...)
		}
	}
	return b.Finish(text)
}

func (it *item) appendRarer(text []byte, d value.Days, clock int64) []byte {
	switch it.field {
	case nothing, zoneName:
		return text
	case zoneOffset:
		return append(text, "+00"...)
	case halfDay:
		return append(text, halfDays[clock/(12*value.MicrosPerHour)]...)
	case monthName:
		return append(text, MonthName(d)...)
	case monthAbbreviation:
		return append(text, MonthName(d)[:abbreviated]...)
	case weekdayName:
		return append(text, DayName(d)...)
	case weekdayAbbreviation:
		return append(text, DayName(d)[:abbreviated]...)
	}
	return appendNumber(text, it.rarerNumber(d, clock), it.digits)
}

func (it *item) rarerNumber(d value.Days, clock int64) int64 {
	switch it.field {
	case shortYear:
		return max(fn.Year(d), -fn.Year(d)) % 100
	case quarter:
		return fn.Quarter(d)
	case dayOfYear:
		return fn.DayOfYear(d)
	case hour12:
		return (clock/value.MicrosPerHour+11)%12 + 1
	case fraction:
		return clock % value.MicrosPerSecond * 1000 / value.Pow10(maxFractionDigits-it.digits)
	case weekday:
		return fn.DayOfWeek(d)
	case isoWeekday:
		return fn.ISODayOfWeek(d)
	case isoYear:
		return fn.ISOYear(d)
	case isoWeek:
		return fn.Week(d)
	case weekFromSunday:
		return (fn.DayOfYear(d) + 6 - fn.DayOfWeek(d)) / 7
	}
	return (fn.DayOfYear(d) + 7 - fn.ISODayOfWeek(d)) / 7
}

// appendNumber appends n with at least so many digits, unless it is negative.
func appendNumber(text []byte, n int64, digits int) []byte {
	switch u := uint64(n); {
	case digits == 2 && u < 100:
		return append(text, '0'+byte(u/10), '0'+byte(u%10))
	case digits == 4 && u < 10_000:
		return append(text, '0'+byte(u/1000), '0'+byte(u/100%10), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	for ; digits > 1 && 0 <= n && n < value.Pow10(digits-1); digits-- {
		text = append(text, '0')
	}
	return strconv.AppendInt(text, n, 10)
}
