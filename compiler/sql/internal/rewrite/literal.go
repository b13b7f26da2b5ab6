package rewrite

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
	"github.com/rddc/rddc/runtime/value"
)

var intervalType = value.Type{Kind: value.Interval}

var units = setOf("microseconds milliseconds seconds minutes hours days weeks months quarters years decades centuries millennia")

// unitOf returns the plural of the interval unit that t names.
func unitOf(t lex.Token) (string, bool) {
	unit := strings.TrimSuffix(t.Key(), "s") + "s"
	switch t.Key() {
	case "century":
		unit = "centuries"
	case "millennium", "millennia":
		unit = "millennia"
	}
	return unit, t.Kind == lex.Word && units[unit]
}

// typedLiteral rewrites DATE '…' and its like, or INTERVAL x unit, if one comes next.
func typedLiteral(c *lex.Cursor) (piece, bool) {
	first := c.Peek(0)
	if first.Is("interval") {
		if p, ok := interval(c); ok {
			return p, true
		}
	}
	if first.Kind != lex.Word || !typename.Starts(first) ||
		c.Peek(1).Kind != lex.String && !c.At("timestamp with time zone", "timestamp without time zone", "double precision") {
		return piece{}, false
	}
	to := typename.Parse(c)
	return call(first, Cast{to}, term(c.Take(lex.String, "a string"), nil)), true
}

// interval rewrites INTERVAL x unit. Without a unit, "interval" is a type or a name.
func interval(c *lex.Cursor) (piece, bool) {
	length := 1
	if (c.Peek(1).Is("-") || c.Peek(1).Is("+")) && c.Peek(2).Kind == lex.Number {
		length = 2
	}
	unit, ok := unitOf(c.Peek(1 + length))
	if x := c.Peek(length); !ok || x.Kind == lex.Symbol || x.Kind == lex.Word && reserved[x.Key()] {
		return piece{}, false
	}
	first := c.Next()
	amount := expression(c.Until(func(*lex.Cursor) bool { length--; return length < 0 }))
	if c.Next(); c.At("to") {
		panic(first.Unsupported("an interval with a range of units").WithHint("name each unit, as in INTERVAL '1 year 2 months'"))
	}
	return call(first, Interval{unit}, amount), true
}

// The types that Spark's suffixes give to a number, as in 10L.
var suffixes = map[string]value.Kind{"y": value.TinyInt, "s": value.SmallInt, "l": value.BigInt, "f": value.Float, "d": value.Double}

// hasSuffix reports whether next is a word that touches the number before it.
func hasSuffix(number, next lex.Token) bool {
	return number.Kind == lex.Number && next.Kind == lex.Word && next.Start == number.End
}

// number rewrites a number, and the suffix that may come next in c.
func number(t lex.Token, c *lex.Cursor) piece {
	if !hasSuffix(t, c.Peek(0)) {
		return term(t, nil)
	}
	suffix := c.Next()
	if suffix.Is("bd") {
		return term(t, nil)
	}
	kind, ok := suffixes[suffix.Key()]
	if !ok {
		panic(t.Errorf("%.40s is not a number", t.Text+suffix.Text).WithHint("write decimal digits, and use CAST to choose a type"))
	}
	return call(t, Cast{To: value.Type{Kind: kind}}, term(t, nil))
}
