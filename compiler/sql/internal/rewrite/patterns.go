package rewrite

import "github.com/rddc/rddc/compiler/sql/internal/lex"

// Patterns are those of LIKE ANY or LIKE ALL: x BETWEEN like AND m(patterns).
type Patterns struct{ All bool }

func likeSeveral(op Operator, all bool) action {
	return func(p *pass, t lex.Token) {
		ride("BETWEEN", op, "AND")(p, t)
		p.emit(call(t, Patterns{all}, list(p.in.Next().Enter(), expression)))
	}
}
