package rewrite

import (
	"cmp"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// Files is a call such as read_csv('path', header = false): m, in place of a table's name.
type Files struct{ *command.CreateTable }

// Series is a call of range or generate_series in FROM: (SELECT m(arguments) AS label).
type Series struct{ Alias string } // which also names the column

// aliasAhead returns the alias that comes next, if one does.
func aliasAhead(c lex.Cursor) string {
	if c.Accept("as") || atBareAlias(&c) {
		return c.Peek(0).Text
	}
	return ""
}

// tableFunction rewrites a call in FROM, whose arguments come next in c.
func tableFunction(name lex.Token, c *lex.Cursor) piece {
	if name.Is("range") || name.Is("generate_series") {
		args := list(c.Next().Enter(), expression)
		return selecting(name, call(name, Series{aliasAhead(*c)}, args))
	}
	if declaration, ok := command.Reader(name, c.Peek(0).Enter()); ok {
		c.Next()
		return term(name, Files{declaration})
	}
	hint := cmp.Or(ir.InsteadOf(name.Key()), "to read files, use read_csv, read_json or read_parquet")
	panic(name.Unsupported("the table function " + name.Text).WithHint(hint))
}

// tableName rewrites the name of a table, or Spark's format.`path`.
func tableName(c *lex.Cursor) piece {
	if format, path := c.Peek(0), c.Peek(2); c.At("csv .", "json .", "parquet .") && path.End-path.Start > len(path.Text) {
		c.Rest = c.Rest[3:]
		return term(format, Files{&command.CreateTable{Name: path, Format: &format, Location: &path}})
	}
	return term(command.TableName(c), nil)
}
