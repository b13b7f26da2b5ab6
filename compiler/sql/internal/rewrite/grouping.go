package rewrite

import "github.com/rddc/rddc/compiler/sql/internal/lex"

// Sets is an item of GROUP BY that stands for several groupings: m(items).
type Sets uint8

// The ways to name several groupings.
const (
	Rollup Sets = iota
	Cube
	GroupingSets
)

func groupList(c *lex.Cursor) piece {
	if len(c.Rest) == 1 && c.At("all") {
		return term(c.Next(), All)
	}
	// Hive and Spark put these after the keys, with no comma between.
	afterKey := false
	keys := list(c.Until(func(c *lex.Cursor) bool {
		found := c.At("with rollup", "with cube") || afterKey && c.At("grouping sets (")
		afterKey = !c.At(",")
		return found
	}), groupItem)
	switch head := c.Peek(0); {
	case c.Accept("with rollup"):
		return call(head, Rollup, keys)
	case c.Accept("with cube"):
		return call(head, Cube, keys)
	case !c.Done():
		return groupItem(c)
	}
	return keys
}

func groupItem(c *lex.Cursor) piece {
	head := c.Peek(0)
	for sets, phrase := range [...]string{Rollup: "rollup", Cube: "cube", GroupingSets: "grouping sets"} {
		if c.At(phrase + " (") {
			c.Accept(phrase)
			return call(head, Sets(sets), list(c.Next().Enter(), groupItem))
		}
	}
	if len(c.Rest) == 1 && c.At("(") && head.Enter().Done() {
		return term(c.Next(), Nothing)
	}
	return expression(c)
}

// Grouping is a call of grouping or grouping_id: m(keys).
type Grouping struct{}

func groupingForm(name lex.Token, args *lex.Cursor) (piece, bool) {
	if args.Done() {
		return call(name, Grouping{}), true
	}
	return call(name, Grouping{}, list(args, expression)), true
}
