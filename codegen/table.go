package codegen

import (
	"maps"
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// table declares the variable that describes a table to the runtime. Its value passes
// through wrap. If the table is the result of a query, the caller must declare that.
func (f *file) table(t *ir.Table, wrap func(*emit.Expr) *emit.Expr) (derived []*query) {
	elements := []*emit.Expr{emit.Field("Name", emit.String(t.Name))}
	if t.Format != nil {
		elements = append(elements, emit.Field("Format", f.format(t)))
	}
	elements = appendIf(elements, t.Location != "", emit.Field("Location", emit.String(t.Location)))
	elements = appendIf(elements, len(t.Options) > 0, emit.Field("Options", describeOptions(t.Options)))
	elements = appendIf(elements, t.Inferred, emit.Field("Inferred", emit.True))
	elements = appendIf(elements, t.Written, emit.Field("Written", emit.True))
	elements = appendIf(elements, t.Cached, emit.Field("Cached", emit.True))
	elements = appendIf(elements, t.DistributeBy != nil, emit.Field("DistributeBy", emit.Literal(sliceOf(intType), mapped(t.DistributeBy, emit.Int)...)))
	elements = appendIf(elements, t.SortBy != nil, emit.Field("SortBy", emit.Literal(sliceOf(tablePkg.name("SortKey")), mapped(t.SortBy, describeSortKey)...)))
	elements = appendIf(elements, t.Lazy, emit.Field("Lazy", emit.True))
	if t.First != nil {
		elements = append(elements, emit.Field("First", f.tables[t.First]))
		elements = appendIf(elements, t.Derived != nil, emit.Field("Query", f.tables[t.First].Dot("Query")))
	} else if t.Derived != nil {
		derived = append(derived, f.newQuery(t.Derived.Program, t.Name))
	}
	elements = append(elements, emit.Field("Fields", describeFields(t.Fields)))

	name := f.Local("table " + t.Name)
	f.tables[t] = emit.Name(name)
	f.Var("", name, func(b *emit.Block) *emit.Expr {
		for _, q := range derived {
			elements = append(elements, emit.Field("Query", q.derived(b, t)))
		}
		return wrap(address(emit.TallLiteral(tablePkg.name("Table"), elements...)))
	})
	return derived
}

// format returns the reader of a table's files, and links what its options need.
func (f *file) format(t *ir.Table) *emit.Expr {
	if _, encoded := t.Options["encoding"]; encoded {
		f.Link(runtimePath + "format/charset")
	}
	return formatPkg(t.Format).name("Format")
}

func describeFields(fields []table.Field) *emit.Expr {
	literals := mapped(fields, func(field table.Field) *emit.Expr { return emit.Literal(nil, describeField(field)...) })
	return emit.TallLiteral(sliceOf(tablePkg.name("Field")), literals...)
}

func describeField(field table.Field) []*emit.Expr {
	elements := []*emit.Expr{emit.Field("Name", emit.String(field.Name)), emit.Field("Type", sqlType(field.Type))}
	elements = appendIf(elements, field.NotNull, emit.Field("NotNull", emit.True))
	elements = appendIf(elements, field.Level > 0, emit.Field("Level", emit.Int(field.Level)))
	return appendIf(elements, field.Unsupported != "", emit.Field("Unsupported", emit.String(field.Unsupported)))
}

func describeOptions(options table.Options) *emit.Expr {
	return emit.Literal(tablePkg.name("Options"), mapped(slices.Sorted(maps.Keys(options)), func(name string) *emit.Expr {
		return emit.Entry(emit.String(name), emit.String(options[name]))
	})...)
}

func describeSortKey(key table.SortKey) *emit.Expr {
	elements := []*emit.Expr{emit.Field("Field", emit.Int(key.Field))}
	elements = appendIf(elements, key.Descending, emit.Field("Descending", emit.True))
	return emit.Literal(nil, appendIf(elements, key.NullsFirst, emit.Field("NullsFirst", emit.True))...)
}

// derived returns q as the runtime takes the query of a CACHE TABLE ... AS.
func (q *query) derived(b *emit.Block, t *ir.Table) *emit.Expr {
	d, rowType := t.Derived, q.result().goType()
	plan := b.Closure(q.planSignature(), func(b *emit.Block, run []*emit.Expr) {
		b.Return(b.Let("query", q.instance(nil)).Method("plan", run[0]))
	})
	fill := filler(b, t, rowType, func(stored *emit.Expr, field int) val {
		return q.result().load(stored)[d.Query.Outputs[field].Column]
	})
	return address(emit.TallLiteral(execPkg.name("Derived").Index(rowType),
		emit.Field("Derivation", q.derivation(d)), emit.Field("Plan", plan), emit.Field("Fill", fill)))
}

// filler returns a function that appends one field of some rows of t to a vector.
func filler(b *emit.Block, t *ir.Table, rowType *emit.Expr, cell func(row *emit.Expr, field int) val) *emit.Expr {
	signature := emit.Takes(param("v", pointerTo(columnPkg.name("Vector"))), param("field", intType), param("batch", sliceOf(rowType)))
	return b.Closure(signature, func(b *emit.Block, args []*emit.Expr) {
		vector, rows := args[0], args[2]
		b.Switch(args[1], mapped(t.Readable(), func(field int) emit.Case {
			return emit.Case{Values: []*emit.Expr{emit.Int(field)}, Body: func(b *emit.Block) {
				extended := func(name string) *emit.Expr {
					return b.Let(strings.ToLower(name), columnPkg.call("Extend", address(vector.Dot(name)), length(rows)))
				}
				layout := cell(rows.Index(emit.Int(0)), field).t.Layout()
				var nulls, values *emit.Expr
				if !t.Fields[field].NotNull {
					nulls = extended("Nulls")
				}
				if layout != value.Strings {
					values = extended(fetchMethods[layout])
				}
				b.Range(rows, func(b *emit.Block, at *emit.Expr) {
					v := cell(rows.Index(at), field)
					if nulls != nil {
						b.Set(nulls.Index(at), v.isNull())
					}
					if values != nil {
						b.Set(values.Index(at), v.stored())
					} else {
						b.Do(vector.Dot("Strings").Method("Append", v.code))
					}
				})
			}}
		})...)
	})
}
