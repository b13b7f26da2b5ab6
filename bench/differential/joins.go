package differential

import (
	"fmt"
	"slices"
	"strings"
)

// unusualJoin adds to left something other than a table on some comparisons.
func (g *Generator) unusualJoin(left relation, s scope) relation {
	own := scope{own: left.columns}
	switch k := pick(g, small, small, huge, text, money, float, date, timestamp); g.r.IntN(4) {
	case 0:
		elements := g.aliased(relation{sql: "unnest(" + g.expr(own, list, 1) + ")", columns: outputs([]kind{small}), rows: 4})
		elements.sql += "(c0)"
		return joined(left, pick(g, "JOIN", "LEFT JOIN"), elements, "true")
	case 1:
		return g.asOf(left, k)
	case 2:
		right := g.item(s.flat())
		other := scope{own: right.columns}
		on := fmt.Sprintf("%s %s %s AND %s %s %s", g.leaf(own, k), pick(g, ">=", ">"), g.leaf(other, k), g.leaf(own, k), pick(g, "<=", "<"), g.leaf(other, k))
		return joined(left, g.joinKind(), right, on+pick(g, "", " AND "+g.link(left.columns, right.columns)))
	}
	right := g.item(s.flat())
	return relation{sql: left.sql + " CROSS JOIN " + right.sql, columns: slices.Concat(left.columns, right.columns), rows: left.rows * right.rows}
}

// asOf joins with rows that are distinct, so that the nearest is one.
func (g *Generator) asOf(left relation, k kind) relation {
	when, timed := g.column(left.columns, k)
	key, keyed := g.column(left.columns, small)
	if !timed {
		return left
	}
	from := g.table(pick(g, smallTables...))
	s := scope{own: from.columns}
	times, _ := g.column(s.own, k)
	group := "0"
	if keyed = keyed && g.chance(60); keyed {
		group = g.leaf(s, small) + " % 2"
	}
	right := g.aliased(relation{sql: fmt.Sprintf("(SELECT %s AS c0, %s AS c1, max(%s) AS c2 FROM %s GROUP BY ALL)", times, group, g.leaf(s, text), from.sql),
		columns: outputs([]kind{k, small, text})})
	on := fmt.Sprint(when, pick(g, " >= ", " >= ", " > ", " <= ", " < "), right.columns[0].sql)
	if keyed {
		on += " AND " + key + " % 2 = " + right.columns[1].sql
	}
	return joined(left, pick(g, "ASOF JOIN", "ASOF LEFT JOIN"), right, on)
}

// closure returns what can be reached by following a table's references, which have cycles.
func (g *Generator) closure(s scope, ks []kind) relation {
	name, t := g.name("w"), pick(g, smallTables[4:]...)
	first, next := g.table(t), g.table(t)
	row := func(r relation) string {
		alias, _, _ := strings.Cut(r.columns[0].sql, ".")
		return alias + ".ref AS next, " + join(outputs(ks), func(c column) string {
			value, _ := g.column(r.columns, c.kind)
			return fmt.Sprintf("%s::%s AS %s", value, kindTypes[c.kind], c.sql)
		})
	}
	rounds, again := pick(g, [2]string{"UNION", "0"}, [2]string{"UNION ALL", "w.n + 1"}), pick(g, "JOIN", "JOIN", "LEFT JOIN")
	return relation{columns: outputs(ks), rows: 4 * t.rows, sql: fmt.Sprintf(
		"WITH RECURSIVE %s AS (SELECT %s, 0 AS n FROM %s WHERE %s %s SELECT %s, %s FROM %[1]s w %[8]s %[9]s ON w.next = %[10]s WHERE w.n < 3) SELECT * EXCLUDE (next, n) FROM %[1]s",
		name, row(first), first.sql, g.predicate(scope{own: first.columns, outer: s.outer}, 1), rounds[0], row(next), rounds[1], again, next.sql, next.columns[0].sql)}
}
