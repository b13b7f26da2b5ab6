package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/shell"
	"github.com/rddc/rddc/runtime/table"
)

func (s *script) cacheTable(st *shell.CacheTable) {
	switch d := s.lookup(st.Name, s.declarations); {
	case d == nil:
		panic(s.noSuchTable(st.Name, nil))
	case d.view != nil:
		panic(st.Name.Errorf("%s is a view, and only tables can be cached", d.name).WithHint("cache the tables that it reads"))
	case d.table != nil:
		arrange(&d.table.Table, st)
	}
}

// arrange makes t a cached table, in the order that the statement asks for.
func arrange(t *table.Table, st *shell.CacheTable) {
	t.Cached, t.DistributeBy, t.SortBy = true, nil, nil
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
