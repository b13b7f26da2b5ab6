// Package shell parses the statements that are not queries: the thin shells
// that declare tables and views. The query inside one stays as tokens.
package shell

import (
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// A Statement is a *CreateTable, *CreateView, *CacheTable, *UncacheTable or *Query.
type Statement any

// CreateView is CREATE [OR REPLACE] [TEMP] VIEW name [(columns)] AS query.
type CreateView struct {
	Name    lex.Token
	Replace bool
	Columns []lex.Token
	Query   *lex.Cursor
}

// A Query is a statement that gives rows.
type Query struct{ Tokens *lex.Cursor }

// unsupported gives a hint for each statement that rddc lacks.
var unsupported = map[string]string{
	"copy": "redirect the job's output", "insert": "redirect the job's output",
	"update": readOnly, "delete": readOnly, "merge": readOnly, "truncate": readOnly, "alter": readOnly,
	"explain": "use rddc explain", "describe": "", "show": "", "summarize": "",
	"pivot": "use an aggregate with FILTER for each column", "unpivot": "use UNION ALL", "table": "write SELECT * FROM",
	"drop": "", "set": "", "use": "", "pragma": "", "call": "", "install": "", "load": "", "attach": "",
	"begin": "", "commit": "", "rollback": "", "prepare": "", "execute": "", "analyze": "", "refresh": "",
}

var queryStarts = []string{"select", "with", "values", "from", "("}

const readOnly = "tables are read-only"

// Parse parses all of c. It reports a mistake by a panic for lex.Try.
func Parse(c *lex.Cursor) Statement {
	first := c.Peek(0)
	switch {
	case c.At(queryStarts...):
		return &Query{c}
	case c.Accept("create"):
		return create(c)
	case c.Accept("cache"):
		return cache(c)
	case c.Accept("uncache"):
		return uncache(c)
	}
	if hint, ok := unsupported[first.Key()]; ok && first.Kind == lex.Word {
		panic(first.Unsupported(strings.ToUpper(first.Text)).WithHint(hint))
	}
	panic(first.Unexpected().WithHint(diag.DidYouMean(first.Text, []string{"SELECT", "WITH", "VALUES", "CREATE", "CACHE", "UNCACHE"})))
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
	return c.Peek(0), c.Peek(0).IsName()
}

func create(c *lex.Cursor) Statement {
	replace := c.Accept("or replace")
	c.Accept("temp", "temporary", "external")
	switch t := c.Peek(0); {
	case c.Accept("table"):
		c.Accept("if not exists")
		return createTable(c)
	case c.Accept("view"):
		c.Accept("if not exists")
		view := &CreateView{Name: name(c), Replace: replace, Columns: c.Names(), Query: c}
		if c.At("using") {
			panic(c.Peek(0).Unsupported("a view with USING").WithHint("write CREATE TABLE name USING format LOCATION 'path'"))
		}
		c.Expect("as")
		return view
	case c.At("function", "macro", "index", "unique", "schema", "database", "sequence", "type", "materialized", "recursive"):
		panic(t.Unsupported("CREATE " + strings.ToUpper(t.Text)))
	}
	panic(c.Expected("TABLE or VIEW"))
}

func name(c *lex.Cursor) lex.Token {
	t := c.Name()
	if c.At(".") {
		panic(t.Unsupported("a name with a schema"))
	}
	return t
}
