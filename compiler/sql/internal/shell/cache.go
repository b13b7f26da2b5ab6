package shell

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// CacheTable is CACHE TABLE name [DISTRIBUTE BY columns] [SORT BY keys].
// CLUSTER BY stands for both clauses.
type CacheTable struct {
	Name         lex.Token
	DistributeBy []lex.Token
	SortBy       []SortKey
}

// A SortKey is column [ASC | DESC] [NULLS FIRST | NULLS LAST].
type SortKey struct {
	Column                 lex.Token
	Descending, NullsFirst bool
}

var arrangements = []string{"distribute by", "sort by", "cluster by"}

func cache(c *lex.Cursor) Statement {
	c.Expect("table")
	st := &CacheTable{Name: name(c)}
	st.arrangement(c)
	if c.At("as", "select") {
		panic(c.Peek(0).Unsupported("CACHE TABLE ... AS").WithHint("cache the tables that the query reads"))
	}
	c.Finish()
	return st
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
			key.Descending = !c.Accept("asc") && c.Accept("desc")
			key.NullsFirst = !c.Accept("nulls last") && c.Accept("nulls first")
		}
		list = append(list, key)
	}
	return list
}
