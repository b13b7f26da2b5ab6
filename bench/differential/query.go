package differential

import (
	"fmt"
	"slices"
	"strings"
)

// A relation is a query or an item of FROM.
type relation struct {
	sql     string
	columns []column
	rows    int // at most
	ordered bool
}

// A FROM clause takes no more joins once it may have this many rows.
const enoughRows = 150

func outputs(ks []kind) []column {
	columns := make([]column, len(ks))
	for i, k := range ks {
		columns[i] = column{fmt.Sprint("c", i), k}
	}
	return columns
}

// compound returns any query with columns of the given kinds.
func (g *Generator) compound(s scope, ks []kind) relation {
	switch n := g.r.IntN(100); {
	case n < 12 && s.depth > 0:
		return g.with(s, ks)
	case n < 24:
		s.depth = max(0, s.depth-g.r.IntN(2))
		r := g.selection(s, ks)
		r.sql, r.ordered = "("+r.sql+")", false
		for range pick(g, 1, 1, 2) {
			next := g.selection(s.flat(), ks)
			r.sql += fmt.Sprintf(" %s%s (%s)", pick(g, "UNION", "UNION", "EXCEPT", "INTERSECT"), pick(g, "", " ALL"), next.sql)
			r.rows += next.rows
		}
		return r
	case n < 36:
		return g.windowed(s, ks)
	case n < 42:
		return g.reshaped(s, ks)
	case n < 44:
		return g.closure(s, ks)
	}
	return g.selection(s, ks)
}

func (g *Generator) with(s scope, ks []kind) relation {
	defer func(before []relation) { g.named = before }(g.named)
	var definitions []string
	for range pick(g, 1, 1, 2) {
		cte, name := g.compound(s.inner(), g.someKinds()), g.name("w")
		definitions, cte.sql = append(definitions, name+" AS ("+cte.sql+")"), name
		g.named = slices.Concat(g.named, slices.Repeat([]relation{cte}, 6))
	}
	r := g.selection(s, ks)
	r.sql = "WITH " + strings.Join(definitions, ", ") + " " + r.sql
	return r
}

// selection returns one SELECT.
func (g *Generator) selection(s scope, ks []kind) relation {
	if len(s.outer) > 0 && g.chance(6) {
		return g.withoutFrom(s, ks)
	}
	from, s := g.fromWhere(s)
	r := relation{columns: outputs(ks), rows: from.rows}
	if g.chance(35) {
		var clauses string
		clauses, s = g.grouping(s, ks)
		from.sql += clauses
	}
	items := join(r.columns, func(c column) string { return g.expr(s, c.kind, g.r.IntN(3)) + " AS " + c.sql })
	distinct := g.chance(15)
	if distinct {
		items = "DISTINCT " + items
	}
	r.sql = "SELECT " + items + from.sql
	if g.chance(18) {
		limit := pick(g, 0, 1, 2, 3, 5, 10, 10, 2000)
		order := g.orderBy(len(ks))
		if !distinct && g.chance(30) {
			k := g.kind()
			order = strings.Replace(order, "BY ", fmt.Sprintf("BY coalesce(%s, %s) DESC, ", g.expr(s, k, 1), g.leaf(s, k)), 1)
		}
		r.sql += order + pick(g, fmt.Sprint(" LIMIT ", limit), fmt.Sprint(" LIMIT ", limit, " OFFSET 2"), " OFFSET 1")
		r.ordered = true
	}
	return r
}

func (g *Generator) withoutFrom(s scope, ks []kind) relation {
	s.own, s.outer = s.outer, nil
	items := join(outputs(ks), func(c column) string { return g.expr(s, c.kind, 1) + " AS " + c.sql })
	return relation{sql: "SELECT " + items + pick(g, "", " WHERE "+g.predicate(s, 1)), columns: outputs(ks), rows: 1}
}

// grouping returns GROUP BY and HAVING, and the scope of what comes after them.
func (g *Generator) grouping(s scope, ks []kind) (clauses string, after scope) {
	after = scope{outer: s.outer}
	for range g.r.IntN(4) {
		after.own = append(after.own, pick(g, s.own...))
	}
	keys := after
	if key := pick(g, s.own...); g.chance(20) {
		after.own = append(after.own, column{fmt.Sprintf("nullif(%s, %s)", key.sql, pick(g, key.sql, "NULL", typed(pick(g, samples[key.kind]...), key.kind))), key.kind})
	}
	switch {
	case len(after.own) > 0 && g.chance(25):
		clauses = " GROUP BY " + g.groupingSets(after.own)
		if len(s.outer) == 0 { // in a correlated subquery DuckDB gives NULL for the total of no rows
			after.own = append(after.own, column{"grouping(" + join(after.own, column.text) + ")", small})
		}
	case len(after.own) > 0:
		clauses = " GROUP BY " + join(after.own, column.text)
	}
	for _, k := range ks {
		after.own = append(after.own, column{g.aggregate(s, k), k})
	}
	switch keys.depth = s.depth; {
	case g.chance(15):
		clauses += " HAVING count(*) > 1 OR " + g.predicate(keys, 1)
	case g.chance(20):
		clauses += " HAVING count(*) >= 0 AND " + g.predicate(after, 1)
	}
	return clauses, after
}

// orderBy returns a total order of so many columns.
func (g *Generator) orderBy(columns int) string {
	return " ORDER BY " + join(g.r.Perm(columns), func(i int) string {
		return fmt.Sprint(i+1, g.direction())
	})
}

// fromWhere returns those two clauses, and the scope that they make.
func (g *Generator) fromWhere(s scope) (relation, scope) {
	var from relation
	if s.large {
		from, s.large = g.largeJoins(), false
	} else {
		from = g.joins(s)
	}
	s.own = from.columns
	var terms []string
	for len(s.outer) > 0 && g.chance(60-20*len(terms)) {
		terms = append(terms, g.link(s.own, s.outer))
	}
	for g.chance(50 - 20*len(terms)) {
		terms = append(terms, g.predicate(s, 1+g.r.IntN(2)))
	}
	if from.sql = " FROM " + from.sql; len(terms) > 0 {
		from.sql += " WHERE " + strings.Join(terms, pick(g, " AND ", " AND ", " AND ", " OR "))
	}
	return from, s
}

func (g *Generator) joinKind() string {
	return pick(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "SEMI JOIN", "ANTI JOIN")
}

func (g *Generator) joins(s scope) relation {
	left := g.item(s)
	for left.rows < enoughRows && g.chance(45-20*min(1, len(s.outer))) {
		if s.depth > 0 && g.chance(25) {
			s.own = left.columns
			right := g.derived(s.inner())
			right.sql = "LATERAL " + right.sql
			left = joined(left, pick(g, "JOIN", "LEFT JOIN"), right, pick(g, "true", g.link(left.columns, right.columns)))
			continue
		}
		if g.chance(25) {
			left = g.unusualJoin(left, s)
			continue
		}
		how, right := g.joinKind(), g.item(s)
		if g.chance(10) {
			third := g.item(s.flat())
			right = joined(right, g.joinKind(), third, g.link(right.columns, third.columns))
			right.sql = "(" + right.sql + ")"
		}
		on := g.link(left.columns, right.columns)
		both := scope{own: slices.Concat(left.columns, right.columns)}
		if both.outer = s.outer; how != "FULL JOIN" {
			both.depth = s.depth
		}
		for g.chance(30) {
			on += pick(g, " AND ", " AND ", " OR ") + pick(g, g.link(left.columns, right.columns), g.predicate(both, 1))
		}
		left = joined(left, how, right, on)
	}
	return left
}

func joined(left relation, how string, right relation, on string) relation {
	left.sql = fmt.Sprintf("%s %s %s ON %s", left.sql, how, right.sql, on)
	if how != "SEMI JOIN" && how != "ANTI JOIN" {
		left.columns, left.rows = slices.Concat(left.columns, right.columns), (left.rows+1)*(right.rows+1)
	}
	return left
}

func (g *Generator) item(s scope) relation {
	s.own = nil
	switch n := g.r.IntN(100); {
	case n < 22 && s.depth > 0:
		return g.derived(s.inner())
	case n < 27:
		r := relation{columns: outputs(g.someKinds()), rows: 1 + g.r.IntN(4)}
		rows := join(make([]int, r.rows), func(int) string {
			return "(" + join(r.columns, func(c column) string { return g.leaf(s, c.kind) }) + ")"
		})
		r.sql = "(VALUES " + rows + ")"
		names := join(r.columns, column.text)
		r = g.aliased(r)
		r.sql += "(" + names + ")"
		return r
	case g.chance(min(70, 2*len(g.named))) && len(g.named) > 0:
		return g.aliased(pick(g, g.named...))
	case g.chance(85):
		return g.table(pick(g, smallTables[2:]...))
	}
	return g.table(pick(g, smallTables...))
}

func (g *Generator) derived(s scope) relation {
	return g.aliased(parenthesised(g.compound(s, g.someKinds())))
}

func (g *Generator) table(t table) relation {
	r := relation{sql: t.name, rows: t.rows}
	for _, f := range fields {
		r.columns = append(r.columns, column{f.name, f.kind})
	}
	return g.aliased(r)
}

func (g *Generator) aliased(r relation) relation {
	alias := g.name("x")
	r.sql, r.columns = r.sql+" "+alias, slices.Clone(r.columns)
	for i := range r.columns {
		r.columns[i].sql = alias + "." + r.columns[i].sql
	}
	return r
}

// keyedJoin adds a table on a key that is unique in it, so that rows do not multiply.
func (g *Generator) keyedJoin(left relation, how string, t table) relation {
	right := g.table(t)
	other, _ := g.column(left.columns, huge)
	alias, _, _ := strings.Cut(other, ".")
	on := strings.NewReplacer("L", alias, "R", right.sql[len(t.name)+1:]).Replace(pick(g,
		"L.id = R.id", "L.ref = R.id", "L.n = R.id", "L.sparse = R.sparse", "L.ref = R.id and L.b = R.b", "L.id = R.id + 1",
		"L.ref::text = R.id::text", "L.ref::double = R.id", "L.ref is not distinct from R.id", "L.id = R.ref"))
	if g.chance(20) {
		on += " AND " + g.predicate(scope{own: right.columns}, 1)
	}
	return joined(left, how, right, on)
}

func (g *Generator) largeJoins() relation {
	r := g.table(pick(g, largeTables...))
	for range g.r.IntN(3) {
		r = g.keyedJoin(r, g.joinKind(), pick(g, pick(g, largeTables...), pick(g, largeTables...), pick(g, smallTables...)))
	}
	return r
}

// chain returns a join of up to more tables than are ordered exhaustively.
func (g *Generator) chain() relation {
	r := g.table(pick(g, smallTables[5:]...))
	for range 4 + g.r.IntN(12) {
		r = g.keyedJoin(r, pick(g, "JOIN", "LEFT JOIN", "LEFT JOIN", "LEFT JOIN", g.joinKind()), pick(g, smallTables[5:]...))
	}
	columns := outputs(g.someKinds())
	items := join(columns, func(c column) string { return g.leaf(scope{own: r.columns}, c.kind) + " AS " + c.sql })
	return relation{sql: "SELECT " + items + " FROM " + r.sql, columns: columns}
}
