package rewrite

import (
	"maps"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
)

// A form rewrites a call that has keywords among its arguments. It gives false,
// having consumed nothing, if the call is an ordinary one after all.
type form func(name lex.Token, args *lex.Cursor) (piece, bool)

var forms map[string]form

func init() {
	forms = map[string]form{
		"cast":      castForm,
		"extract":   extractForm,
		"position":  positionForm,
		"substring": substringForm,
		"substr":    substringForm,
		"trim":      trimForm,

		"try_cast":      castForm,
		"overlay":       overlayForm,
		"timestampadd":  unitForm,
		"timestampdiff": unitForm,
		"columns":       refuseForm("COLUMNS", "list the columns"),
		"grouping":      groupingForm,
		"grouping_id":   groupingForm,
		"rollup":        refuseForm("ROLLUP outside GROUP BY", ""),
		"cube":          refuseForm("CUBE outside GROUP BY", ""),
	}
	maps.Copy(forms, nestedForms())
}

func refuseForm(feature, hint string) form {
	return func(name lex.Token, _ *lex.Cursor) (piece, bool) { panic(name.Unsupported(feature).WithHint(hint)) }
}

// plainCall returns the call of a function with the given arguments.
func plainCall(name lex.Token, function string, args ...*lex.Cursor) (piece, bool) {
	return call(name, Call{Name: function}, each(args, expression)), true
}

// CAST(x AS type), or TRY_CAST
func castForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	x := expression(args.UpTo("as", ","))
	args.Expect("as")
	if name.Is("try_cast") {
		return call(name, TryCast{typename.Parse(args)}, x), true
	}
	return call(name, Cast{typename.Parse(args)}, x), true
}

// EXTRACT(part FROM x) is date_part('part', x).
func extractForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	if part := args.Peek(0); !part.IsName() && part.Kind != lex.String {
		panic(args.Expected("a part of a date, such as YEAR"))
	}
	part := args.Next()
	args.Expect("from")
	return plainCall(name, "date_part", literal(part, lex.String, strings.ToLower(part.Text)), args.UpTo(","))
}

// OVERLAY(text PLACING other FROM start [FOR length]) is overlay(text, other, start[, length]).
func overlayForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	if !holds(*args, "placing") || holds(*args, ",") {
		return piece{}, false
	}
	text := args.UpTo("placing")
	args.Expect("placing")
	other := args.UpTo("from")
	args.Expect("from")
	start := args.UpTo("for")
	if args.Accept("for") {
		return plainCall(name, "overlay", text, other, start, args)
	}
	return plainCall(name, "overlay", text, other, start)
}

// TIMESTAMPADD(unit, ...) is timestampadd('unit', ...).
func unitForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	unit, ok := unitOf(args.Peek(0))
	if !ok || !args.Peek(1).Is(",") {
		panic(args.Expected("a unit, such as HOUR"))
	}
	at := args.Next()
	args.Next()
	return plainCall(name, name.Key(), append([]*lex.Cursor{literal(at, lex.String, unit)}, args.List()...)...)
}

// POSITION(part IN text) is strpos(text, part).
func positionForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	part := args.UpTo("in", ",")
	args.Expect("in")
	return plainCall(name, "strpos", args.UpTo(","), part)
}

// SUBSTRING(text [FROM start] [FOR length]) is substring(text, start[, length]).
func substringForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	if !holds(*args, "from", "for") || holds(*args, ",") {
		return piece{}, false
	}
	text, start := args.UpTo("from", "for"), literal(name, lex.Number, "1")
	if args.Accept("from") {
		start = args.UpTo("for")
	}
	if args.Accept("for") {
		return plainCall(name, "substring", text, start, args)
	}
	return plainCall(name, "substring", text, start)
}

// TRIM([BOTH|LEADING|TRAILING] [characters] FROM text) is trim, ltrim or rtrim(text[, characters]).
func trimForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	function := "trim"
	switch {
	case args.Accept("leading"):
		function = "ltrim"
	case args.Accept("trailing"):
		function = "rtrim"
	case !args.Accept("both") && !holds(*args, "from"):
		return piece{}, false
	}
	characters := args.UpTo("from")
	switch {
	case !args.Accept("from"):
		return plainCall(name, function, characters)
	case characters.Done():
		return plainCall(name, function, args)
	}
	return plainCall(name, function, args, characters)
}
