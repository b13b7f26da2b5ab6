package value

import "strings"

// A Part is a field of a date or time, or the unit of the same name.
type Part uint8

// The parts. Those up to Microsecond are units, which an interval can count.
const (
	Millennium Part = iota
	Century
	Decade
	Year
	Quarter
	Month
	Week
	Day
	Hour
	Minute
	Second
	Millisecond
	Microsecond
	DayOfWeek
	ISODayOfWeek
	DayOfYear
	ISOYear
	Epoch
)

// parts gives each part's spellings, its own name first, and each unit's length.
var parts = [...]struct {
	names  []string
	length Span
}{
	Millennium:   {[]string{"millennium", "millennia", "millenniums", "millenium", "mil", "mils"}, Span{Months: 12000}},
	Century:      {[]string{"century", "centuries", "cent", "c"}, Span{Months: 1200}},
	Decade:       {[]string{"decade", "decades", "dec", "decs"}, Span{Months: 120}},
	Year:         {[]string{"year", "years", "yr", "yrs", "y"}, Span{Months: 12}},
	Quarter:      {[]string{"quarter", "quarters"}, Span{Months: 3}},
	Month:        {[]string{"month", "months", "mon", "mons"}, Span{Months: 1}},
	Week:         {[]string{"week", "weeks", "weekofyear", "w"}, Span{Days: 7}},
	Day:          {[]string{"day", "days", "dayofmonth", "d"}, Span{Days: 1}},
	Hour:         {[]string{"hour", "hours", "hr", "hrs", "h"}, Span{Micros: MicrosPerHour}},
	Minute:       {[]string{"minute", "minutes", "min", "mins", "m"}, Span{Micros: MicrosPerMinute}},
	Second:       {[]string{"second", "seconds", "sec", "secs", "s"}, Span{Micros: MicrosPerSecond}},
	Millisecond:  {[]string{"millisecond", "milliseconds", "msec", "msecs", "msecond", "mseconds", "ms"}, Span{Micros: 1000}},
	Microsecond:  {[]string{"microsecond", "microseconds", "usec", "usecs", "usecond", "useconds", "us"}, Span{Micros: 1}},
	DayOfWeek:    {names: []string{"dayofweek", "weekday", "dow"}},
	ISODayOfWeek: {names: []string{"isodow"}},
	DayOfYear:    {names: []string{"dayofyear", "doy"}},
	ISOYear:      {names: []string{"isoyear"}},
	Epoch:        {names: []string{"epoch"}},
}

// PartNamed returns the part that has the name, in any case, as a spelling.
func PartNamed(name string) (Part, bool) {
	for p := range parts {
		for _, spelling := range parts[p].names {
			if len(spelling) == len(name) && strings.EqualFold(spelling, name) {
				return Part(p), true
			}
		}
	}
	return 0, false
}

// String returns the name of p, which is also that of the function that extracts it.
func (p Part) String() string { return parts[p].names[0] }

// isUnit reports whether p has a length.
func (p Part) isUnit() bool { return p <= Microsecond }

// Length returns one of the unit p. Exactly one of its fields is not zero.
func (p Part) Length() Span { return parts[p].length }
