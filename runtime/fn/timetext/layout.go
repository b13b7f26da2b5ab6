// Package timetext writes and reads dates and times by a format: strftime's, such as
// %Y-%m-%d, or Spark's, such as yyyy-MM-dd. Both compile to one [Layout].
package timetext

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
)

// A Layout is a compiled format.
type Layout struct {
	source string
	items  []item
	strict bool // reading follows Spark's rules, and not strptime's

	stencil stencil // for reading
}

// An item is a field and the literal text that follows it.
type item struct {
	field         field
	digits, limit int // how many digits it is written with at least, and read with at most
	then          string
}

type field uint8

// The fields. Those up to weekdayName can be read as well as written.
const (
	nothing field = iota
	year
	shortYear
	month
	day
	dayOfYear
	hour
	hour12
	minute
	second
	fraction
	weekday
	isoWeekday
	halfDay
	zoneOffset
	monthAbbreviation
	monthName
	weekdayAbbreviation
	weekdayName
	quarter
	isoYear
	isoWeek
	weekFromSunday
	weekFromMonday
	zoneName
	fields
)

var (
	halfDays = [...]string{"AM", "PM"}
	weekdays = [...]string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
	months   = [...]string{
		"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December",
	}
)

const abbreviated = len("Jan")

func number(f field, digits int) item { return item{field: f, digits: digits, limit: digits} }

func (l *Layout) addText(text string) {
	if len(l.items) == 0 {
		l.items = []item{{}}
	}
	l.items[len(l.items)-1].then += text
}

// CompileStrftime compiles a format for writing, or fails.
func CompileStrftime(format string) *Layout {
	if format == "" {
		fn.Fail("the format of a date or time cannot be empty")
	}
	l := &Layout{source: format}
	l.addSpecifiers(format)
	return l
}

func (l *Layout) addSpecifiers(format string) {
	for {
		text, rest, more := strings.Cut(format, "%")
		if text != "" {
			l.addText(text)
		}
		if !more {
			return
		}
		name := fn.Left(rest, 1)
		if name == "-" {
			name = fn.Left(rest, 2)
		}
		l.addSpecifier(name)
		format = rest[len(name):]
	}
}

func (l *Layout) addSpecifier(name string) {
	switch name {
	case "%":
		l.addText("%")
	case "c":
		l.addSpecifiers("%x %X")
	case "x":
		l.addSpecifiers("%Y-%m-%d")
	case "X", "T":
		l.addSpecifiers("%H:%M:%S")
	default:
		letter, unpadded := strings.CutPrefix(name, "-")
		it := specifier(letter)
		if it.field == nothing || unpadded && !strings.Contains("dmyHIMSj", letter) {
			fn.Failf("the format %s has the unknown specifier %%%s", fn.Quote(l.source), name)
		}
		if unpadded {
			it.digits = 1
		}
		l.items = append(l.items, it)
	}
}

var specifiers = [...]struct {
	letter string
	field  field
	digits int
}{
	{"Y", year, 4}, {"y", shortYear, 2}, {"m", month, 2}, {"d", day, 2}, {"j", dayOfYear, 3},
	{"H", hour, 2}, {"I", hour12, 2}, {"M", minute, 2}, {"S", second, 2}, {"g", fraction, 3}, {"f", fraction, 6}, {"p", halfDay, 0},
	{"b", monthAbbreviation, 0}, {"h", monthAbbreviation, 0}, {"B", monthName, 0},
	{"a", weekdayAbbreviation, 0}, {"A", weekdayName, 0}, {"w", weekday, 1}, {"u", isoWeekday, 1},
	{"G", isoYear, 4}, {"V", isoWeek, 2}, {"U", weekFromSunday, 2}, {"W", weekFromMonday, 2}, {"z", zoneOffset, 0}, {"Z", zoneName, 0},
}

func specifier(letter string) item {
	for _, s := range specifiers {
		if s.letter == letter {
			return number(s.field, s.digits)
		}
	}
	return item{}
}

// CompileStrptime compiles a format for reading, or fails.
func CompileStrptime(format string) *Layout { return CompileStrftime(format).readable() }

// CompileLocalStrptime is [CompileStrptime] for a format that is not known until the type of the result is.
func CompileLocalStrptime(format string) *Layout {
	l := CompileStrptime(format)
	if l.HasOffset() {
		fn.Failf("the format %s has %%z, so it must be a constant", fn.Quote(format))
	}
	return l
}

// HasOffset reports whether the layout has an offset from UTC.
func (l *Layout) HasOffset() bool {
	return slices.ContainsFunc(l.items, func(it item) bool { return it.field == zoneOffset })
}

func (l *Layout) readable() *Layout {
	var has [fields]bool
	for _, it := range l.items {
		if has[it.field] = true; it.field > weekdayName {
			fn.Failf("the format %s has a week, quarter or zone name, which cannot be read", fn.Quote(l.source))
		}
	}
	if has[dayOfYear] && (has[day] || has[month] || has[monthName] || has[monthAbbreviation]) {
		fn.Failf("the format %s has both the day of the year and the month or its day", fn.Quote(l.source))
	}
	l.stencil = stencilOf(l)
	return l
}
