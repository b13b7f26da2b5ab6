package rewrite

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// A stage is a clause's place in a query block. Clauses come in this order.
type stage uint8

const (
	atStart stage = iota
	atWith
	atSelect
	atFrom
	atWhere
	atGroup
	atHaving
	atWindow
	atQualify
	atDistribute
	atOrder
	atLimit // the only stage that may come twice
)

// A clause is a phrase that starts part of a query, and the rewrite of that part.
type clause struct {
	phrase string
	stage  stage
	body   func(head lex.Token, c *lex.Cursor) piece
}

var clausesByWord = map[string][]clause{}

func init() {
	for _, cl := range []clause{
		{"select", atSelect, selectList},
		{"values (", atHaving, valuesList},
		{"from", atFrom, headed("FROM", tables)},
		{"where", atWhere, headed("WHERE", expression)},
		{"group by", atGroup, headed("GROUP BY", groupList)},
		{"having", atHaving, headed("HAVING", expression)},
		{"qualify", atQualify, qualify},
		{"order by", atOrder, headed("ORDER BY", orderList)},
		{"distribute by", atDistribute, distribute},
		{"sort by", atOrder, headed("ORDER BY", orderList)}, // one partition in order is a way to sort each
		{"cluster by", atOrder, headed("ORDER BY", orderList)},
		{"limit", atLimit, limit},
		{"offset", atLimit, offset},
		{"fetch", atLimit, fetch},
		{"union", atStart, setOperator("UNION")},
		{"intersect", atStart, setOperator("INTERSECT")},
		{"except", atStart, setOperator("EXCEPT")},

		refuseClause("using sample", ""),
		refuseClause("tablesample", ""),
		refuseClause("for update", ""),
		refuseClause("into", "redirect the job's output"),
	} {
		word, _, _ := strings.Cut(cl.phrase, " ")
		clausesByWord[word] = append(clausesByWord[word], cl)
	}
}

func headed(text string, body func(*lex.Cursor) piece) func(lex.Token, *lex.Cursor) piece {
	return func(head lex.Token, c *lex.Cursor) piece { return piece{parts: []piece{keyword(head, text), body(c)}} }
}

func refuseClause(phrase, hint string) clause {
	return clause{phrase, atStart, func(head lex.Token, _ *lex.Cursor) piece {
		panic(head.Unsupported(strings.ToUpper(phrase)).WithHint(hint))
	}}
}

// clauseAt returns the clause that starts at c, if one does. Some of their first
// words are common names, so these count only with what follows.
func clauseAt(c *lex.Cursor) (clause, bool) {
	switch {
	case c.At("minus select", "minus all select"), c.At("minus") && isQuery(c.Peek(1)):
		return clause{"minus", atStart, setOperator("EXCEPT")}, true
	case c.At("except (") && !isQuery(c.Peek(1)): // of a star
		return clause{}, false
	case c.At("window") && c.Peek(2).Is("as"):
		return clause{"window", atWindow, windowList}, true
	}
	for _, cl := range clausesByWord[c.Peek(0).Key()] {
		if c.At(cl.phrase) {
			return cl, true
		}
	}
	return clause{}, false
}

// clauseBody consumes the tokens up to the next clause.
func clauseBody(c *lex.Cursor) *lex.Cursor {
	skip := 0 // the FROM of IS DISTINCT FROM starts no clause
	return c.Until(func(c *lex.Cursor) bool {
		if c.At("is distinct from", "not distinct from") {
			skip = 3
		}
		if skip > 0 {
			skip--
			return false
		}
		_, found := clauseAt(c)
		return found
	})
}

// isQuery reports whether t is a query in parentheses.
func isQuery(t lex.Token) bool {
	if t.Kind != lex.Group {
		return false
	}
	c := t.Enter()
	if first := c.Peek(0); first.Kind == lex.Group {
		c.Next()
		cl, found := clauseAt(c)
		return (c.Done() || found && (cl.stage == atStart || cl.stage >= atDistribute)) && isQuery(first)
	}
	return c.At("select", "with", "values (", "from")
}

// bare returns the inside of a query in parentheses, however many pairs it has.
func bare(t lex.Token) *lex.Cursor {
	for len(t.Inner) == 1 && t.Inner[0].Kind == lex.Group {
		t = t.Inner[0]
	}
	return t.Enter()
}

func subquery(t lex.Token) piece {
	if !isQuery(t) {
		panic(t.Unexpected().WithHint("expected a query in parentheses"))
	}
	return parenthesised(t, query(bare(t)))
}

// query rewrites all of c, clause by clause.
func query(c *lex.Cursor) piece {
	var out []piece
	reached := atStart
	if c.At("with") {
		out, reached = append(out, with(c)), atWith
	}
	for !c.Done() || reached < atSelect {
		head := c.Peek(0)
		if head.Kind == lex.Group && reached < atSelect {
			if reached == atWith && bare(head).At("with") {
				// The parser would keep only the outer one.
				panic(head.Unsupported("a WITH directly inside another").WithHint("make one list of the two"))
			}
			out, reached = append(out, subquery(c.Next())), atHaving
			continue
		}
		if head.Is("from") && reached < atSelect {
			out, reached = append(out, fromFirst(c)), atFrom
			continue
		}
		cl, found := clauseAt(c)
		checkOrder(c, cl, found, reached)
		c.Accept(strings.TrimSuffix(cl.phrase, " ("))
		switch {
		case cl.stage == atStart:
			out = append(out, cl.body(head, c))
		case cl.stage == atLimit && reached < atOrder:
			out = append(out, keyword(head, "ORDER BY"), wholeBody(cl, head, c))
		case cl.stage == atWindow, cl.stage == atQualify && reached < atWindow:
			out = append(out, keyword(head, "WINDOW"), wholeBody(cl, head, c))
		case cl.stage == atLimit, cl.stage == atQualify:
			out = append(out, keyword(head, ","), wholeBody(cl, head, c))
		default:
			out = append(out, wholeBody(cl, head, c))
		}
		reached = cl.stage
	}
	return piece{parts: out}
}

func wholeBody(cl clause, head lex.Token, c *lex.Cursor) piece {
	body := clauseBody(c)
	p := cl.body(head, body)
	body.Finish()
	return p
}

// checkOrder checks that cl, which is next in c, may follow the stage reached.
func checkOrder(c *lex.Cursor, cl clause, found bool, reached stage) {
	head, starts := c.Peek(0), c.At("select", "values (")
	switch {
	case reached < atSelect && c.At("insert", "update", "delete", "merge"):
		panic(head.Unsupported(strings.ToUpper(head.Text)))
	case reached < atSelect && !starts:
		panic(c.Expected("SELECT"))
	case reached >= atSelect && starts:
		panic(head.Unexpected().WithHint(`is a ";" missing before it?`))
	case reached >= atOrder && c.At("union", "intersect", "except", "minus"):
		panic(head.Unexpected().WithHint("a query with its own ORDER BY or LIMIT needs parentheses here"))
	case !found, cl.stage != atStart && cl.stage != atLimit && cl.stage <= reached:
		panic(head.Unexpected())
	}
}
