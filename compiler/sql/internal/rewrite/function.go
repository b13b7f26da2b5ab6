package rewrite

import "github.com/rddc/rddc/compiler/sql/internal/lex"

// function rewrites a call, whose arguments come next in c.
func function(name lex.Token, c *lex.Cursor) piece {
	if p, ok := windowCall(name, c); ok {
		return p
	}
	parens := c.Next()
	args := parens.Enter()
	if form := forms[name.Key()]; form != nil {
		if p, ok := form(name, args); ok {
			args.Finish()
			return p
		}
	}
	marker := Call{Name: name.Key(), Distinct: args.Accept("distinct")}
	quantified := marker.Distinct || args.Accept("all")
	var items []*lex.Cursor
	own := args.UpTo("order by")
	if marker.Star = !marker.Distinct && len(own.Rest) == 1 && own.At("*"); !marker.Star && (quantified || !own.Done()) {
		items = own.List()
	}
	if args.Done() && c.At("within group (") {
		c.Accept("within group")
		if args = c.Next().Enter(); args.Done() {
			args.Expect("order by")
		}
	}
	if !args.Done() {
		items = append(items, marker.takeOrder(args)...)
	}
	if marker.Filter = c.At("filter ("); marker.Filter {
		c.Next()
		condition := c.Next().Enter()
		condition.Accept("where")
		items = append(items, condition)
	}
	return operand(term(name, marker), parenthesised(parens, each(items, expression)))
}

// takeOrder reads the ORDER BY of a call, and returns its keys.
func (m *Call) takeOrder(c *lex.Cursor) (keys []*lex.Cursor) {
	c.Expect("order by")
	for _, item := range c.List() {
		keys = append(keys, item.UpTo(lex.Directions...))
		desc, nullsFirst := item.Direction()
		m.Order = append(m.Order, Direction{desc, nullsFirst})
		item.Finish()
	}
	return keys
}

// literal returns a cursor over a literal that the source only implies.
func literal(at lex.Token, kind lex.Kind, text string) *lex.Cursor {
	return &lex.Cursor{Rest: []lex.Token{at.Implies(kind, text)}}
}

// holds reports whether one of the phrases is among the tokens of c.
func holds(c lex.Cursor, phrases ...string) bool {
	c.UpTo(phrases...)
	return !c.Done()
}

// bareCall is where a word stands for a call, being neither an alias nor followed by its parentheses.
func bareCall(p *pass, after *lex.Cursor) bool {
	return !p.afterOperand() && !after.At("(", ".") && (len(p.out) == 0 || p.out[len(p.out)-1].keyword != "AS")
}

func callWithoutArguments(p *pass, name lex.Token) {
	p.emit(call(name, Call{Name: name.Key()}, piece{}))
}
