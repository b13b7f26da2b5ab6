// Package fn holds the bodies of SQL's functions, operators, casts and
// aggregates as plain Go. Generated code calls them for each row, and the
// compiler calls the same ones to fold constants.
//
// Its sub-packages hold those with imports that most jobs should not pay for.
//
// None of them sees a NULL, and one that can give a NULL says so with a second
// result. One that makes a text puts it in a [Buffer]. One that cannot give an
// answer panics with an [Error], so that loops carry no error results. Those that
// must inline panic with a small value that words its message later, because a
// call would use up the inliner's budget.
package fn

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/value"
)

// An Error is a panic that the query or its data caused. Any other is a bug.
type Error interface {
	error
	fromQuery()
}

type message string

func (message) fromQuery()      {}
func (m message) Error() string { return string(m) }

// Fail panics with an Error that has the given text.
func Fail(text string) { panic(message(text)) }

// Failf is like [Fail] with a format.
func Failf(format string, args ...any) { panic(errorf(format, args...)) }

// Raise fails with the user's own message.
func Raise(text string) bool { panic(message(strings.Clone(text))) }

// Quote returns a text as a message shows it, cut short if it is long.
func Quote(s string) string { return show(s) }

func errorf(format string, args ...any) Error { return message(fmt.Sprintf(format, args...)) }

// overflowf says that the result of an operation is outside its type.
func overflowf(t value.Type, operation string, args ...any) Error {
	return errorf("overflow: %s does not fit %s", fmt.Sprintf(operation, args...), t)
}

var (
	tinyInt   = value.Type{Kind: value.TinyInt}
	smallInt  = value.Type{Kind: value.SmallInt}
	integer   = value.Type{Kind: value.Integer}
	bigInt    = value.Type{Kind: value.BigInt}
	float     = value.Type{Kind: value.Float}
	date      = value.Type{Kind: value.Date}
	timestamp = value.Type{Kind: value.Timestamp}
	interval  = value.Type{Kind: value.Interval}
)

// show returns a value that is not a decimal as a message quotes it.
func show(v any) string {
	text := value.Format(v, value.Type{})
	switch v.(type) {
	case value.Days, value.Micros, value.Span:
		return "'" + text + "'"
	case string:
		const most = 100
		if head := Left(text, most); head != text {
			return fmt.Sprintf("%q...", head)
		}
		return fmt.Sprintf("%q", text)
	}
	return text
}

func showDecimal(v value.Int128, scale int) string {
	return string(value.AppendWideDecimal(nil, v, scale))
}
