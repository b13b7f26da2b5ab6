package rewrite

import "github.com/rddc/rddc/compiler/sql/internal/lex"

func selectList(head lex.Token, c *lex.Cursor) piece {
	text := "SELECT"
	switch {
	case c.Accept("distinct on"):
		return distinctOn(head, c)
	case c.At("top") && c.Peek(1).Kind == lex.Number:
		panic(c.Peek(0).Unsupported("TOP").WithHint("use LIMIT"))
	case c.Accept("distinct"):
		text += " DISTINCT"
	default:
		c.Accept("all")
	}
	return piece{parts: []piece{keyword(head, text), list(c, selectItem)}}
}

// selectItem rewrites an item so that it is a star, or ends in AS and a name.
func selectItem(c *lex.Cursor) piece {
	if c.At("*") || c.Peek(1).Is(".") && c.Peek(2).Is("*") {
		return star(c)
	}
	if c.Peek(0).IsName() && c.Peek(1).Is(":") { // the alias comes first
		name, colon := c.Next(), c.Next()
		return piece{parts: []piece{expression(c), keyword(colon, "AS"), term(name, nil)}}
	}
	whole, last := c.Peek(0), c.Peek(len(c.Rest)-1)
	whole.End = last.End
	if n := len(c.Rest); n > 1 && hasSuffix(c.Peek(n-2), last) && (last.Is("bd") || suffixes[last.Key()] != 0) {
		// DuckDB would take the suffix for an alias.
		panic(c.Peek(n - 2).Errorf("a number with a suffix needs an alias here").WithHint("add AS and a name"))
	}
	out := pieces(c)
	n := len(out)
	if n < 2 || out[n-1].term == nil || out[n-1].term.Marker != nil || !out[n-2].operand && out[n-2].keyword != "AS" {
		return piece{parts: append(out, keyword(c.Peek(0), "AS"), term(whole, Label{}))}
	}
	if !last.IsName() {
		panic(last.Unexpected().WithHint("an alias is a name, in double quotes if need be"))
	}
	if _, isUnit := unitOf(last); isUnit && out[n-2].term != nil && !out[n-2].term.IsName() {
		// In day + 1 month, the writer hardly means to call the sum "month".
		panic(last.Unexpected().WithHint("put INTERVAL before the amount, or AS before an alias"))
	}
	return piece{parts: out}
}

func valuesList(head lex.Token, c *lex.Cursor) piece {
	rows := list(c, func(c *lex.Cursor) piece {
		row := c.Take(lex.Group, "a row in parentheses")
		return operand(keyword(row, "ROW"), parenthesised(row, list(row.Enter(), expression)))
	})
	return piece{parts: []piece{keyword(head, "VALUES"), rows}}
}

func orderList(c *lex.Cursor) piece {
	items := c.List()
	return each(items, func(c *lex.Cursor) piece {
		var out []piece
		if key := c.UpTo(lex.Directions...); len(items) == 1 && len(key.Rest) == 1 && key.At("all") {
			out = append(out, term(key.Next(), All))
		} else {
			out = append(out, expression(key))
		}
		t := c.Peek(0)
		desc, nullsFirst := c.Direction()
		if desc {
			out = append(out, keyword(t, "DESC"))
		}
		if nullsFirst {
			out = append(out, keyword(t, ","), term(t, NullsFirst))
		}
		return piece{parts: out}
	})
}

func limit(head lex.Token, c *lex.Cursor) piece {
	switch {
	case c.At("all"):
		return call(head, Limit, term(c.Next(), Constant{nil}))
	case holds(*c, ","):
		panic(head.Unsupported("LIMIT with two numbers").WithHint("write LIMIT count OFFSET skipped"))
	case c.Peek(1).Is("percent"), len(c.Rest) == 2 && c.Peek(1).Is("%"):
		panic(head.Unsupported("LIMIT with a percentage"))
	}
	return call(head, Limit, expression(c))
}

func offset(head lex.Token, c *lex.Cursor) piece {
	count := expression(c.UpTo("row", "rows", ","))
	c.Accept("row", "rows")
	return call(head, Offset, count)
}

// fetch rewrites FETCH FIRST [count] ROWS ONLY.
func fetch(head lex.Token, c *lex.Cursor) piece {
	if !c.Accept("next") {
		c.Expect("first")
	}
	count := c.UpTo("row", "rows", ",")
	if count.Done() {
		count = literal(head, lex.Number, "1")
	}
	if !c.Accept("row") {
		c.Expect("rows")
	}
	if c.At("with ties") {
		panic(c.Peek(0).Unsupported("WITH TIES"))
	}
	c.Expect("only")
	return call(head, Limit, expression(count))
}

// fromFirst rewrites FROM tables [SELECT items].
func fromFirst(c *lex.Cursor) piece {
	head := c.Next()
	from, items := wholeBody(clause{body: headed("FROM", tables)}, head, c), selectAll(head)
	if c.At("select") {
		items = wholeBody(clause{body: selectList}, c.Next(), c)
	}
	return piece{parts: []piece{items, from}}
}

// selectAll returns a SELECT * that the source only implies.
func selectAll(at lex.Token) piece { return selectList(at, literal(at, lex.Symbol, "*")) }

// distribute drops DISTRIBUTE BY, which says only where rows are computed.
func distribute(_ lex.Token, c *lex.Cursor) piece {
	list(c, expression)
	return piece{}
}

// with rewrites WITH [RECURSIVE] name [(columns)] AS [[NOT] MATERIALIZED] (query), ….
func with(c *lex.Cursor) piece {
	out := []piece{keyword(c.Next(), "WITH")}
	if c.At("recursive") && !c.At("recursive as", "recursive (") {
		out = append(out, keyword(c.Next(), "RECURSIVE"))
	}
	for {
		name := c.Name()
		alias := term(name, Alias{c.Names()})
		if c.At("using key") {
			panic(c.Peek(0).Unsupported("USING KEY"))
		}
		c.Expect("as")
		c.Accept("materialized", "not materialized")
		out = append(out, alias, keyword(name, "AS"), subquery(c.Next()))
		if !c.At(",") {
			return piece{parts: out}
		}
		out = append(out, keyword(c.Next(), ","))
	}
}

// ByName stands between the sides of a UNION BY NAME: a UNION SELECT m AS label UNION b.
type ByName struct{}

func setOperator(operator string) func(lex.Token, *lex.Cursor) piece {
	return func(head lex.Token, c *lex.Cursor) piece {
		text := operator
		if !c.Accept("distinct") && c.Accept("all") {
			text += " ALL"
		}
		if c.Accept("by name") {
			if operator != "UNION" {
				panic(head.Unsupported(text + " BY NAME").WithHint("list the columns in the same order on both sides"))
			}
			return piece{parts: []piece{keyword(head, text+" SELECT"), labelled(head, term(head, ByName{})), keyword(head, text)}}
		}
		return keyword(head, text)
	}
}
