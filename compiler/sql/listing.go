package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A listing is a table that has no files, but the rows that INSERT ... VALUES has given it.
// They are constants of each query that reads it.
type listing struct {
	table *ir.Table
	rows  [][]ir.Expr
	text  strings.Builder // of its declaration and the statements that gave the rows
}

// listed returns the listing that a name means, or nil.
func (s *script) listed(name lex.Token) *listing {
	if d := s.lookup(name, s.declarations); d != nil && d.view != nil {
		return d.view.listing
	}
	return nil
}

// list binds an INSERT if its table has no files, and reports whether it did.
func (s *script) list(st *command.Insert, text string) bool {
	l, d := s.listed(st.Name), s.lookup(st.Name, s.declarations)
	if l == nil {
		if d == nil || d.table == nil || d.table.Format != nil || d.table.Cached || s.settled[d.table] || !st.Query.At("values") {
			return false
		}
		l = &listing{table: d.table}
		l.text.WriteString(d.table.Declaration(""))
		s.Tables = slices.DeleteFunc(s.Tables, func(t *ir.Table) bool { return t == d.table })
		d.table, d.view = nil, &view{listing: l}
	}
	r := newBinder(s).bind(parse(s.file.Text, st.Query), s.declarations)
	values, ok := r.plan.(*ir.Values)
	if !ok || st.Overwrite || st.Partition != nil || st.ByName {
		panic(st.Name.Errorf("table %s has no files, so it takes only INSERT INTO ... VALUES", d.name).WithHint("use CREATE TABLE ... AS"))
	}
	fields := insertedFields(st, l.table, r, nil, nil)
	if len(fields) != len(r.outputs) {
		panic(st.Name.Errorf("the rows have %s, but %s takes %d", count(len(r.outputs), "column"), d.name, len(fields)))
	}
	for _, given := range values.Rows {
		l.add(fields, given, st.Name)
	}
	l.text.WriteString(text)
	return true
}

func (l *listing) add(fields []int, given []ir.Expr, at lex.Token) {
	row := make([]ir.Expr, len(l.table.Fields))
	for i, field := range l.table.Fields {
		row[i] = ir.Null(field.Type)
		if from := slices.Index(fields, i); from >= 0 {
			row[i] = ir.Rewrite(typed(ir.NewCast(given[from], field.Type)).at(at), ir.Fold)
		}
		c, ok := row[i].(*ir.Const)
		switch {
		case !ok:
			panic(at.Errorf("column %q takes a constant of type %s, not %.100s", field.Name, field.Type, ir.FormatExpr(given[slices.Index(fields, i)])))
		case c.Value == nil && field.NotNull:
			panic(at.Errorf("column %q is NOT NULL, but is given NULL", field.Name))
		}
	}
	l.rows = append(l.rows, row)
}

// listing binds a use of the rows that a listing has now.
func (b *binder) listing(l *listing, at lex.Token) relation {
	b.views = append(b.views, l.text.String())
	b.spend(at, len(l.rows)*len(l.table.Fields))
	var r relation
	for _, field := range l.table.Fields {
		r.outputs = append(r.outputs, ir.Output{Name: field.Name, Column: b.columns.New(field.Name, field.Type)})
	}
	r.plan = &ir.Values{Cols: r.columns(), Rows: slices.Clip(l.rows)}
	return r
}
