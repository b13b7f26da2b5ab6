package command

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// CacheTable is CACHE [LAZY] TABLE name [DISTRIBUTE BY columns] [SORT BY keys] [[AS] query].
// CLUSTER BY stands for both clauses, and they may also end the query, as in Spark.
type CacheTable struct {
	Name         lex.Token
	Lazy         bool
	DistributeBy []lex.Token
	SortBy       []SortKey
	Query        *lex.Cursor // nil if absent
}

// UncacheTable is UNCACHE TABLE [IF EXISTS] name.
type UncacheTable struct {
	Name     lex.Token
	IfExists bool
}

// A SortKey is column [ASC | DESC] [NULLS FIRST | NULLS LAST].
type SortKey struct {
	Column                 lex.Token
	Descending, NullsFirst bool
}

var arrangements = []string{"distribute by", "sort by", "cluster by"}

func uncache(c *lex.Cursor) Statement {
	c.Expect("table")
	st := &UncacheTable{IfExists: c.Accept("if exists"), Name: TableName(c)}
	c.Finish()
	return st
}

func cache(c *lex.Cursor) Statement {
	st := &CacheTable{Lazy: c.Accept("lazy")}
	c.Expect("table")
	st.Name = TableName(c)
	if c.At("options") {
		panic(c.Peek(0).Unsupported("CACHE TABLE with OPTIONS").WithHint("a cached table is always kept in a file, and mapped into memory"))
	}
	st.arrangement(c)
	switch {
	case c.Accept("as"), c.At(queryStarts...):
		st.query(c)
	case !c.Done():
		panic(c.Expected("DISTRIBUTE BY, SORT BY or AS"))
	}
	return st
}

func (st *CacheTable) query(c *lex.Cursor) {
	for len(c.Rest) == 1 && c.At("(") {
		c = c.Next().Enter()
	}
	if !c.At(queryStarts...) {
		panic(c.Expected("a query"))
	}
	st.Query = c.UpTo(arrangements...)
	st.arrangement(c)
	c.Finish()
}

func (st *CacheTable) arrangement(c *lex.Cursor) {
	for c.At(arrangements...) {
		head := c.Peek(0)
		distributes, sorts := !c.At("sort by"), !c.At("distribute by")
		if distributes && st.DistributeBy != nil || sorts && st.SortBy != nil {
			panic(head.Errorf("%s BY repeats an earlier clause", strings.ToUpper(head.Text)).
				WithHint("give DISTRIBUTE BY and SORT BY once each, or CLUSTER BY for both"))
		}
		c.Accept(arrangements...)
		for _, key := range keys(c, !distributes) {
			if distributes {
				st.DistributeBy = append(st.DistributeBy, key.Column)
			}
			if sorts {
				st.SortBy = append(st.SortBy, key)
			}
		}
	}
}

// keys parses a list of columns, with or without parentheses.
func keys(c *lex.Cursor, directed bool) (list []SortKey) {
	if c.At("(") {
		inner := c.Next().Enter()
		list = keys(inner, directed)
		inner.Finish()
		return list
	}
	for len(list) == 0 || c.Accept(",") {
		key := SortKey{Column: c.Name()}
		if next := c.Peek(0); c.At(".", "+", "-", "*", "/", "%", "||", "::") || c.At("(") && next.Start == key.Column.End {
			panic(key.Column.Errorf("only a column's plain name can stand here").WithHint("compute a column with CACHE TABLE ... AS SELECT"))
		}
		if directed {
			key.Descending, key.NullsFirst = c.Direction()
		}
		list = append(list, key)
	}
	return list
}
