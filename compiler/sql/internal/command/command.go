// Package command parses the statements that are not queries, such as CREATE TABLE
// and COPY. A query inside one stays as tokens.
package command

import (
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// A Statement is a *CreateTable, *CreateView, *CacheTable, *UncacheTable, *Drop, *Copy, *Insert, Nothing,
// *Describe, ShowTables, *Explain or *Query.
type Statement any

// CreateView is CREATE [OR REPLACE] [TEMP] VIEW name [(columns)] AS query.
type CreateView struct {
	Name     lex.Token
	Existing Existing
	Columns  []lex.Token
	Query    *lex.Cursor
}

// Existing is what a CREATE statement does if its name is taken.
type Existing uint8

// The choices: by default, for OR REPLACE, and for IF NOT EXISTS.
const (
	Refuse Existing = iota
	Replace
	Keep
)

// Drop is DROP TABLE or DROP VIEW.
type Drop struct {
	Name     lex.Token
	IfExists bool
}

// A Query is a statement that gives rows.
type Query struct{ Tokens *lex.Cursor }

// unsupported gives a hint for each statement that rddc lacks.
var unsupported = map[string]string{
	"update": readOnly, "delete": readOnly, "merge": readOnly, "truncate": readOnly, "alter": readOnly,
	"summarize": "",
	"pivot":     "write FROM t PIVOT (sum(x) FOR column IN (values))", "unpivot": "write FROM t UNPIVOT (value FOR name IN (columns))", "table": "write SELECT * FROM",
	"drop": "", "use": "write the schema before each table's name", "pragma": "", "call": "", "install": "", "load": "", "attach": "",
	"begin": "", "commit": "", "rollback": "", "prepare": "", "execute": "", "analyze": "", "refresh": "",
}

var queryStarts = []string{"select", "with", "values", "from", "("}

const readOnly = "write the new rows with INSERT OVERWRITE"

// Parse parses all of c. It reports a mistake by a panic for lex.Try.
func Parse(c *lex.Cursor) Statement {
	first := c.Peek(0)
	switch {
	case isInsert(*c):
		return insert(c)
	case c.Accept("copy"):
		return copyTo(c)
	case c.At(queryStarts...):
		return &Query{c}
	case c.Accept("create"):
		return create(c)
	case c.Accept("cache"):
		return cache(c)
	case c.Accept("uncache"):
		return uncache(c)
	case c.Accept("drop table", "drop view"):
		st := &Drop{IfExists: c.Accept("if exists"), Name: TableName(c)}
		c.Finish()
		return st
	case c.Accept("set"):
		return set(c)
	case c.Accept("show tables"):
		c.Finish()
		return ShowTables{}
	case c.At("show databases", "show schemas", "show all tables", "show create", "show columns", "show functions"):
		panic(first.Unsupported("this SHOW").WithHint("use SHOW TABLES or DESCRIBE"))
	case c.Accept("describe", "desc", "show"):
		return describe(c)
	case c.Accept("explain"):
		return explain(c)
	}
	if hint, ok := unsupported[first.Key()]; ok && first.Kind == lex.Word {
		panic(first.Unsupported(strings.ToUpper(first.Text)).WithHint(hint))
	}
	panic(first.Unexpected().WithHint(diag.DidYouMean(first.Text, []string{"SELECT", "WITH", "VALUES", "CREATE", "CACHE", "UNCACHE", "COPY", "INSERT", "DESCRIBE", "EXPLAIN"})))
}

// Declares returns the name that a statement sets out to declare, however
// faulty the rest of it is.
func Declares(c *lex.Cursor) (lex.Token, bool) {
	if !c.Accept("create", "cache") {
		return lex.Token{}, false
	}
	c.UpTo("table", "view")
	c.Next()
	c.Accept("if not exists")
	var declared lex.Token
	err := lex.Try(func() { declared = TableName(c) })
	return declared, err == nil
}

func create(c *lex.Cursor) Statement {
	existing := Refuse
	if c.Accept("or replace") {
		existing = Replace
	}
	c.Accept("temp", "temporary", "external")
	kind := c.Peek(0)
	switch {
	case c.Accept("index", "unique index"): // which changes no result
		c.UpTo("on")
		c.Expect("on")
		TableName(c)
		c.Take(lex.Group, "columns in parentheses")
		c.Finish()
		return Nothing{}
	case c.At("function", "macro", "sequence", "type", "materialized", "recursive", "global"):
		panic(kind.Unsupported("CREATE " + strings.ToUpper(kind.Text)))
	case !c.Accept("table", "view", "schema", "database"):
		panic(c.Expected("TABLE or VIEW"))
	case c.Accept("if not exists"):
		existing = Keep
	}
	name := TableName(c)
	switch {
	case kind.Is("schema"), kind.Is("database"):
		c.Finish()
		return Nothing{}
	case kind.Is("table"), c.At("using"), c.At("( using"): // Spark declares files as a view
		return createTable(name, existing, c)
	}
	view := &CreateView{Name: name, Existing: existing, Columns: c.Names(), Query: c}
	if c.Accept("comment") {
		c.Take(lex.String, "a string")
	}
	c.Expect("as")
	return view
}

// TableName consumes the name of a table. A schema before it is part of the name.
func TableName(c *lex.Cursor) lex.Token {
	name := c.Name()
	for parts := 1; parts < 3 && c.Accept("."); parts++ {
		part := c.Name()
		name.Kind, name.Text, name.End = lex.Quoted, name.Text+"."+part.Text, part.End
	}
	return name
}
