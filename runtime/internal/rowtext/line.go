// Package rowtext turns rows into text: the lines of a table, of CSV or of JSON Lines.
package rowtext

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A Line takes the values of a row, one call for each column, and adds their text to
// that of the rows before.
type Line struct {
	Text    []byte
	Rows    int    // how many have been ended
	Numeric []bool // the columns that have held a number

	format   Format
	prefixes []string
	column   int
	scratch  []byte
}

// Fresh returns an empty Line of the same columns and format.
func (l *Line) Fresh() *Line {
	return &Line{format: l.format, prefixes: l.prefixes, Numeric: make([]bool, len(l.prefixes))}
}

// next starts the next column, and returns the text so far.
func (l *Line) next() []byte {
	l.column++
	return append(l.Text, l.prefixes[l.column-1]...)
}

func (l *Line) nextNumber() []byte {
	l.Numeric[l.column] = true
	return l.next()
}

// quote adds a quotation mark if values that are not numbers need them.
func (l *Line) quote(text []byte) []byte {
	if l.format == JSONL {
		return append(text, '"')
	}
	return text
}

// End ends a row.
func (l *Line) End() {
	if l.format == JSONL {
		l.Text = append(l.Text, '}')
	}
	l.Text, l.column, l.Rows = append(l.Text, '\n'), 0, l.Rows+1
}

// Null adds a NULL.
func (l *Line) Null() {
	l.Text = append(l.next(), [...]string{Table: "NULL", CSV: "", JSONL: "null"}[l.format]...)
}

// Boolean adds a BOOLEAN.
func (l *Line) Boolean(b bool) { l.Text = strconv.AppendBool(l.next(), b) }

// Int adds an integer.
func (l *Line) Int(n int64) {
	l.Text = value.AppendInt(l.nextNumber(), n, value.Type{Kind: value.BigInt})
}

// Float adds a FLOAT or a DOUBLE, by its number of bits.
func (l *Line) Float(f float64, bits int) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		l.Text = l.quote(value.AppendFloat(l.quote(l.nextNumber()), f, bits))
		return
	}
	l.Text = value.AppendFloat(l.nextNumber(), f, bits)
}

// Decimal adds a narrow DECIMAL.
func (l *Line) Decimal(n int64, scale int) { l.Text = value.AppendDecimal(l.nextNumber(), n, scale) }

// WideDecimal adds a wide DECIMAL.
func (l *Line) WideDecimal(n value.Int128, scale int) {
	l.Text = value.AppendWideDecimal(l.nextNumber(), n, scale)
}

// Date adds a DATE.
func (l *Line) Date(d value.Days) { l.Text = l.quote(value.AppendDate(l.quote(l.next()), d)) }

// Timestamp adds a TIMESTAMP.
func (l *Line) Timestamp(m value.Micros) {
	l.Text = l.quote(value.AppendTimestamp(l.quote(l.next()), m))
}

// Interval adds an INTERVAL.
func (l *Line) Interval(s value.Span) { l.Text = l.quote(value.AppendInterval(l.quote(l.next()), s)) }

// Varchar adds a VARCHAR.
func (l *Line) Varchar(s string) {
	switch l.format {
	case CSV:
		l.Text = appendCSV(l.next(), s)
	case JSONL:
		l.Text = value.AppendJSONString(l.next(), s)
	default:
		l.Text = appendVisible(l.next(), s)
	}
}

// OfInt adds a value of any type of the Ints layout.
func (l *Line) OfInt(n int64, t value.Type) {
	if t.IsNumeric() || t.IsUnsigned() || t.Kind == value.Boolean {
		l.Numeric[l.column] = t.Kind != value.Boolean
		l.Text = value.AppendInt(l.next(), n, t)
		return
	}
	l.Text = l.quote(value.AppendInt(l.quote(l.next()), n, t))
}

// OfWide adds a value of any type of the Wides layout.
func (l *Line) OfWide(v value.Int128, t value.Type) {
	if t.IsNumeric() || t.IsUnsigned() {
		l.Text = value.AppendWide(l.nextNumber(), v, t)
		return
	}
	l.Text = l.quote(value.AppendWide(l.quote(l.next()), v, t))
}

// OfString adds a value of any type of the Strings layout.
func (l *Line) OfString(s string, t value.Type) {
	if l.format != JSONL {
		l.scratch = value.AppendString(l.scratch[:0], s, t)
		l.Varchar(mem.Text(l.scratch))
		return
	}
	start := len(l.Text)
	l.Text = value.AppendStringJSON(l.next(), s, t)
	for i, c := range l.Text[start:] {
		if c == '\n' || c == '\r' { // the space in a JSON value
			l.Text[start+i] = ' '
		}
	}
}

// lastWord returns the last eight bytes of s, or all of a shorter one among letters.
func lastWord(s string) uint64 {
	if len(s) >= 8 {
		return firstWord(s[len(s)-8:])
	}
	w := uint64(ones * 'a')
	for i := range len(s) {
		w = w<<8 | uint64(s[i])
	}
	return w
}

func firstWord(s string) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s), 8))
}

const ones = 0x0101010101010101

// below marks the bytes that are less than c, which is ASCII, and perhaps others if there are any.
func below(w uint64, c byte) uint64 { return (w - ones*uint64(c)) &^ w }

func csvMarks(w uint64) uint64 {
	return below(w^ones*',', 1) | below(w^ones*'"', 1) | below(w^ones*'\n', 1) | below(w^ones*'\r', 1)
}

// appendCSV quotes the empty string too, to tell it from NULL.
func appendCSV(text []byte, s string) []byte {
	marks := csvMarks(lastWord(s))
	for rest := s; len(rest) > 8; rest = rest[8:] {
		marks |= csvMarks(firstWord(rest))
	}
	if s != "" && marks&(ones*0x80) == 0 {
		return append(text, s...)
	}
	text = append(text, '"')
	for quote := strings.IndexByte(s, '"'); quote >= 0; quote = strings.IndexByte(s, '"') {
		text, s = append(append(text, s[:quote+1]...), '"'), s[quote+1:]
	}
	return append(append(text, s...), '"')
}

// appendVisible escapes what would break a table's lines or steer a terminal.
func appendVisible(text []byte, s string) []byte {
	unusual := func(w uint64) uint64 { return below(w, ' ') | w | (w + ones) }
	marks := unusual(lastWord(s))
	for rest := s; len(rest) > 8; rest = rest[8:] {
		marks |= unusual(firstWord(rest))
	}
	if marks&(ones*0x80) == 0 {
		return append(text, s...)
	}
	for _, r := range s {
		if unicode.IsControl(r) {
			text = append(text, strings.Trim(strconv.QuoteRune(r), "'")...)
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}
