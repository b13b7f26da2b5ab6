package sql

import (
	"slices"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/table"
)

// write binds a statement that writes the rows of a query. Aim turns those into the rows
// that are written, and says where they go.
func (s *script) write(st lex.Statement, query *lex.Cursor, note *annotation, aim func(*binder, relation) (relation, *ir.Write)) {
	q, b := &ir.Query{Text: s.text(st.Cursor()), Origin: s.origin(st.Tokens[0]), Mode: ir.Exec}, newBinder(s)
	if note != nil {
		if note.mode != ir.Exec {
			panic(note.name.Errorf("this statement gives no rows").WithHint("annotate it with :exec"))
		}
		s.claimName(note.name, q.Origin.String())
		q.Name, q.Doc = note.name.Text, note.doc
	}
	parsed := parse(s.file.Text, query)
	r := b.bind(parsed, s.declarations)
	b.checkReadable(parsed.first, r.columns()...)
	r, q.Write = aim(b, r)
	q.Plan, q.Outputs, q.Tables, q.Columns, q.Params = r.plan, r.outputs, b.tables, b.columns, b.paramList()
	s.settle(q.Tables)
	s.Queries = append(s.Queries, q)
	s.wrote(q)
}

func (s *script) copyTo(st *command.Copy, b *binder, r relation) (relation, *ir.Write) {
	w := &ir.Write{Path: &ir.Const{T: ir.Varchar, Value: st.Path.Text}}
	if st.Path.Kind == lex.Param {
		w.Path = b.paramAs(st.Path, ir.Varchar)
	} else {
		w.Location = checkLocation(st.Path)
	}
	switch name := output.FormatOf(w.Location); {
	case st.Format != nil:
		w.Format = s.outputFormat(*st.Format, st.Format.Key())
	case name != "":
		w.Format = s.outputFormat(st.Path, name)
	default:
		panic(st.Path.Errorf("cannot tell the format from the path").WithHint("add (FORMAT parquet), or csv, json or text"))
	}
	given := map[string]bool{}
	for _, option := range st.Options {
		if name := option.Name.Key(); given[name] || name == "format" {
			panic(option.Name.Errorf("option %q is given twice", option.Name.Text))
		}
		given[option.Name.Key()] = true
		if err := w.Set(option.Name.Key(), option.Value.Text); err != nil {
			panic(option.Name.Errorf("%v", err))
		}
	}
	var names []string
	types := make([]ir.Type, len(r.outputs))
	for i, out := range r.outputs {
		if types[i] = out.Column.T; types[i] == ir.Unknown { // a column of bare NULLs
			types[i] = ir.Integer
		}
		names = append(names, out.Name)
	}
	for i, name := range table.UniqueNames(names) {
		w.Fields = append(w.Fields, table.Field{Name: name, Type: types[i]})
	}
	for _, column := range st.PartitionBy {
		if err := w.PartitionBy(column.Text); err != nil {
			panic(column.Errorf("%v", err).WithHint(diag.DidYouMean(column.Text, slices.DeleteFunc(names, func(n string) bool { return n == column.Text }))))
		}
	}
	return b.finishWrite(st.Path, b.convert(st.Path, r, types), w), w
}

// paramAs returns a parameter that must be of the given type.
func (b *binder) paramAs(at lex.Token, t ir.Type) ir.Expr {
	p := b.param(at)
	if p.T == ir.Unknown {
		p.T = t
	}
	return typed(ir.NewCast(p, t)).at(at)
}

func (s *script) outputFormat(at lex.Token, name string) table.OutputFormat {
	format, ok := s.catalog.OutputFormat(name)
	if !ok {
		panic(at.Unsupported("the format " + name).WithHint(formatsHint))
	}
	return format
}

// finishWrite spells dates and times as the options ask, and checks the target.
func (b *binder) finishWrite(at lex.Token, r relation, w *ir.Write) relation {
	w.Declared = slices.Clone(w.Fields)
	w.DeclaredOptions = w.Options
	var defs []ir.Def
	r.outputs = slices.Clone(r.outputs)
	if w.Format.Name() != "parquet" {
		for i, field := range w.Fields {
			spelling := w.Options[map[ir.Type]string{ir.Date: "dateformat", ir.Timestamp: "timestampformat"}[field.Type]]
			if spelling != "" && field.Level == 0 {
				text := typed(ir.Resolve("strftime", []ir.Expr{r.outputs[i].Column, &ir.Const{T: ir.Varchar, Value: spelling}})).at(at)
				r.outputs[i].Column, w.Fields[i].Type = b.columns.New(field.Name, ir.Varchar), ir.Varchar
				defs = append(defs, ir.Def{Column: r.outputs[i].Column, Expr: text})
			}
		}
		w.Options = w.Options.Without("dateformat", "timestampformat")
	}
	if err := w.Check(); err != nil {
		panic(at.Errorf("%v", err))
	}
	return relation{ir.Extend(r.plan, defs...), r.outputs}
}
