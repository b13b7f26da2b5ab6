package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A Generator makes a database, and then queries on it.
type Generator struct {
	r     *rand.Rand
	names int
	named []relation // the views, and the CTEs that are in scope
	query *Query     // the one in the making
}

// A Query is a statement for both engines.
type Query struct {
	SQL     string
	Ordered bool // its rows have one right order
	MayFail bool // whether it does is the same for any plan
	params  []param
}

type param struct{ name, value string }

// Flags returns the arguments that give a job the query's parameters.
func (q *Query) Flags() (flags []string) {
	for _, p := range q.params {
		flags = append(flags, "-p="+p.name+"="+p.value)
	}
	return flags
}

// Inlined returns the statement with constants in place of its parameters.
func (q *Query) Inlined() string {
	sql := q.SQL
	for _, p := range slices.Backward(q.params) {
		sql = strings.ReplaceAll(sql, "@"+p.name, oracle.Quote(p.value))
	}
	return sql
}

// New returns a generator, and a database whose files are to go in dir.
func New(seed uint64, dir string) (*Generator, *Database, error) {
	g, db := &Generator{r: rand.New(rand.NewPCG(seed, 0))}, &Database{}
	for _, t := range slices.Concat(smallTables, largeTables) {
		if err := db.addTable(g.r, t, dir, pick(g, "parquet", "parquet", "csv", "json")); err != nil {
			return nil, nil, err
		}
	}
	for range 3 {
		view, name := g.selection(scope{}, g.someKinds()), g.name("v")
		statement := fmt.Sprintf("CREATE VIEW %s AS %s;\n", name, view.sql)
		db.DuckDB, db.RDDC, view.sql = db.DuckDB+statement, db.RDDC+statement, name
		g.named = append(g.named, view)
	}
	return g, db, nil
}

// Next returns another query. It returns few long ones, since one of those can take Go as
// long to compile as a hundred others.
func (g *Generator) Next() *Query {
	for {
		if q := g.anyQuery(); strings.Count(q.SQL, "SELECT") <= 4 && len(q.SQL) < 1200 || g.chance(15) {
			return q
		}
	}
}

func (g *Generator) anyQuery() *Query {
	q := &Query{}
	g.query = q
	var r relation
	switch n := g.r.IntN(1000); { // what costs most to compile or to run is rarest
	case n < 20:
		r, q.MayFail = g.fallible(), true
	case n < 25:
		r = g.chain()
	case n < 40:
		r = g.summary()
	case n < 43:
		r = g.star()
	case n < 46:
		r = g.windowed(scope{large: true}, g.someKinds())
	case n < 58:
		r = g.selection(scope{depth: g.r.IntN(2), large: true}, g.someKinds())
	case n < 450:
		r = g.computed()
	default:
		r = g.compound(scope{depth: pick(g, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, pick(g, 1, 2, 3))}, g.someKinds())
	}
	if q.SQL, q.Ordered = r.sql, r.ordered; !r.ordered && len(r.columns) > 0 && g.chance(15) {
		q.SQL, q.Ordered = q.SQL+g.orderBy(len(r.columns)), true
	}
	g.query = nil
	q.params = slices.DeleteFunc(q.params, func(p param) bool { return !strings.Contains(q.SQL, "@"+p.name+":") })
	return q
}

// computed returns a query of expressions and a filter on one table.
func (g *Generator) computed() relation {
	from, columns := g.table(pick(g, smallTables[5:]...)), outputs(g.someKinds())
	s := scope{own: from.columns}
	items := join(columns, func(c column) string { return g.expr(s, c.kind, 2+g.r.IntN(2)) + " AS " + c.sql })
	return relation{sql: "SELECT " + items + " FROM " + from.sql + pick(g, "", " WHERE "+g.predicate(s, 2)), columns: columns}
}

// fallible returns a query that evaluates something which may fail, for all rows.
func (g *Generator) fallible() relation {
	e := pick(g, "h + k", "h * n", "-h", "abs(h)", "ti * ti * ti", "n // k", "h % k", "h::INTEGER", "s::INTEGER", "d::INTEGER",
		"w * w", "w::DECIMAL(18,2)", "m::DECIMAL(3,2)", "dt + h::INTEGER", "sum(w)", "k << n",
		"CASE WHEN k <> 0 THEN n // k END", "CASE WHEN s = '1' THEN s::INTEGER ELSE k END", "coalesce(id, 1 // (id - id))",
		"(SELECT y.s FROM t3 y WHERE y.k = x.k)", "(SELECT y.s FROM t2 y WHERE y.id > x.id + 2)", "(SELECT id FROM t2 WHERE b)")
	return relation{sql: fmt.Sprintf("SELECT %s AS c0 FROM %s x", e, pick(g, smallTables[1:]...).name)}
}

// summary returns a query whose result is not fit to compute on or sort by: it is rounded, or
// all that is certain of it is its size.
func (g *Generator) summary() relation {
	from, s := g.fromWhere(scope{large: g.chance(20)})
	if g.chance(50) {
		return relation{sql: fmt.Sprintf("SELECT count(*) FROM (SELECT %s%s LIMIT %d OFFSET %d)",
			g.leaf(s, text), from.sql, pick(g, 0, 3, 1024, 70_000), pick(g, 0, 0, 5, 2000))}
	}
	return relation{sql: fmt.Sprintf("SELECT %s(%s%s), avg(%s), %s%s GROUP BY 3",
		pick(g, "avg", "stddev", "var_pop"), pick(g, "", "DISTINCT "), g.expr(s, pick(g, small, money), 1), g.expr(s, float, 1), g.expr(s, small, 1), from.sql)}
}

func (g *Generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *Generator) chance(percent int) bool { return g.r.IntN(100) < percent }

func pick[T any](g *Generator, items ...T) T { return items[g.r.IntN(len(items))] }

// kind favours those whose values often meet.
func (g *Generator) kind() kind {
	return pick(g, small, small, text, kind(g.r.IntN(int(kinds))), kind(g.r.IntN(int(kinds))))
}

func (g *Generator) someKinds() []kind {
	all := make([]kind, 1+g.r.IntN(4))
	for i := range all {
		all[i] = g.kind()
	}
	return all
}
