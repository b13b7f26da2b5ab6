package differential

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A column is any SQL that an expression may use as a leaf.
type column struct {
	sql  string
	kind kind
}

// A scope is what an expression or a query may use.
type scope struct {
	own, outer []column
	depth      int  // how many more levels of queries may nest
	large      bool // whether the query is to read the large tables
}

// inner returns the scope of a subquery.
func (s scope) inner() scope { return scope{outer: slices.Concat(s.outer, s.own), depth: s.depth - 1} }

// flat returns s without room for subqueries.
func (s scope) flat() scope { s.depth = 0; return s }

// forms are the expressions of each kind. A capital letter after $ stands for an
// operand: see operandKinds, and T for the kind itself.
var forms = [kinds][]string{
	small: {"(($I::INTEGER + $I) % 9)", "($I::BIGINT * $I % 7)", "($I::INTEGER - $I)", "(-($I))", "abs($I)", "($H % 5)", "length($S)", "($I // 2)",
		"($I // nullif($I, 0))", "($I & $I)", "$B::INTEGER", "month($D)", "sign($M)", "strpos($S, $S)", "$M::SMALLINT"},
	huge:      {"$I::BIGINT", "($H // 3)", "($D - $D)", "xor($H, $H)", "year($P)"},
	text:      {"($S || $S)", "upper($S)", "substring($S, 2)", "left($S, $I)", "concat($S, $I)", "$H::VARCHAR", "trim($S, 'a')", "replace($S, 'a', $S)", "$D::VARCHAR"},
	money:     {"($M + $M)", "($M - $I::INTEGER)", "(-($M))", "($M * 2)", "$I::DECIMAL(9,2)", "floor($M)::DECIMAL(12,1)"},
	wide:      {"$M::DECIMAL(38,4)", "($W + $W)", "(-($W))", "$H::DECIMAL(38,4)", "abs($W)"},
	float:     {"($F + $F)", "($F * 2)", "($F - $I)", "(-($F))", "($I / 4)", "$M::DOUBLE", "abs($F)", "floor($F)"},
	date:      {"($D + $I::INTEGER)", "$P::DATE", "last_day($D)"},
	timestamp: {"($D + $V)", "($P - $V)", "$D::TIMESTAMP", "date_trunc('month', $P)"},
	interval:  {"to_days($I::INTEGER % 20)"},
	list: {"[$I::INTEGER, $I::INTEGER]", "($L || $L)", "$L[2:]", "list_sort($L)", "list_reverse($L)", "list_append($L, $I::INTEGER)",
		"list_transform($L, lambda v: (v + $I::INTEGER) % 9)", "list_filter($L, lambda v: v <> $I)", "list_sort(list_distinct($L))"},
	pair:     {"{a: $I::INTEGER, b: $S}", "{a: $R.a, b: $S}"},
	fraction: {"abs($X)", "(-($X))", "$M::FLOAT"},
	unsigned: {"($U // 2::UBIGINT)", "($U & $U)", "abs($I::INTEGER)::UBIGINT"},
	instant:  {"$P::TIMESTAMPTZ", "($Z + INTERVAL 1 DAY)"},
	clock:    {"$P::TIME", "($C + INTERVAL 13 HOUR)"},
	uuid:     {"md5($S)::UUID"},
	boolean: {"($B AND $B)", "($B OR $B)", "($B OR $B)", "(NOT $B)", "(NOT $B)", "($B IS TRUE)", "($B IS NOT FALSE)", "($B AND $B OR $B AND $B)",
		"($S LIKE 'a%')", "($S NOT LIKE '%b%')", "($S LIKE '%a_c%')", "($S ILIKE '%B')", "contains($S, $S)", "($S LIKE $S)",
		"($I < $M)", "($H = $I)", "($D <= $P)", "($I = $F)", "($W > $M)", "($I >= 2.5)", "($H < 3000000000)", "($I = $M)",
		"($X = 43.96)", "($X >= 0.1)", "($X < 0.1e0)", "($X IN (0.1, -4.45, 1))", "($U > $H)", "($Z <= $P)", "($M > 2.499)", "($D < TIMESTAMP '2024-02-29 00:00:01')"},
}

var (
	commonForms  = []string{"CASE WHEN $B THEN $T ELSE $T END", "CASE WHEN $B THEN $T WHEN $B THEN $T END", "CASE $I WHEN 1 THEN $T WHEN $I THEN $T ELSE $T END", "coalesce($T, $T)", "coalesce($T, $T, $T)", "nullif($T, $T)", "greatest($T, $T)"}
	testForms    = []string{"($T IS NULL)", "($T IS NOT NULL)", "($T BETWEEN $T AND $T)", "($T IS DISTINCT FROM $T)", "($T IS NOT DISTINCT FROM $T)", "($T IN ($T, $T))"}
	operandKinds = map[byte]kind{'I': small, 'H': huge, 'S': text, 'M': money, 'W': wide, 'F': float, 'B': boolean, 'D': date, 'P': timestamp, 'V': interval,
		'L': list, 'R': pair, 'X': fraction, 'U': unsigned, 'Z': instant, 'C': clock}
)

// expr returns an expression of at most size levels.
func (g *Generator) expr(s scope, k kind, size int) string {
	switch {
	case k == boolean && size > 0:
		return g.predicate(s, size)
	case s.depth > 0 && g.chance(10):
		return g.scalar(s.inner(), k)
	case size <= 0 || g.chance(45):
		return g.leaf(s, k)
	case g.chance(35):
		return g.fill(s, pick(g, commonForms...), k, size)
	case libraryForms[k] != nil && g.chance(30):
		return "(" + g.fill(s, pick(g, libraryForms[k]...), k, size) + ")"
	}
	return g.fill(s, pick(g, forms[k]...), k, size)
}

func (g *Generator) fill(s scope, form string, self kind, size int) string {
	parts := strings.Split(form, "$")
	s.depth = min(s.depth, pick(g, 0, s.depth)) // or subqueries would crowd out all else
	for i, part := range parts[1:] {
		k, ok := operandKinds[part[0]]
		if !ok {
			k = self
		}
		if strings.Contains(form, "lambda") { // which takes no subquery
			s.depth = 0
		}
		operand := g.expr(s, k, size-1)
		if k == list || k == pair { // a subscript or a field may follow
			operand = "(" + operand + ")"
		}
		parts[i+1] = operand + part[1:]
	}
	return strings.Join(parts, "")
}

func (g *Generator) leaf(s scope, k kind) string {
	columns := s.own
	if len(s.outer) > 0 && g.chance(20) {
		columns = s.outer
	}
	if c, ok := g.column(columns, k); ok && g.chance(85) {
		return c
	}
	return g.constant(k)
}

func (g *Generator) column(columns []column, k kind) (string, bool) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.kind != k })
	if len(columns) == 0 {
		return "", false
	}
	return pick(g, columns...).sql, true
}

func (g *Generator) constant(k kind) string {
	value := pick(g, samples[k]...)
	switch {
	case g.chance(6):
		return "NULL::" + kindTypes[k]
	case g.query != nil && g.chance(12):
		p := param{g.name("p"), value}
		g.query.params = append(g.query.params, p)
		return "@" + p.name + "::" + kindTypes[k]
	case k == boolean || k == small && value[0] != '-':
		return value
	}
	return typed(value, k)
}

func typed(value string, k kind) string { return oracle.Quote(value) + "::" + kindTypes[k] }

func (g *Generator) comparison() string { return pick(g, "=", "=", "<>", "<", "<=", ">", ">=") }

func (g *Generator) predicate(s scope, size int) string {
	k := g.kind()
	if len(s.own) > 0 && g.chance(70) {
		k = pick(g, s.own...).kind
	}
	switch n := g.r.IntN(100); {
	case s.depth > 0 && g.chance(35):
		return g.quantified(s, k)
	case n < 20:
		return fmt.Sprintf("(%s %s %s)", g.expr(s, k, size-1), g.comparison(), g.constant(k))
	case n < 40:
		return g.fill(s, "($T "+g.comparison()+" $T)", k, size)
	case n < 55:
		return g.fill(s, pick(g, testForms...), k, size)
	case n < 63:
		items := join(make([]kind, 1+g.r.IntN(7)), func(kind) string { return g.constant(k) })
		return fmt.Sprintf("(%s %s (%s))", g.expr(s, k, size-1), pick(g, "IN", "NOT IN"), items)
	case n < 68:
		return g.fill(s, pick(g, commonForms...), boolean, size)
	case n < 75:
		return g.fill(s, pick(g, libraryForms[boolean]...), boolean, size)
	}
	return g.fill(s, pick(g, forms[boolean]...), boolean, size+g.r.IntN(2))
}

// link returns a comparison between two sets of columns.
func (g *Generator) link(left, right []column) string {
	for range 8 {
		k := g.kind()
		a, okA := g.column(left, k)
		b, okB := g.column(right, k)
		if okA && okB {
			if g.chance(15) {
				a, b = g.expr(scope{own: left}, k, 1), g.expr(scope{own: right}, k, 1)
			}
			return fmt.Sprintf("(%s %s %s)", a, pick(g, "=", "=", "=", "=", "IS NOT DISTINCT FROM", g.comparison(), g.comparison()), b)
		}
	}
	return g.predicate(scope{own: slices.Concat(left, right)}, 1)
}

// quantified returns a test on the rows of a subquery.
func (g *Generator) quantified(s scope, k kind) string {
	if other := g.kind(); g.chance(10) { // DuckDB takes these only uncorrelated
		return fmt.Sprintf("((%s, %s) %s (%s))", g.leaf(s, k), g.leaf(s, other), pick(g, "IN", "NOT IN"), g.compound(scope{}, []kind{k, other}).sql)
	}
	rows := g.compound(s.inner(), []kind{k}).sql
	if g.chance(35) {
		return fmt.Sprintf("(%s (%s))", pick(g, "EXISTS", "NOT EXISTS"), rows)
	}
	operator := pick(g, "IN", "IN", "NOT IN", g.comparison()+" ANY", g.comparison()+" ALL")
	return fmt.Sprintf("(%s %s (%s))", g.expr(s.flat(), k, 1), operator, rows)
}

// scalar returns a subquery that has at most one row.
func (g *Generator) scalar(s scope, k kind) string {
	if g.chance(35) {
		return fmt.Sprintf("(SELECT * FROM (%s) %s%s LIMIT 1%s)", g.compound(s, []kind{k}).sql, g.name("x"), g.orderBy(1), pick(g, "", "", " OFFSET 1"))
	}
	from, s := g.fromWhere(s)
	return fmt.Sprintf("(SELECT %s%s%s)", g.aggregate(s, k), from.sql, pick(g, "", "", "", " HAVING count(*) <> 1", " HAVING count(*) < 3"))
}

// aggregate returns a call whose result is of the given kind.
func (g *Generator) aggregate(s scope, k kind) string { return g.aggregateOver(s, k, "") }

// aggregateOver is aggregate with a window, unless that is empty.
func (g *Generator) aggregateOver(s scope, k kind, window string) string {
	call := func(name string, k kind) string {
		// An aggregate of none of its own query's columns would belong to the outer one.
		arg, anchor := g.expr(scope{own: s.own, depth: s.depth}, k, 1), pick(g, s.own...).sql
		if len(s.outer) > 0 && (strings.Contains(arg, "SELECT") || g.chance(20)) {
			arg = fmt.Sprintf("CASE WHEN %s IS NULL THEN %s ELSE %s END", anchor, g.leaf(s, k), arg)
		}
		if !strings.Contains(window, "EXCLUDE") && name != "arg_max" && g.chance(33) {
			arg = "DISTINCT " + arg
		}
		switch {
		case name == "count" && g.chance(40):
			arg = "*"
		case name == "arg_max":
			arg += ", " + arg
		}
		if g.chance(20) {
			return fmt.Sprintf("%s(%s) FILTER (WHERE %s)", name, arg, g.predicate(scope{own: s.own}, 1)) + window
		}
		return name + "(" + arg + ")" + window
	}
	switch {
	case g.chance(30):
	case gathered[k] != nil && !strings.Contains(window, "EXCLUDE") && g.chance(25):
		return g.gathering(s, k, window)
	case k == small:
		return pick(g, "("+call("count", g.kind())+" % 100)", "("+call("sum", small)+" % 100)::INTEGER")
	case k == huge:
		return pick(g, call("count", g.kind()), call("sum", small)+"::BIGINT", call(pick(g, "bit_or", "bit_xor"), huge))
	case k == wide:
		return call("sum", pick(g, money, wide)) + "::DECIMAL(38,4)"
	case k == float:
		return pick(g, call("sum", float), call("sum", float), call("median", small))
	case k == boolean:
		return call(pick(g, "bool_and", "bool_or"), boolean)
	}
	return call(pick(g, "min", "max", "min", "max", "arg_max"), k)
}
