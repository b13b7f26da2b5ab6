package rewrite

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
)

// A pass rewrites the tokens of one expression, from left to right.
type pass struct {
	in    *lex.Cursor
	out   []piece
	cases []int // the index in out of each CASE that has not met its END

	wrapped int // see wrapLast
}

// expression rewrites all of c.
func expression(c *lex.Cursor) piece { return piece{parts: pieces(c)} }

// pieces rewrites all of c, and gives one piece for each operand and operator.
func pieces(c *lex.Cursor) []piece {
	if c.Done() {
		panic(c.Expected("an expression"))
	}
	p := pass{in: c}
	for !c.Done() {
		if !p.applyRule() {
			p.emit(p.primary())
		}
	}
	if len(p.cases) > 0 {
		panic(p.out[p.cases[0]].source.Errorf("this CASE has no END"))
	}
	return p.out
}

func (p *pass) emit(pieces ...piece) { p.out = append(p.out, pieces...) }

func (p *pass) afterOperand() bool { return len(p.out) > 0 && p.out[len(p.out)-1].operand }

// applyRule applies the first rule that fits the next tokens, if one does.
func (p *pass) applyRule() bool {
	t := p.in.Peek(0)
	for _, r := range rulesByWord[t.Key()] {
		ahead := *p.in
		if ahead.Accept(r.phrase) && r.where(p, &ahead) {
			*p.in = ahead
			r.apply(p, t)
			return true
		}
	}
	return false
}

// primary rewrites what no rule is about: a literal, name, call or parenthesis.
func (p *pass) primary() piece {
	if literal, ok := typedLiteral(p.in); ok {
		return literal
	}
	t := p.in.Next()
	switch {
	case t.Kind == lex.Symbol, t.Kind == lex.Brackets, t.Kind == lex.Word && reserved[t.Key()]:
		panic(t.Unexpected())
	case t.Kind == lex.Group:
		return group(t)
	case t.Kind == lex.Number:
		return number(t, p.in)
	case !t.IsName():
		return term(t, nil)
	case p.in.Peek(0).Kind == lex.String:
		panic(p.in.Peek(0).Unexpected())
	case p.in.At("("):
		return function(t, p.in)
	case p.in.At("."):
		return qualified(t, p.in)
	}
	return term(t, nil)
}

// group rewrites a subquery, or a list of expressions in parentheses.
func group(t lex.Token) piece {
	if isQuery(t) {
		return subquery(t)
	}
	return parenthesised(t, list(t.Enter(), expression))
}

// qualified rewrites table.column, table.* or sqlc.arg(name).
func qualified(table lex.Token, c *lex.Cursor) piece {
	dot := keyword(c.Next(), ".")
	if c.At("*") {
		return operand(term(table, nil), dot, keyword(c.Next(), "*"))
	}
	column := c.Name()
	switch {
	case c.At("(") && table.Is("sqlc") && column.Key() == "arg":
		inner := c.Next().Enter()
		table.Kind, table.Text = lex.Param, inner.Name().Text
		inner.Finish()
		return term(table, nil)
	case c.At("("):
		return method(term(table, nil), column, c.Next().Enter())
	}
	return operand(term(table, nil), dot, term(column, nil))
}

// A rule rewrites or refuses a phrase within an expression.
type rule struct {
	phrase string
	where  func(p *pass, after *lex.Cursor) bool
	apply  action
}

// An action is called with its rule's phrase consumed, and the first token of it.
type action func(p *pass, first lex.Token)

var rulesByWord = map[string][]rule{}

func init() {
	for _, r := range rules() {
		word, _, _ := strings.Cut(r.phrase, " ")
		rulesByWord[word] = append(rulesByWord[word], r)
	}
}

func anywhere(*pass, *lex.Cursor) bool            { return true }
func prefix(p *pass, _ *lex.Cursor) bool          { return !p.afterOperand() }
func postfix(p *pass, _ *lex.Cursor) bool         { return p.afterOperand() }
func infix(p *pass, after *lex.Cursor) bool       { return p.afterOperand() && !after.Done() }
func inCase(p *pass, _ *lex.Cursor) bool          { return len(p.cases) > 0 }
func beforeGroup(_ *pass, after *lex.Cursor) bool { return after.At("(") }
func beforeQuery(_ *pass, after *lex.Cursor) bool { return isQuery(after.Peek(0)) }

// become replaces the phrase with the parser's keywords.
func become(text string) action {
	return func(p *pass, t lex.Token) { p.emit(keyword(t, text)) }
}

// test is become for a phrase that ends an expression.
func test(text string) action {
	return func(p *pass, t lex.Token) { p.emit(operand(keyword(t, text))) }
}

// ride replaces the phrase with a marker between two of the parser's operators.
func ride(before string, op Operator, after string) action {
	return func(p *pass, t lex.Token) { p.emit(keyword(t, before), term(t, op), keyword(t, after)) }
}

func likeSeveral(op Operator, all bool) action {
	return func(p *pass, t lex.Token) {
		ride("BETWEEN", op, "AND")(p, t)
		p.emit(call(t, Patterns{all}, list(p.in.Next().Enter(), expression)))
	}
}

func constant(v any) action {
	return func(p *pass, t lex.Token) { p.emit(term(t, Constant{v})) }
}

func refuse(feature, hint string) action {
	return func(_ *pass, t lex.Token) { panic(t.Unsupported(feature).WithHint(hint)) }
}

func openCase(p *pass, t lex.Token) {
	p.cases = append(p.cases, len(p.out))
	p.emit(keyword(t, "CASE"))
}

// closeCase makes one operand of CASE … END, for a :: that may follow.
func closeCase(p *pass, t lex.Token) {
	if !p.afterOperand() {
		panic(t.Unexpected())
	}
	start := p.cases[len(p.cases)-1]
	whole := operand(append(slices.Clone(p.out[start:]), keyword(t, "END"))...)
	p.out, p.cases = append(p.out[:start], whole), p.cases[:len(p.cases)-1]
}

func exists(p *pass, t lex.Token) { p.emit(operand(keyword(t, "EXISTS"), subquery(p.in.Next()))) }

func postfixCast(p *pass, t lex.Token) {
	to := typename.Parse(p.in)
	if _, ok := unitOf(p.in.Peek(0)); ok && to == intervalType {
		panic(t.Unsupported("a cast to INTERVAL with a unit").WithHint("write INTERVAL (x) DAY"))
	}
	last := &p.out[len(p.out)-1]
	*last = call(last.source, Cast{to}, *last)
}
