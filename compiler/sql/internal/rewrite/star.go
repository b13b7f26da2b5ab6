package rewrite

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Star is a star with EXCLUDE, REPLACE or RENAME: m(the replacements) AS label.
type Star struct {
	Table                    *lex.Token // nil for all tables
	Exclude, Replace, Rename []StarColumn
}

// A StarColumn is a column that a Star names.
type StarColumn struct {
	Table *lex.Token // nil if the name has none
	Name  lex.Token
	As    lex.Token // the new name, for RENAME
}

func star(c *lex.Cursor) piece {
	first := c.Peek(0)
	var marker Star
	plain := keyword(first, "*")
	if !c.Accept("*") {
		marker.Table, plain = &first, qualified(c.Name(), c)
	}
	if c.Done() {
		return plain
	}
	if t := c.Peek(0); c.At("like", "ilike", "not like", "glob", "similar to") {
		panic(t.Unsupported("* " + strings.ToUpper(t.Text)).WithHint("list the columns, or use * EXCLUDE"))
	}
	for _, item := range modifier(c, "exclude", "except") {
		marker.Exclude = append(marker.Exclude, starColumn(item))
		item.Finish()
	}
	replacements := each(modifier(c, "replace"), func(item *lex.Cursor) piece {
		x := expression(item.UpTo("as"))
		item.Expect("as")
		marker.Replace = append(marker.Replace, StarColumn{Name: item.Name()})
		return x
	})
	for _, item := range modifier(c, "rename") {
		column := starColumn(item)
		item.Expect("as")
		column.As = item.Name()
		marker.Rename = append(marker.Rename, column)
		item.Finish()
	}
	return labelled(first, call(first, marker, replacements))
}

// modifier consumes one of the words, if it is next, and returns the items after it: a
// list in parentheses, or one without.
func modifier(c *lex.Cursor, words ...string) []*lex.Cursor {
	switch {
	case !c.Accept(words...):
		return nil
	case c.At("("):
		return c.Next().Enter().List()
	}
	return c.UpTo("replace", "rename").List()
}

func starColumn(c *lex.Cursor) StarColumn {
	name := c.Name()
	if c.Accept(".") {
		return StarColumn{Table: &name, Name: c.Name()}
	}
	return StarColumn{Name: name}
}

// labelled returns a select item whose name does not matter.
func labelled(at lex.Token, x piece) piece {
	return piece{parts: []piece{x, keyword(at, "AS"), term(at, Label{})}}
}
