package rewrite

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Pivot is a table with a PIVOT after it:
//
//	(SELECT m(conditions) AS label, aggregates FROM table)
type Pivot struct {
	Names   []string    // of the columns, one for each condition
	GroupBy []lex.Token // nil to group by all columns that the PIVOT does not use
}

// Unpivot is a table with an UNPIVOT after it: (SELECT m AS label FROM table).
type Unpivot struct {
	Name         lex.Token   // of the column that gets the labels
	Values       []lex.Token // of the columns that get the values
	Labels       []string
	Columns      [][]lex.Token // for each label, as many as Values
	IncludeNulls bool
}

// maxPivoted is the most values that a PIVOT may list, over all its columns.
const maxPivoted = 10_000

func atPivot(c *lex.Cursor) bool {
	return c.At("pivot (", "unpivot (", "unpivot include nulls", "unpivot exclude nulls")
}

// pivoted rewrites a table and the PIVOT or UNPIVOT that comes next in c.
func pivoted(table piece, c *lex.Cursor) piece {
	head, items := c.Next(), pivot
	if head.Is("unpivot") {
		items = unpivot
	}
	return parenthesised(head, keyword(head, "SELECT"), items(head, c), keyword(head, "FROM"), table)
}

// pivot rewrites (aggregates FOR columns IN (values) [columns IN (values)]… [GROUP BY names]).
func pivot(head lex.Token, c *lex.Cursor) piece {
	c = c.Next().Enter()
	aggregates := list(c.UpTo("for"), selectItem)
	c.Expect("for")
	cases := pivotCases(c)
	for !c.Done() && !c.At("group by") {
		inner := pivotCases(c)
		if len(cases)*len(inner) > maxPivoted {
			panic(head.Errorf("this PIVOT makes more than %d columns", maxPivoted))
		}
		var product []pivotCase
		for _, a := range cases {
			for _, b := range inner {
				product = append(product, pivotCase{a.name + "_" + b.name, operand(a.condition, keyword(head, "AND"), b.condition)})
			}
		}
		cases = product
	}
	var marker Pivot
	if c.Accept("group by") {
		for _, item := range c.List() {
			marker.GroupBy = append(marker.GroupBy, item.Name())
			item.Finish()
		}
	}
	var conditions []piece
	for _, one := range cases {
		marker.Names, conditions = append(marker.Names, one.name), append(conditions, keyword(head, ","), one.condition)
	}
	return piece{parts: []piece{labelled(head, call(head, marker, conditions[1:]...)), keyword(head, ","), aggregates}}
}

// A pivotCase is a column that a PIVOT makes, and the condition for a row to count in it.
type pivotCase struct {
	name      string
	condition piece
}

// pivotCases rewrites columns IN (value [[AS] name], …).
func pivotCases(c *lex.Cursor) (cases []pivotCase) {
	at, subject := c.Peek(0), expression(c.UpTo("in"))
	c.Expect("in")
	values := c.Take(lex.Group, "a list of values in parentheses")
	if isQuery(values) {
		panic(values.Unsupported("a PIVOT on the values of a query").WithHint("list the values, since a job's columns are fixed when it is compiled"))
	}
	for _, item := range values.Enter().List() {
		name, value := pivotValue(item)
		if item.Accept("as") || !item.Done() {
			name = nameOrString(item).Text
		}
		item.Finish()
		same := term(at, Operator("is not distinct from"))
		cases = append(cases, pivotCase{name, operand(parenthesised(at, subject), keyword(at, "<=>"), same, keyword(at, "<=>"), value)})
	}
	return cases
}

// pivotValue rewrites a literal or a row of them. As in DuckDB, a name is a string.
func pivotValue(c *lex.Cursor) (name string, value piece) {
	first := c.Peek(0)
	if c.At("(") {
		var names []string
		values := list(c.Next().Enter(), func(c *lex.Cursor) piece {
			name, value := pivotValue(c)
			names = append(names, name)
			return value
		})
		return strings.Join(names, "_"), parenthesised(first, values)
	}
	text := c.Peek(1).Text
	if value, ok := typedLiteral(c); ok {
		return text, value
	}
	switch c.Next(); {
	case first.Is("-"):
		number := c.Take(lex.Number, "a number")
		return "-" + number.Text, operand(keyword(first, "-"), term(number, nil))
	case first.Is("null"):
		return "NULL", term(first, Constant{nil})
	case first.Is("true"), first.Is("false"):
		return first.Key(), term(first, Constant{first.Is("true")})
	case first.IsName():
		first.Kind = lex.String
	case first.Kind != lex.String && first.Kind != lex.Number:
		panic(first.Unexpected().WithHint("expected a literal"))
	}
	return first.Text, term(first, nil)
}

// unpivot rewrites [INCLUDE NULLS] (values FOR name IN (columns [[AS] label], …)).
func unpivot(head lex.Token, c *lex.Cursor) piece {
	marker := Unpivot{IncludeNulls: !c.Accept("exclude nulls") && c.Accept("include nulls")}
	c = c.Take(lex.Group, "(value FOR name IN (columns))").Enter()
	marker.Values = oneOrMoreNames(c)
	c.Expect("for")
	marker.Name = c.Name()
	c.Expect("in")
	for _, item := range c.Take(lex.Group, "a list of columns in parentheses").Enter().List() {
		columns := oneOrMoreNames(item)
		if len(columns) != len(marker.Values) {
			panic(columns[0].Errorf("this item must name as many columns as stand before FOR"))
		}
		label := "" // the binder knows how the columns are spelt
		if item.Accept("as") || !item.Done() {
			label = nameOrString(item).Text
		}
		item.Finish()
		marker.Columns, marker.Labels = append(marker.Columns, columns), append(marker.Labels, label)
	}
	c.Finish()
	return labelled(head, term(head, marker))
}

func oneOrMoreNames(c *lex.Cursor) []lex.Token {
	if c.At("(") {
		return c.Names()
	}
	return []lex.Token{c.Name()}
}

func nameOrString(c *lex.Cursor) lex.Token {
	if c.Peek(0).Kind == lex.String {
		return c.Next()
	}
	return c.Name()
}
