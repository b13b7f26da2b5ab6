package sql

import (
	"cmp"
	"slices"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
)

// This file binds the statements that ask about the script and not about its data.

func (s *script) describe(st lex.Statement, parsed *command.Describe) {
	var fields []table.Field
	if d := s.lookup(parsed.Name, s.declarations); parsed.Name.Text != "" && d.exists() {
		fields = s.fieldsOf(d)
	} else {
		b := newBinder(s)
		fields = b.fields(b.bind(parse(s.file.Text, parsed.Query), s.declarations))
	}
	var rows [][]*string
	for _, f := range fields {
		nullable := map[bool]string{false: "YES", true: "NO"}[f.NotNull]
		rows = append(rows, []*string{&f.Name, new(cmp.Or(f.Unsupported, f.Type.String())), &nullable, nil, nil, nil})
	}
	s.answer(st, []string{"column_name", "column_type", "null", "key", "default", "extra"}, rows)
}

// fieldsOf returns the columns of a table or a view.
func (s *script) fieldsOf(d *declaration) []table.Field {
	switch {
	case d.table != nil && d.table.Derived != nil:
		fields := slices.Clone(d.table.Fields)
		for i := range fields {
			fields[i].NotNull = false // what the planner has found is no constraint
		}
		return fields
	case d.table != nil:
		return d.table.Fields
	case d.view == nil:
		panic(errFollowOn)
	case d.view.listing != nil:
		return d.view.listing.table.Fields
	}
	b := newBinder(s)
	return b.fields(b.view(d.view, lex.Token{Text: d.name}, d.number))
}

// fields describes a relation's columns. As in DuckDB, only a table's own are NOT NULL.
func (b *binder) fields(r relation) (fields []table.Field) {
	var declared ir.ColumnSet
	ir.WalkPlan(r.plan, func(p ir.Plan) {
		if scan, ok := p.(*ir.Scan); ok && scan.Table.Derived == nil {
			declared = declared.Union(ir.Nullability{}.NotNull(scan))
		}
	})
	notNull := ir.Nullability{}.NotNull(r.plan)
	for _, out := range r.outputs {
		c := out.Column
		fields = append(fields, table.Field{
			Name: out.Name, Type: cmp.Or(c.T, ir.Integer), Unsupported: b.unreadable[c],
			NotNull: declared.Has(c) && notNull.Has(c),
		})
	}
	return fields
}

func (s *script) showTables(st lex.Statement) {
	var rows [][]*string
	for _, d := range s.present() {
		rows = append(rows, []*string{&d.name})
	}
	s.answer(st, []string{"name"}, rows)
}

func (s *script) answer(st lex.Statement, columns []string, rows [][]*string) {
	q := &ir.Query{Text: s.text(st.Cursor()), Origin: s.origin(st.Tokens[0])}
	q.List(columns, rows)
	s.Queries = append(s.Queries, q)
}

func (s *script) explain(st lex.Statement, parsed *command.Explain) {
	before := len(s.Queries)
	s.statement(lex.Statement{Comments: st.Comments, Tokens: parsed.Statement})
	if len(s.Queries) == before {
		panic(st.Tokens[0].Errorf("this statement runs no query, so there is nothing to explain"))
	}
	s.Queries[before].Explain, s.Queries[before].Analyze = !parsed.Analyze, parsed.Analyze
}
