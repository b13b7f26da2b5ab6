package differential

import (
	"fmt"
	"strings"
)

// This file makes the queries that look at many rows at once, other than by a plain GROUP BY.

// groupingSets returns a GROUP BY list of several sets, in which each of the keys occurs.
func (g *Generator) groupingSets(keys []column) string {
	all := join(keys, column.text)
	switch g.r.IntN(5) {
	case 0:
		return "CUBE (" + all + ")"
	case 1:
		return keys[0].sql + ", ROLLUP ((" + all + "), " + pick(g, keys...).sql + ")"
	case 2:
		return fmt.Sprintf("GROUPING SETS (%s, (%s)%s)", all, join(keys[g.r.IntN(len(keys)):], column.text), pick(g, "", ", ()", ", CUBE ("+all+")"))
	}
	return "ROLLUP (" + all + ")"
}

func (c column) text() string { return c.sql }

// totalOrder returns sort keys under which only equal rows tie.
func (g *Generator) totalOrder(columns []column) string {
	return join(g.r.Perm(len(columns)), func(i int) string { return columns[i].sql + g.direction() })
}

func (g *Generator) direction() string {
	return pick(g, "", " DESC") + pick(g, "", "", " NULLS FIRST", " NULLS LAST")
}

// windowed returns a SELECT of window functions. They share an order, in which rows tie
// only if they are equal or if the functions cannot tell them apart.
func (g *Generator) windowed(s scope, ks []kind) relation {
	from := g.aliased(parenthesised(g.selection(s, append([]kind{small, g.kind()}, ks...))))
	s = scope{own: from.columns}
	partition := pick(g, "", "PARTITION BY "+pick(g, s.own...).sql, "PARTITION BY "+s.own[1].sql+", "+g.expr(s, g.kind(), 1))
	byRow := g.chance(60)
	order, unit := g.totalOrder(s.own), pick(g, "ROWS", "ROWS", "GROUPS")
	if !byRow {
		order, unit = s.own[0].sql+pick(g, "::BIGINT", "::BIGINT", "::DOUBLE", "::DECIMAL(9,2)")+g.direction(), pick(g, "RANGE", "RANGE", "GROUPS")
	}
	call := func(k kind) string {
		over := fmt.Sprintf(" OVER (%s ORDER BY %s", partition, order)
		framed, x := over+g.frame(unit)+")", g.leaf(s, k)
		switch n := g.r.IntN(100); {
		case n < 15:
			return x
		case n < 55 && k == small && byRow:
			return pick(g, "row_number()", "ntile(3)") + over + ") % 50"
		case n < 55 && k == huge:
			return pick(g, "rank()", "dense_rank()") + over + ")"
		case n < 25 && k == float:
			return "floor(8 * " + pick(g, "percent_rank()", "cume_dist()") + over + "))"
		case n < 40 && byRow:
			return fmt.Sprintf("%s(%s%s)%s)", pick(g, "lag", "lead"), x, pick(g, "", ", 2", ", 0", ", 1, "+x, " IGNORE NULLS"), over)
		case n < 60 && byRow:
			return fmt.Sprintf(pick(g, "first_value(%s%s)", "last_value(%s%s)", "nth_value(%s, 2%s)"), x, pick(g, "", " IGNORE NULLS")) + framed
		}
		return g.aggregateOver(s, k, pick(g, framed, framed, framed, " OVER ("+partition+")"))
	}
	items := join(outputs(ks), func(c column) string { return call(c.kind) + " AS " + c.sql })
	qualify := pick(g, "", "", " QUALIFY "+call(huge)+pick(g, " = 1", " <= 2", " > 1"))
	if !strings.Contains(qualify, "OVER") {
		qualify = ""
	}
	return relation{sql: "SELECT " + items + " FROM " + from.sql + qualify, columns: outputs(ks), rows: from.rows}
}

func (g *Generator) frame(unit string) string {
	if g.chance(25) {
		return ""
	}
	edges := []string{"UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "2 FOLLOWING", "UNBOUNDED FOLLOWING"}
	start := g.r.IntN(len(edges) - 1)
	return fmt.Sprintf(" %s BETWEEN %s AND %s%s", unit, edges[start], pick(g, edges[max(start, 1):]...),
		pick(g, "", "", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"))
}

func parenthesised(r relation) relation {
	r.sql = "(" + r.sql + ")"
	return r
}

// reshaped returns one of DuckDB's shorthands, over a query with the same kinds of column.
func (g *Generator) reshaped(s scope, ks []kind) relation {
	r := g.selection(s, ks)
	from := g.aliased(parenthesised(r))
	first := from.columns[0]
	switch g.r.IntN(5) {
	case 0:
		r.sql = fmt.Sprintf("FROM (SELECT DISTINCT ON (%s) * FROM %s ORDER BY %s)", pick(g, from.columns...).sql, from.sql, g.totalOrder(from.columns))
	case 1:
		r.sql = fmt.Sprintf("FROM %s SELECT * REPLACE (%s AS c0)", from.sql, g.expr(scope{own: from.columns}, first.kind, 2))
	case 2:
		r.sql = fmt.Sprintf("(%s) UNION%s BY NAME (%s)", r.sql, pick(g, "", " ALL"), g.selection(s.flat(), ks[:1]).sql)
	case 3:
		r.sql = fmt.Sprintf("SELECT v AS c0%s FROM (SELECT *, c0 AS a, nullif(c0, %s) AS b FROM %s) UNPIVOT%s (v FOR which IN (a, b))",
			strings.TrimPrefix(join(r.columns, column.text), "c0"), g.constant(first.kind), from.sql, pick(g, "", " INCLUDE NULLS"))
	default:
		name := g.name("w")
		r.sql = fmt.Sprintf("WITH RECURSIVE %s AS (SELECT *, 0 AS n FROM %s UNION%s SELECT %[1]s.* REPLACE (n + 1 AS n) FROM %[1]s WHERE n < 2) SELECT * EXCLUDE (n) FROM %[1]s",
			name, from.sql, pick(g, "", " ALL"))
	}
	r.rows, r.ordered = 3*r.rows, false
	return r
}

// star returns an aggregate of the largest table by the texts of the tables that it refers to.
func (g *Generator) star() relation {
	facts := g.table(largeTables[len(largeTables)-1])
	from, keys := facts, []column{{g.leaf(scope{own: facts.columns}, small) + " + 0", small}}[:g.r.IntN(2)]
	alias, _, _ := strings.Cut(facts.columns[0].sql, ".")
	for range 1 + g.r.IntN(3) {
		lookup := g.table(pick(g, smallTables[4:]...))
		key, _ := g.column(lookup.columns, text)
		other, _, _ := strings.Cut(key, ".")
		on := fmt.Sprintf("%s.%s = %s.%s", alias, pick(g, "k", "n", "ti"), other, pick(g, "id", "id", "ref"))
		if g.chance(30) {
			on += " AND " + g.predicate(scope{own: lookup.columns}, 1)
		}
		from, keys = joined(from, pick(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN"), lookup, on), append(keys, column{key, text})
	}
	values := join(g.someKinds(), func(k kind) string { return g.aggregate(scope{own: facts.columns}, k) })
	return relation{sql: fmt.Sprintf("SELECT %s, %s FROM %s GROUP BY %s", join(keys, column.text), values, from.sql, pick(g, join(keys, column.text), g.groupingSets(keys)))}
}
