package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/regex"
	"github.com/rddc/rddc/runtime/value"
)

// StoredAs returns the column that is stored just as e would be, if any is.
func StoredAs(e Expr) *Column {
	switch e := e.(type) {
	case *Column:
		if !e.T.HasTwins() {
			return e
		}
	case *Cast:
		if from := e.X.Type(); e.Total() && (e.T.IsInteger() && from.IsInteger() || e.T.Kind == value.Double && from.IsFloat()) {
			return StoredAs(e.X)
		}
	}
	return nil
}

// RangeColumn returns a column if the predicate asks only whether it lies in some ranges
// that are the same for all rows. Such a predicate is NULL just when the column is.
func RangeColumn(predicate Expr) *Column {
	switch e := predicate.(type) {
	case *Column:
		if e.T == Boolean {
			return e
		}
	case *Compare:
		if e.Op != Same && isFixed(e.Right) {
			return StoredAs(e.Left)
		}
	case *In:
		return StoredAs(e.X)
	case *Call:
		if e.Func.Name == "starts_with" && isFixed(e.Args[1]) {
			return StoredAs(e.Args[0])
		}
	case *Not, *And, *Or:
		terms := Operands(e)
		if c := RangeColumn(terms[0]); !slices.ContainsFunc(terms[1:], func(term Expr) bool { return RangeColumn(term) != c }) {
			return c
		}
	}
	return nil
}

// isFixed reports whether e has one value for all rows, which is not NULL.
func isFixed(e Expr) bool { return Uses(e).Empty() && !MayBeNull(e, ColumnSet{}) }

// FixedLike returns the pattern and the escape if e is column LIKE a fixed pattern.
func FixedLike(e Expr, column *Column) (pattern Expr, escape string) {
	if call, ok := e.(*Call); ok && call.Func.Name == "like" && call.Args[0] == column && isFixed(call.Args[1]) {
		return call.Args[1], call.Static[0].(string)
	}
	return nil, ""
}

// LeadingChars returns n if e uses no more than the first n characters of a column of
// strings, and otherwise a number that is over a million.
func LeadingChars(e Expr, column *Column) (n int) {
	const all = 1 << 20
	if e == column {
		return all
	}
	if call, ok := e.(*Call); ok && len(call.Args) > 1 && call.Args[0] == column {
		count := func(arg int, least int64) int {
			if c, ok := call.Args[arg].(*Const); ok {
				if n, ok := c.Int64(); ok && least <= n && n < all {
					return int(n - least)
				}
			}
			return all
		}
		switch {
		case call.Func.Name == "left":
			return count(1, 0)
		case call.Func.Name == "substring" && len(call.Args) == 3:
			return count(1, 1) + count(2, 0)
		}
	}
	for _, operand := range Operands(e) {
		n = max(n, LeadingChars(operand, column))
	}
	return n
}

// RequiredTexts returns, for contains, LIKE or a regular expression with a constant
// pattern, the subject x and texts that x must contain for e to be true, longest first.
// For any other expression, or if there is no such text, it returns nil.
func RequiredTexts(e Expr) (x Expr, texts []string) {
	call, ok := e.(*Call)
	if !ok || len(call.Args) != 2 {
		return nil, nil
	}
	pattern, ok := constantText(call.Args[1])
	if !ok {
		return nil, nil
	}
	_ = attempt(func() { // a pattern that does not compile requires nothing
		switch call.Func.Name {
		case "contains":
			texts = []string{pattern}
		case "like":
			texts = fn.CompileLike(pattern, call.Static[0].(string)).Required()
		case "regexp_matches", "regexp_full_match":
			texts = []string{regex.Compile(pattern, call.Static[0].(string)).Required()}
		}
	})
	if len(texts) == 0 || texts[0] == "" {
		return nil, nil
	}
	return call.Args[0], texts
}
