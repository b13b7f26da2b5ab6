package cell

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/rddc/rddc/runtime/value"
)

// errLossy is for text that CAST would read, but not without losing some of it.
var errLossy = errors.New("the type would lose part of the value")

// A Parser reads one cell at a time, as one type in one spelling. It follows CAST,
// except where CAST would quietly misread a file. It is for one goroutine.
type Parser struct {
	Type value.Type
	// Exact is for a type that was inferred. Nobody asked for it, so it may not
	// change a value at all: drop a leading zero, a digit, a time or a zone.
	Exact bool
	Spelling
	Within Conventions // of the file, which a nested type needs

	nested  *nestedParser
	recent  int // the layout that matched last
	scratch []byte
}

// accepts reports whether p can read text.
func (p *Parser) accepts(text string) bool { return p.check(text) == nil }

func (p *Parser) check(text string) (err error) {
	switch p.Type.Layout() {
	case value.Ints:
		_, err = p.parseInt(text)
	case value.Floats:
		_, err = p.parseFloat(text)
	case value.Wides:
		_, err = p.parseWide(text)
	default:
		_, err = p.parseString(text)
	}
	return err
}

func (p *Parser) parseInt(text string) (int64, error) {
	text = strings.TrimSpace(text)
	switch kind := p.Type.Kind; {
	case kind == value.Date || p.Type.IsTimestamp():
		return p.parseTime(text)
	case kind == value.Boolean && p.Exact && !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false"):
		return 0, value.ErrSyntax
	case kind == value.Time && p.Exact && !isPlainClock(text):
		return 0, errLossy
	case kind == value.Boolean, kind == value.Time:
		return value.ParseLayoutInt(text, p.Type)
	}
	text, err := p.number(text)
	if err != nil {
		return 0, err
	}
	if (p.Type.IsInteger() || p.Type.IsUnsigned()) && (!isWhole(text) || p.Exact && !isInteger(text)) {
		return 0, value.ErrSyntax
	}
	return value.ParseLayoutInt(text, p.Type)
}

func (p *Parser) parseFloat(text string) (float64, error) {
	text, err := p.number(strings.TrimSpace(text))
	if err != nil {
		return 0, err
	}
	f, err := value.ParseFloat(text, p.Type)
	if err == nil && p.Exact && !holds(f, text) {
		return 0, errLossy
	}
	return f, err
}

func (p *Parser) parseWide(text string) (value.Int128, error) {
	if p.Type.IsUnsigned() && !isWhole(strings.TrimSpace(text)) {
		return value.Int128{}, value.ErrSyntax
	}
	if p.Type.Kind != value.Decimal {
		return value.ParseLayoutWide(strings.TrimSpace(text), p.Type)
	}
	text, err := p.number(strings.TrimSpace(text))
	if err != nil {
		return value.Int128{}, err
	}
	return value.ParseWideDecimal(text, p.Type)
}

// number returns text with a decimal point, valid until the next call.
func (p *Parser) number(text string) (string, error) {
	if p.Exact && isIdentifier(text) {
		return "", errLossy
	}
	if !p.decimalComma {
		return text, nil
	}
	if strings.Contains(text, ".") {
		return "", value.ErrSyntax
	}
	comma := strings.IndexByte(text, ',')
	if comma < 0 {
		return text, nil
	}
	p.scratch = append(p.scratch[:0], text...)
	p.scratch[comma] = '.'
	return view(p.scratch), nil
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (p *Parser) parseTime(text string) (int64, error) {
	if p.layouts != nil {
		return p.parseLayouts(text)
	}
	// CAST takes 01/02/24 for a day in the year 1.
	if n := leadingDigits(text); n == 1 || n == 2 || p.Exact && (n != 4 || strings.HasPrefix(text[n:], " ")) {
		return 0, value.ErrSyntax
	}
	n, err := value.ParseLayoutInt(text, p.Type)
	if err == nil && p.Exact && losesClock(text, p.Type.Kind) {
		return 0, errLossy
	}
	return n, err
}

func (p *Parser) parseLayouts(text string) (int64, error) {
	for range p.layouts {
		t, err := time.Parse(p.layouts[p.recent], text)
		switch {
		case err != nil:
			p.recent = (p.recent + 1) % len(p.layouts)
		case p.Type.Kind == value.Date:
			days, err := value.DaysOf(t)
			return int64(days), err
		default:
			micros, err := value.MicrosOf(t)
			if err != nil {
				return 0, err
			}
			return micros.In(p.Type)
		}
	}
	return 0, value.ErrSyntax
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func isInteger(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return leadingDigits(text) == len(text)
}

// isIdentifier reports whether text, though CAST may read it as a number, is
// written like a postcode, a telephone number or a code: 007, +44, 0x1F, 1_2.
func isIdentifier(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return strings.HasPrefix(text, "+") || strings.Contains(text, "_") ||
		len(digits) > 1 && digits[0] == '0' && !strings.Contains(".,eE", digits[1:2])
}

// isWhole reports whether a number has no fraction, as with 12.0 and 1.5e3.
func isWhole(text string) bool {
	if strings.ContainsAny(text, "xX") { // hexadecimal, where e is a digit
		return true
	}
	exponent := 0
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		var err error
		if exponent, err = strconv.Atoi(text[e+1:]); err != nil {
			return false
		}
		text = text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		return len(fraction) <= exponent
	}
	significant := strings.TrimRight(whole, "0")
	return strings.TrimLeft(significant, "+-") == "" || len(significant)-len(whole) <= exponent
}

// holds reports whether f is as good as the text it was read from: not rounded,
// if that was an integer, and not out of range.
func holds(f float64, text string) bool {
	if isInteger(text) {
		n, err := strconv.ParseInt(text, 10, 64)
		return err == nil && max(n, -n) <= 1<<53 && n >= -1<<53
	}
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		return f-f == 0 && (f != 0 || strings.Trim(text[:e], "-0.") == "")
	}
	return true
}

// isPlainClock is true of 12:30:00 and 12:30:00.25, but not of 12:30, which may be minutes.
func isPlainClock(text string) bool {
	return 8 <= len(text) && len(text) <= 15 && text[2] == ':' && text[5] == ':' && strings.Trim(text, "0123456789:.") == ""
}

// losesClock reports whether a date or timestamp that CAST has read says more
// than the kind can hold: a time of day, nanoseconds or a zone other than UTC.
func losesClock(text string, kind value.Kind) bool {
	end := strings.IndexAny(text, " T")
	if end < 0 {
		return false
	}
	if kind == value.Date {
		return true
	}
	clock := text[end+1:]
	zone := strings.TrimLeft(clock, "0123456789:.")
	_, fraction, _ := strings.Cut(clock[:len(clock)-len(zone)], ".")
	utc := slices.Contains([]string{"", "Z", "UTC", "+00", "+0000", "+00:00"}, strings.TrimSpace(zone))
	return !utc && kind != value.TimestampTZ || len(strings.TrimRight(fraction, "0")) > 6
}
