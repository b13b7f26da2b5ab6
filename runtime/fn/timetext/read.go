package timetext

import (
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// Parse returns the time that s gives in the layout, or fails.
func Parse(s string, l *Layout) value.Micros {
	m, ok := TryParse(s, l)
	if !ok {
		fn.Failf("%s is not a time of the format %s", fn.Quote(s), fn.Quote(l.source))
	}
	return m
}

// TryParse is like [Parse], but gives NULL where that fails.
func TryParse(s string, l *Layout) (value.Micros, bool) {
	if len(s) == len(l.stencil.text) && l.stencil.text != "" {
		if m, ok := l.stencil.read(s); ok {
			return m, true
		}
	}
	r := reading{rest: s, strict: l.strict, year: 1970, month: 1, day: 1, half: -1}
	if !r.strict {
		r.year = 1900
		r.skipSpace()
	}
	for i := range l.items {
		if it := &l.items[i]; !r.takeField(it) || !r.takeText(it.then) {
			return 0, false
		}
	}
	if !r.strict {
		r.skipSpace()
	}
	return r.finish()
}

// A reading is what is known so far of a time, and the text that is left.
type reading struct {
	rest   string
	strict bool

	year, month, day, laterDays  int
	hour, minute, second, micros int
	half                         int // of the day, or -1
	ahead                        int // of UTC, in minutes
}

func (r *reading) finish() (value.Micros, bool) {
	d, err := value.DateOf(r.year, r.month, r.day)
	if d += value.Days(r.laterDays); err != nil || r.rest != "" || r.strict && r.laterDays > 0 && d.Year() != r.year {
		return 0, false
	}
	if r.half >= 0 {
		if r.hour > 12 {
			return 0, false
		}
		r.hour = r.hour%12 + 12*r.half
	}
	clock := int64((r.hour*60+r.minute-r.ahead)*60+r.second)*value.MicrosPerSecond + int64(r.micros)
	return fn.DateToTimestamp(d) + value.Micros(clock), true // a year of four digits always fits
}

func (r *reading) takeField(it *item) (ok bool) {
	var index int
	switch it.field {
	case nothing:
		return true
	case zoneOffset:
		return r.takeOffset()
	case halfDay:
		r.half, ok = r.takeName(halfDays[:], false)
	case monthName, monthAbbreviation:
		index, ok = r.takeName(months[:], it.field == monthAbbreviation)
		r.month = index + 1
	case weekdayName, weekdayAbbreviation:
		_, ok = r.takeName(weekdays[:], it.field == weekdayAbbreviation)
	default:
		n, digits := 0, 0
		for most := min(it.limit, len(r.rest)); digits < most && r.rest[digits]-'0' <= 9; digits++ {
			n = 10*n + int(r.rest[digits]-'0')
		}
		r.rest = r.rest[digits:]
		return digits > 0 && (!r.strict || digits >= it.digits || it.field == fraction) && r.set(it.field, n, digits)
	}
	return ok
}

// set records a number, and reports whether the field can have it.
func (r *reading) set(f field, n, digits int) bool {
	switch f {
	case year:
		r.year = n
	case shortYear:
		if r.year = 2000 + n; n >= 69 && !r.strict {
			r.year -= 100
		}
	case month:
		r.month = n
	case day:
		r.day = n
	case dayOfYear:
		r.laterDays = n - 1
		return 1 <= n && n <= 366
	case hour:
		r.hour = n
		return n < 24
	case hour12:
		if r.hour = n; r.strict {
			r.half = max(r.half, 0)
		}
		return 1 <= n && n <= 12
	case minute:
		r.minute = n
		return n < 60
	case second:
		r.second = n
		return n < 60
	case fraction:
		r.micros = int(int64(n) * value.Pow10(maxFractionDigits-digits) / 1000)
	case weekday:
		return n < 7
	case isoWeekday:
		return 1 <= n && n <= 7
	}
	return true
}

// takeOffset reads Spark's Z, or a sign and hours and perhaps minutes, with or without a colon.
func (r *reading) takeOffset() bool {
	if r.strict && r.takeText("Z") {
		return true
	}
	west := r.takeText("-")
	if !west && !r.takeText("+") {
		return false
	}
	hours, ok := r.takePair()
	colon := r.takeText(":")
	minutes, hasMinutes := r.takePair()
	if r.ahead = 60*hours + minutes; west {
		r.ahead = -r.ahead
	}
	return ok && (hasMinutes || !colon)
}

func (r *reading) takePair() (n int, ok bool) {
	if len(r.rest) < 2 || r.rest[0]-'0' > 9 || r.rest[1]-'0' > 9 {
		return 0, false
	}
	n, r.rest = int(r.rest[0]-'0')*10+int(r.rest[1]-'0'), r.rest[2:]
	return n, true
}

func (r *reading) takeName(names []string, short bool) (index int, ok bool) {
	for i, name := range names {
		if short {
			name = name[:abbreviated]
		}
		if len(r.rest) >= len(name) && r.rest[0]|0x20 == name[0]|0x20 && strings.EqualFold(r.rest[:len(name)], name) {
			r.rest = r.rest[len(name):]
			return i, true
		}
	}
	return 0, false
}

// takeText passes over a literal. For strptime, any white space matches any other.
func (r *reading) takeText(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case r.strict || !isSpace(c):
			if r.rest == "" || r.rest[0] != c {
				return false
			}
			r.rest = r.rest[1:]
		case !r.skipSpace() && (i == 0 || !isSpace(text[i-1])):
			return false
		}
	}
	return true
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func (r *reading) skipSpace() (skipped bool) {
	for r.rest != "" && isSpace(r.rest[0]) {
		r.rest, skipped = r.rest[1:], true
	}
	return skipped
}
