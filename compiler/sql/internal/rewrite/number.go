package rewrite

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/runtime/value"
)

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
