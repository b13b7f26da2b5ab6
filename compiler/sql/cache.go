package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
)

// A query reads a table as the statements before it have left it, also through a view
// that is older than they. So once a query has read a table, a change to its caching
// makes a new version of it.

func (s *script) cacheTable(st *command.CacheTable) {
	if st.Query != nil {
		s.checkFree(st.Name, false)
		s.cacheQuery(st)
		return
	}
	if s.listed(st.Name) != nil {
		return
	}
	d := s.cacheable(st.Name)
	wanted := d.table.Table
	arrange(&wanted, st)
	same := slices.Equal(wanted.DistributeBy, d.table.DistributeBy) && slices.Equal(wanted.SortBy, d.table.SortBy)
	if d.table.Cached && (same || !wanted.Arranged()) {
		d.table.Lazy = d.table.Lazy && st.Lazy
		return
	}
	if s.settled[d.table] {
		s.newVersion(d)
	}
	d.table.Table = wanted
}

func (s *script) uncacheTable(st *command.UncacheTable) {
	if d := s.lookup(st.Name, s.declarations); st.IfExists && !d.exists() || s.listed(st.Name) != nil {
		return
	}
	d := s.cacheable(st.Name)
	s.Uncached, s.settled[d.table] = append(s.Uncached, d.table), true
	switch {
	case d.table.Derived != nil:
		d.dropped = s.origin(st.Name).String()
	case d.table.Cached:
		s.newVersion(d)
		d.table.Cached, d.table.Lazy, d.table.DistributeBy, d.table.SortBy = false, false, nil, nil
	}
}

// cacheable returns the declaration of the table that a statement names.
func (s *script) cacheable(name lex.Token) *declaration {
	d := s.lookup(name, s.declarations)
	switch {
	case d == nil:
		panic(s.noSuchTable(name, nil))
	case d.view != nil:
		panic(name.Errorf("%s is a view, and only tables can be cached", d.name).
			WithHint("cache its rows with CACHE TABLE name AS SELECT * FROM " + d.name))
	case d.table == nil:
		panic(errFollowOn)
	}
	d.checkPresent(name)
	return d
}

const goneHint = "it was the result of a query, and had no files of its own"

func (d *declaration) checkPresent(at lex.Token) {
	if d.dropped != "" {
		panic(at.Errorf("table %q is gone since the UNCACHE TABLE at %s", d.name, d.dropped).WithHint(goneHint))
	}
	if d.outdated != "" {
		panic(at.Errorf("%s", d.outdated).WithHint(snapshotHint))
	}
}

// newVersion gives a declaration a copy of its table, for the statements that follow.
func (s *script) newVersion(d *declaration) {
	old := d.table
	d.table = &ir.Table{Table: old.Table, First: old.FirstVersion(), Derived: old.Derived}
	s.Tables = slices.Insert(s.Tables, slices.Index(s.Tables, old)+1, d.table)
}

// settle notes that a query reads the tables as they are now.
func (s *script) settle(tables []*ir.Table) {
	for _, t := range tables {
		s.settled[t] = true
	}
}

// cacheQuery declares the table of CACHE TABLE ... AS.
func (s *script) cacheQuery(st *command.CacheTable) {
	q, b := s.bindQuery(st.Query)
	s.declare(st.Name, declaration{table: s.derive(st, q, b)})
}

// derive adds the table that keeps the result of a query.
func (s *script) derive(st *command.CacheTable, q *ir.Query, b *binder) *ir.Table {
	if params := b.paramsInOrder(); len(params) > 0 {
		panic(params[0].first.Errorf("a cached query cannot use the parameter @%s", params[0].Name).
			WithHint("use it in the queries that read " + st.Name.Text))
	}
	if ir.ReadsClock(q.Plan) {
		panic(st.Name.Errorf("a cached query cannot use the current time").WithHint("its rows would go stale; use it in the queries that read " + st.Name.Text))
	}
	if len(b.goFuncs) > 0 {
		panic(st.Name.Errorf("a cached query cannot call the Go function %s", b.goFuncs[0]).
			WithHint("a change to the function would go unnoticed; call it in the queries that read " + st.Name.Text))
	}
	t := &ir.Table{Table: table.Table{Name: st.Name.Text}, Derived: &ir.Derivation{Query: q, Views: b.views}}
	for _, output := range q.Outputs {
		if slices.ContainsFunc(t.Fields, func(f table.Field) bool { return strings.EqualFold(f.Name, output.Name) }) {
			panic(st.Name.Errorf("%s would have two columns named %q", t.Name, output.Name).WithHint("rename one with AS"))
		}
		t.Fields = append(t.Fields, table.Field{Name: output.Name, Type: output.Column.T})
	}
	arrange(&t.Table, st)
	s.settle(q.Tables)
	s.Tables = append(s.Tables, t)
	return t
}

// arrange makes t a cached table, in the order that the statement asks for.
func arrange(t *table.Table, st *command.CacheTable) {
	t.Cached, t.Lazy, t.DistributeBy, t.SortBy = true, st.Lazy, nil, nil
	for _, column := range st.DistributeBy {
		t.DistributeBy = append(t.DistributeBy, keyField(t, column, t.DistributeBy))
	}
	var sorted []int
	for i, key := range st.SortBy {
		sorted = append(sorted, keyField(t, key.Column, sorted))
		t.SortBy = append(t.SortBy, table.SortKey{Field: sorted[i], Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
}

// keyField returns the index of a field that is not among the earlier keys.
func keyField(t *table.Table, column lex.Token, earlier []int) int {
	var names []string
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, column.Text) })
	switch {
	case i < 0:
		panic(column.Errorf("%s has no column %q", t.Name, column.Text).WithHint(diag.DidYouMean(column.Text, names)))
	case t.Fields[i].Unsupported != "":
		panic(column.Unsupported("a column of type " + t.Fields[i].Unsupported))
	case slices.Contains(earlier, i):
		panic(column.Errorf("column %q is named twice", column.Text))
	}
	return i
}
