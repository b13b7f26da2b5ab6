package rewrite

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// joins gives the kind of join for the words between [NATURAL] and JOIN.
var joins = map[string]JoinKind{
	"": Inner, "inner": Inner, "cross": Cross,
	"left": Left, "left outer": Left,
	"right": Right, "right outer": Right,
	"full": Full, "full outer": Full,
	"semi": Semi, "left semi": Semi,
	"anti": Anti, "left anti": Anti,
	"asof": AsOf, "asof inner": AsOf, "asof left": AsOfLeft, "asof left outer": AsOfLeft,
}

var joinWords = setOf("natural inner cross left right full outer semi anti asof positional")

// longestJoin is the number of words before JOIN in NATURAL LEFT OUTER JOIN.
const longestJoin = 3

func isJoinWord(t lex.Token) bool { return t.Kind == lex.Word && joinWords[t.Key()] }

func atJoin(c *lex.Cursor) bool {
	n := 0
	for n < longestJoin && isJoinWord(c.Peek(n)) {
		n++
	}
	return c.Peek(n).Is("join")
}

func tables(c *lex.Cursor) piece {
	withoutLateralViews(c)
	return list(c, joined)
}

// joined rewrites tables with JOINs between them. Each becomes a plain JOIN with
// exactly one ON, so that the parser has no choice in how to group them.
func joined(c *lex.Cursor) piece {
	type openJoin struct {
		Join
		at lex.Token
	}
	var open []openJoin // those that wait for their ON or USING
	out := []piece{tableFactor(c)}
	for !c.Done() {
		t := c.Peek(0)
		if atJoin(c) {
			join := joinPhrase(c)
			out = append(out, keyword(t, "JOIN"), tableFactor(c))
			if join.Natural || join.Kind == Cross {
				out = append(out, keyword(t, "ON"), call(t, join))
			} else {
				open = append(open, openJoin{join, t})
			}
			continue
		}
		if len(open) == 0 || !c.At("on", "using (") {
			panic(t.Unexpected())
		}
		join := open[len(open)-1]
		open = open[:len(open)-1]
		var condition piece
		if c.Next().Is("on") {
			condition = expression(c.Until(func(c *lex.Cursor) bool { return atJoin(c) || c.At("on", "using") }))
		} else {
			join.Using = c.Names()
		}
		out = append(out, keyword(t, "ON"), call(join.at, join.Join, condition))
	}
	if len(open) > 0 {
		panic(open[0].at.Errorf("this join has no ON or USING").WithHint("to pair all rows, write CROSS JOIN"))
	}
	return piece{parts: out}
}

func joinPhrase(c *lex.Cursor) Join {
	first := c.Peek(0)
	natural := c.Accept("natural")
	var words []string
	for !c.Accept("join") {
		words = append(words, c.Next().Key())
	}
	phrase := strings.Join(words, " ")
	kind, ok := joins[phrase]
	switch {
	case !ok:
		panic(first.Unsupported(strings.ToUpper(phrase) + " JOIN"))
	case natural && kind == Cross:
		panic(first.Errorf("a CROSS JOIN cannot be NATURAL"))
	case natural && kind.Nearest():
		panic(first.Errorf("an ASOF JOIN cannot be NATURAL"))
	}
	return Join{Kind: kind, Natural: natural}
}

// tableFactor rewrites a table with its alias, and any PIVOTs with theirs.
func tableFactor(c *lex.Cursor) piece {
	if c.At("lateral") && !c.At("lateral .") {
		c.Next() // as in DuckDB, every subquery may use the tables to its left
	}
	table := aliased(tableSource(c), c)
	for depth := 0; atPivot(c); depth++ {
		if depth == lex.MaxNesting {
			panic(c.Peek(0).Errorf("a table has more than %d PIVOTs", depth))
		}
		table = aliased(pivoted(table, c), c)
	}
	return table
}

// tableSource rewrites a table, file, subquery or call, or joins in parentheses.
func tableSource(c *lex.Cursor) piece {
	switch t := c.Peek(0); {
	case isQuery(t):
		return subquery(c.Next())
	case t.Kind == lex.Group:
		joins := tables(c.Next().Enter())
		if c.At("as") || atBareAlias(c) {
			return parenthesised(t, selectAll(t), keyword(t, "FROM"), joins)
		}
		return parenthesised(t, joins)
	case t.Kind == lex.String:
		return term(c.Next(), nil)
	case !t.IsName(), t.Kind == lex.Word && reserved[t.Key()]:
		panic(t.Unexpected().WithHint("expected a table"))
	case c.Peek(1).Is("(") && generators[t.Key()]:
		return unnestTable(c.Next(), c)
	case c.Peek(1).Is("("):
		return tableFunction(c.Next(), c)
	}
	return tableName(c)
}

// aliased adds the alias that may come next in c.
func aliased(source piece, c *lex.Cursor) piece {
	refuseTableSuffix(c)
	if !c.Accept("as") && !atBareAlias(c) {
		return source
	}
	if atJoin(c) {
		panic(c.Expected("an alias"))
	}
	name := c.Name()
	refuseTableSuffix(c)
	alias := term(name, Alias{c.Names()})
	return piece{parts: []piece{source, keyword(name, "AS"), alias}}
}

func atBareAlias(c *lex.Cursor) bool {
	t := c.Peek(0)
	return t.Kind == lex.Quoted || t.Kind == lex.Word && !reserved[t.Key()] && !joinWords[t.Key()] && !atPivot(c)
}

func refuseTableSuffix(c *lex.Cursor) {
	for _, phrase := range []string{"use index", "force index", "ignore index"} {
		if c.At(phrase) {
			panic(c.Peek(0).Unsupported(strings.ToUpper(phrase)))
		}
	}
}
