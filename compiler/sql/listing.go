package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
)

// A listing is a table that has no files, but the rows that INSERT has given it.
type listing struct {
	table *ir.Table
	text  strings.Builder // of its declaration and the statements that gave the rows
	contents
}

type contents struct {
	rows    [][]ir.Expr // of VALUES, which are constants of each query that reads them
	results []inserted
}

// An inserted is the result of a query, as CREATE TABLE ... AS would keep it.
type inserted struct {
	*ir.Table
	after int // so many of the constant rows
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
	d := s.lookup(st.Name, s.declarations)
	l := cmp.Or(s.listed(st.Name), s.startListing(d))
	if l == nil {
		return false
	}
	if d.checkPresent(st.Name); st.Partition != nil {
		panic(st.Name.Errorf("table %s has no files, and so no partitions", d.name))
	}
	q, b := &ir.Query{Text: text, Origin: s.origin(st.Name)}, newBinder(s)
	r := b.bind(parse(s.file.Text, st.Query), s.declarations)
	b.checkReadable(st.Name, r.columns()...)
	fields := insertedFields(st, l.table, r, nil, nil)
	if len(fields) != len(r.outputs) {
		panic(st.Name.Errorf("the rows have %s, but %s takes %d", count(len(r.outputs), "column"), d.name, len(fields)))
	}
	if st.Overwrite {
		l.contents = contents{}
	}
	if values, ok := r.plan.(*ir.Values); ok && slices.Equal(values.Cols, r.columns()) {
		for _, given := range values.Rows {
			l.add(fields, given, st.Name)
		}
	} else {
		r = b.asRowsOf(l.table, fields, r, st.Name)
		b.views = append(b.views, l.table.Declaration(""))
		q.Plan, q.Outputs, q.Tables, q.Columns = r.plan, r.outputs, b.tables, b.columns
		t := s.derive(&command.CacheTable{Name: st.Name, Lazy: true}, q, b)
		l.results, s.snapshots[t] = append(l.results, inserted{t, len(l.rows)}), true
	}
	l.text.WriteString(text)
	return true
}

// startListing makes a listing of a table that has no files, or else returns nil.
func (s *script) startListing(d *declaration) *listing {
	if d == nil || d.table == nil {
		return nil
	}
	t := d.table
	l := &listing{table: t}
	switch {
	case s.snapshots[t.FirstVersion()]:
		l.table, l.results = &ir.Table{Table: table.Table{Name: t.Name}}, []inserted{{t, 0}}
		for _, field := range t.Fields {
			l.table.Fields = append(l.table.Fields, table.Field{Name: field.Name, Type: field.Type})
		}
	case t.Format != nil || t.Cached || s.settled[t]:
		return nil
	default:
		s.Tables = slices.DeleteFunc(s.Tables, func(other *ir.Table) bool { return other == t })
	}
	l.text.WriteString(l.table.Declaration(""))
	d.table, d.view = nil, &view{listing: l}
	return l
}

// asRowsOf returns rows with all columns of a table, given the field that each of theirs is for.
func (b *binder) asRowsOf(t *ir.Table, fields []int, r relation, at lex.Token) relation {
	var defs []ir.Def
	var outputs []ir.Output
	for i, field := range t.Fields {
		var cell ir.Expr = ir.Null(field.Type)
		if from := slices.Index(fields, i); from >= 0 {
			cell = typed(ir.NewCast(r.outputs[from].Column, field.Type)).at(at)
		}
		if field.NotNull {
			cell = ir.Required(cell, field.Name)
		}
		column := b.columns.New(field.Name, field.Type)
		defs, outputs = append(defs, ir.Def{Column: column, Expr: cell}), append(outputs, ir.Output{Name: field.Name, Column: column})
	}
	return relation{ir.Extend(r.plan, defs...), outputs}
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

// listing binds a use of the rows that a listing has now, in the order in which it got them.
func (b *binder) listing(l *listing, at lex.Token) relation {
	b.views = append(b.views, l.text.String())
	b.spend(at, (len(l.rows)+len(l.results))*len(l.table.Fields))
	if len(l.results) == 0 {
		return b.constants(l.table, l.rows)
	}
	all := b.constants(l.table, nil)
	union, taken := &ir.Union{Cols: all.columns()}, 0
	add := func(r relation) {
		union.Inputs, union.Sources = append(union.Inputs, r.plan), append(union.Sources, r.columns())
	}
	for _, result := range l.results {
		if result.after > taken {
			add(b.constants(l.table, l.rows[taken:result.after]))
		}
		add(b.scan(result.Table))
		taken = result.after
	}
	if len(l.rows) > taken {
		add(b.constants(l.table, l.rows[taken:]))
	}
	return relation{union, all.outputs}
}

func (b *binder) constants(t *ir.Table, rows [][]ir.Expr) (r relation) {
	for _, field := range t.Fields {
		r.outputs = append(r.outputs, ir.Output{Name: field.Name, Column: b.columns.New(field.Name, field.Type)})
	}
	r.plan = &ir.Values{Cols: r.columns(), Rows: slices.Clip(rows)}
	return r
}

// tables returns those that hold the rows of a declaration.
func (d *declaration) tables() (tables []*ir.Table) {
	switch {
	case d.table != nil:
		return []*ir.Table{d.table}
	case d.view != nil && d.view.listing != nil:
		for _, result := range d.view.listing.results {
			tables = append(tables, result.Table)
		}
	}
	return tables
}
