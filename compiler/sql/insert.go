package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// readingOptions say nothing of how a table's files look.
var readingOptions = []string{"parallel", "keep_empty_rows", "on_error", "ignore_errors", "rejects", "union_by_name", hive.Option}

func (s *script) insert(st *command.Insert, b *binder, r relation) (relation, *ir.Write) {
	t := s.writable(st.Name)
	w := &ir.Write{Into: t, Target: output.Target{
		Format: s.outputFormat(st.Name, t.Format.Name()), Options: t.Options.Without(readingOptions...),
		Location: t.Location, Table: &t.Table, Mode: output.Append,
	}}
	if st.Overwrite {
		w.Mode = output.OverwritePartitions
	}
	static, dynamic := b.partitionClause(st, w)
	fields := insertedFields(st, t, r, static, dynamic)
	if len(fields) != len(r.outputs) {
		var names []string
		for _, i := range fields {
			names = append(names, t.Fields[i].Name)
		}
		panic(st.Name.Errorf("the rows have %d columns, but %s takes %d: %s", len(r.outputs), t.Name, len(fields), strings.Join(names, ", ")))
	}
	var defs []ir.Def
	var outputs []ir.Output
	for i, field := range t.Fields {
		var cell ir.Expr = &ir.Const{T: field.Type}
		switch from := slices.Index(fields, i); {
		case slices.Contains(static, i):
			continue
		case field.Unsupported != "":
			panic(st.Name.Unsupported("writing a column of type " + field.Unsupported))
		case from >= 0:
			cell = typed(ir.NewCast(r.outputs[from].Column, field.Type)).at(st.Name)
		case field.NotNull:
			panic(st.Name.Errorf("column %q is NOT NULL, but is given no value", field.Name))
		}
		defs = append(defs, ir.Def{Column: b.columns.New(field.Name, field.Type), Expr: cell})
		outputs, w.Fields = append(outputs, ir.Output{Name: field.Name, Column: defs[len(defs)-1].Column}), append(w.Fields, field)
	}
	return b.finishWrite(st.Name, relation{ir.Extend(r.plan, defs...), outputs}, w), w
}

// writable returns the table that an INSERT names.
func (s *script) writable(name lex.Token) *ir.Table {
	switch d := s.lookup(name, s.declarations); {
	case d == nil:
		panic(s.noSuchTable(name, nil))
	case d.view != nil:
		panic(name.Errorf("%s is a view, and only tables can be written", d.name))
	case d.table == nil:
		panic(errFollowOn)
	case d.table.Format == nil:
		panic(name.Errorf("table %s has no files to write to", d.name).WithHint("declare it with USING parquet LOCATION 'folder', or make it with CREATE TABLE ... AS"))
	default:
		return d.table
	}
}

// partitionClause gives w its static levels. It returns their fields, and the others that
// the clause names.
func (b *binder) partitionClause(st *command.Insert, w *ir.Write) (static, dynamic []int) {
	t := &w.Into.Table
	values := map[int]*lex.Token{}
	for _, item := range st.Partition {
		i := keyField(t, item.Column, slices.Concat(static, dynamic))
		switch {
		case t.Fields[i].Level == 0:
			panic(item.Column.Errorf("%s is not partitioned by %q", t.Name, item.Column.Text).WithHint("declare its folders with PARTITIONED BY"))
		case item.Value == nil:
			dynamic = append(dynamic, i)
		default:
			static, values[i] = append(static, i), item.Value
		}
	}
	slices.SortFunc(static, func(a, b int) int { return t.Fields[a].Level - t.Fields[b].Level })
	for _, i := range static {
		field, at := t.Fields[i], *values[i]
		for j, other := range t.Fields {
			if 0 < other.Level && other.Level < field.Level && !slices.Contains(static, j) {
				panic(at.Errorf("%q cannot have a fixed value unless %q, whose folders are above its own, has one", field.Name, other.Name))
			}
		}
		var fixed ir.Expr = &ir.Const{T: field.Type}
		if at.Kind == lex.Param {
			fixed = b.paramAs(at, field.Type)
		} else if !at.Is("null") {
			fixed = &ir.Const{T: field.Type, Value: exactValue(at, field)}
		}
		w.Static, w.Values = append(w.Static, output.Static{Field: field}), append(w.Values, fixed)
	}
	return static, dynamic
}

func exactValue(at lex.Token, field table.Field) any {
	v, err := value.ParseExact(at.Text, field.Type)
	if err != nil {
		panic(at.Errorf("%q is not a value of type %s", at.Text, field.Type))
	}
	return v
}

// insertedFields returns the field that each column of the rows is for.
func insertedFields(st *command.Insert, t *ir.Table, r relation, static, dynamic []int) (fields []int) {
	columns := st.Columns
	if st.ByName {
		for _, out := range r.outputs {
			columns = append(columns, lex.Token{Text: out.Name, Start: st.Name.Start})
		}
	}
	for _, column := range columns {
		fields = append(fields, keyField(&t.Table, column, slices.Concat(static, fields)))
	}
	if columns != nil {
		return fields
	}
	for i := range t.Fields {
		if !slices.Contains(static, i) && !slices.Contains(dynamic, i) {
			fields = append(fields, i)
		}
	}
	return append(fields, dynamic...)
}
