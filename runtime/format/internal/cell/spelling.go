package cell

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/value"
)

// A Spelling is one way to write the values of a type. The zero Spelling is CAST's.
type Spelling struct {
	decimalComma bool
	format       string   // for strptime, as a user would give it
	layouts      []string // for time.Parse; a value may match any
}

func (s Spelling) point() byte {
	if s.decimalComma {
		return ','
	}
	return '.'
}

// Point says what is known of a file's decimal separator.
type Point uint8

// What may be known.
const (
	DecimalPoint Point = iota
	DecimalComma
	PointOrComma // each column's values decide
)

// Conventions are what a file's options and form say of its spellings.
type Conventions struct {
	Point                       Point
	DateFormat, TimestampFormat string // accepted by CheckFormat, or empty
	JSON                        bool

	fixed bool // no spelling is guessed
}

// Nested returns the conventions inside a nested value.
func (c Conventions) Nested() Conventions {
	c.fixed = true
	return c
}

// Spellings returns the spellings that a column of type t may be in. The first
// is assumed until a value refutes it.
func (c Conventions) Spellings(t value.Type) []Spelling {
	switch {
	case t.IsNumeric() && c.Point == DecimalComma:
		return []Spelling{{decimalComma: true}}
	case t.IsNumeric() && c.Point == PointOrComma:
		return []Spelling{{}, {decimalComma: true}}
	case t.Kind == value.Date && c.DateFormat != "":
		return []Spelling{spellingOf(c.DateFormat, "")}
	case t.Kind == value.Date && !c.fixed:
		return usualDates()
	case t.IsTimestamp() && c.TimestampFormat != "":
		return []Spelling{spellingOf(c.TimestampFormat, "")}
	case c.fixed:
	case t.IsTimestamp() && c.DateFormat != "":
		return []Spelling{{}, spellingOf(c.DateFormat, usualClocks...)}
	case t.IsTimestamp():
		return usualTimestamps()
	}
	return []Spelling{{}}
}

var (
	usualClocks     = []string{" %H:%M:%S", " %H:%M", "T%H:%M:%S", " %I:%M:%S %p", " %I:%M %p", ""}
	usualDates      = sync.OnceValue(func() []Spelling { return usualSpellings("") })
	usualTimestamps = sync.OnceValue(func() []Spelling { return usualSpellings(usualClocks...) })
)

// usualSpellings has no format with a year of two digits, whose century and
// position would be guesses.
func usualSpellings(clocks ...string) []Spelling {
	spellings := []Spelling{{}}
	for _, date := range []string{
		"%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y.%m.%d",
		"%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y",
	} {
		spellings = append(spellings, spellingOf(date, clocks...))
	}
	return spellings
}

func spellingOf(date string, clocks ...string) Spelling {
	s := Spelling{format: date + clocks[0]}
	for _, clock := range clocks {
		layouts, _ := layoutsOf(date + clock)
		s.layouts = append(s.layouts, layouts...)
	}
	return s
}

// CheckFormat refuses a dateformat or timestampformat that cannot be used.
func CheckFormat(format string) error {
	_, err := layoutsOf(format)
	return err
}

// layoutsOf translates a strptime format. It takes several layouts to say that a
// month or zone may be short or long.
func layoutsOf(format string) ([]string, error) {
	if !strings.Contains(format, "%Y") && !strings.Contains(format, "%y") {
		return nil, errors.New("the format has no year; one example is '%d/%m/%Y'")
	}
	layouts := []string{""}
	for rest := format; rest != ""; {
		pieces, n := nextPiece(rest)
		if pieces == nil {
			return nil, fmt.Errorf("cannot use %q in a format, which takes %s, T, Z, spaces and punctuation",
				rest[:n], "%Y %y %m %d %b %B %a %A %H %I %M %S .%f %p %z")
		}
		var longer []string
		for _, layout := range layouts {
			for _, piece := range pieces {
				longer = append(longer, layout+piece)
			}
		}
		if layouts, rest = longer, rest[n:]; len(layouts) > 16 {
			return nil, errors.New("the format repeats a month or a zone")
		}
	}
	return layouts, nil
}

// nextPiece returns the layouts for the first n bytes of a format, or nil.
func nextPiece(format string) (layouts []string, n int) {
	switch c := format[0]; {
	case strings.HasPrefix(format, ".%f"), strings.HasPrefix(format, ".%g"):
		return []string{".999999"}, 3
	case strings.HasPrefix(format, "_%d"): // "_2" is a day padded with a space
		return []string{"_02"}, 3
	case strings.HasPrefix(format, "%-") && len(format) > 2:
		return directive(format[2]), 3
	case c == '%' && len(format) > 1:
		return directive(format[1]), 2
	case c == '%', c-'0' <= 9, c|0x20-'a' < 26 && c != 'T' && c != 'Z':
		return nil, 1 // a layout cannot escape what might be a directive of its own
	}
	return []string{format[:1]}, 1
}

func directive(letter byte) []string {
	switch letter {
	case 'b', 'B':
		return []string{"Jan", "January"}
	case 'z':
		return []string{"Z07:00", "Z0700", "Z07"}
	}
	if i := strings.IndexByte("YymdaAHIMSp", letter); i >= 0 {
		return []string{"2006", "06", "1", "2", "Mon", "Monday", "15", "3", "4", "5", "PM"}[i : i+1]
	}
	return nil
}
