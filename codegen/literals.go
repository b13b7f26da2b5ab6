package codegen

import (
	"reflect"
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/job/handover"
)

// A reusable job is generated from a plan that was made with the script's own constants, so
// it has the same types, sieves and join order as any other. Only as code is written does
// each constant become a field of one variable, which the job fills as it starts. Two
// scripts so share a binary exactly if their constants made no difference to the rest.

// literals are those fields. In any other file they are nil, and constants stay in the code.
type literals struct {
	variable string
	values   []any
}

// literal returns the Go expression for a constant, or a slice of them, that two scripts
// of one shape need not share.
func (l *literals) literal(v any) *emit.Expr {
	if l != nil {
		l.values = append(l.values, v)
		return emit.Name(l.variable).Dot("V" + strconv.Itoa(len(l.values)-1))
	}
	if list := reflect.ValueOf(v); list.Kind() == reflect.Slice {
		items := make([]*emit.Expr, list.Len())
		for i := range items {
			items[i] = constant(list.Index(i).Interface())
		}
		return emit.Literal(typeOfLiteral(v), items...)
	}
	return constant(v)
}

func typeOfLiteral(v any) *emit.Expr {
	if t := reflect.TypeOf(v); t.Kind() == reflect.Slice {
		return sliceOf(emit.TypeOf(reflect.Zero(t.Elem()).Interface()))
	}
	return emit.TypeOf(v)
}

// Past this many in one function, constants are data, as in a long VALUES. Go compiles those
// much faster as they are.
const maxLiterals = 256

// constant returns the Go expression for a value of the query.
func (g *evaluator) constant(v any) *emit.Expr {
	if _, decides := v.(bool); decides || g.handed == maxLiterals {
		return constant(v)
	}
	g.handed++
	return g.literal(v)
}

// declareLiterals comes last, when all are known.
func (f *file) declareLiterals() {
	name := f.Local("literal values")
	var fields []emit.Param
	for i, v := range f.values {
		fields = append(fields, param("V"+strconv.Itoa(i), typeOfLiteral(v)))
	}
	f.Struct("", name, fields)
	f.Var("", f.variable, func(b *emit.Block) *emit.Expr {
		return b.Closure(emit.Takes().Gives(emit.Name(name)), func(b *emit.Block, _ []*emit.Expr) {
			values := b.Var("values", emit.Name(name))
			b.Do(handoverPkg.call("Unpack", address(values)))
			b.Return(values)
		}).Call()
	})
}

// handedTable is table for a reusable job. One that is apart has neither its reader nor its query.
func (f *file) handedTable(t *ir.Table, apart bool) (derived []*query) {
	format, first := emit.Nil, emit.Nil
	if t.Format != nil && !apart {
		format = f.format(t)
	}
	if t.First != nil {
		first = f.tables[t.First]
	} else if t.Derived != nil && !apart {
		derived = append(derived, f.newQuery(t.Derived.Program, "cached"))
	}
	name := f.Local("table")
	f.tables[t] = emit.Name(name)
	f.Var("", name, func(b *emit.Block) *emit.Expr {
		query := emit.Nil
		switch {
		case t.Derived == nil:
		case t.First != nil:
			query = first.Dot("Query")
		case apart:
			query = address(f.derivation(t.Derived))
		default:
			query = derived[0].derived(b, t)
		}
		return f.literal(handover.TableOf(t.Table)).Method("Link", format, first, query)
	})
	return derived
}

// derivation returns what the runtime must know of a table's query to find its stored result.
func (f *file) derivation(d *ir.Derivation) *emit.Expr {
	return emit.TallLiteral(tablePkg.name("Derivation"),
		emit.Field("Origin", f.literal(d.Query.Origin.String())), emit.Field("Tables", f.tableList(d.Roots)),
		emit.Field("Meaning", f.literal(d.Meaning)), emit.Field("Build", f.literal(d.Build)))
}
