package command

import (
	"slices"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Describe is DESCRIBE or SHOW, of a query or of what may follow FROM.
type Describe struct {
	Query *lex.Cursor
	Name  lex.Token // if it is of one name alone
}

// ShowTables is SHOW TABLES.
type ShowTables struct{}

// Explain is EXPLAIN [ANALYZE] statement.
type Explain struct {
	Analyze   bool
	Statement []lex.Token
}

func describe(c *lex.Cursor) Statement {
	if c.At(queryStarts...) {
		return &Describe{Query: c}
	}
	if c.Accept("table"); c.Done() {
		panic(c.Expected("a table or a query"))
	}
	st, name := &Describe{Query: c}, *c
	if lex.Try(func() { st.Name = TableName(&name) }) != nil || !name.Done() {
		st.Name = lex.Token{}
	}
	c.Rest = slices.Concat([]lex.Token{c.Peek(0).Implies(lex.Word, "from")}, c.Rest)
	return st
}

func explain(c *lex.Cursor) Statement {
	st := &Explain{Analyze: c.Accept("analyze", "analyse"), Statement: c.Rest}
	switch writes := isInsert(*c) || c.At("copy"); {
	case writes && !st.Analyze:
		panic(c.Peek(0).Unsupported("EXPLAIN of a statement that writes").WithHint("use rddc explain, or EXPLAIN ANALYZE, which runs it"))
	case !writes && !c.At(queryStarts...):
		panic(c.Expected("a query"))
	}
	return st
}
