package codegen

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/key"
)

// A record is a struct type that stores rows.
type record struct {
	name    string
	columns []storedColumn
	names   *emit.Names
	fields  []recordField

	// A dataset's rows need no struct: their one column is stored as it is, in this type.
	element *emit.Expr
}

type recordField struct {
	name string
	t    any // a value of the field's type
}

type storedColumn struct {
	*ir.Column
	field, nullField string // the second is empty if the column is never NULL
	isText           bool   // a string that is stored as a key.Text
}

func newRecord(name string, columns []*ir.Column, notNull ir.ColumnSet, areKeys bool) *record {
	rec := &record{name: name, names: emit.NewNames()}
	for _, c := range columns {
		stored, t := storedColumn{Column: c, isText: areKeys && isString(c.T) && !c.T.HasTwins()}, zeroOf(c.T)
		if stored.isText {
			t = key.Text{}
		}
		stored.field = rec.addField(c.Name, t)
		if !notNull.Has(c) {
			stored.nullField = rec.addField(c.Name+" null", false)
		}
		rec.columns = append(rec.columns, stored)
	}
	return rec
}

func (rec *record) addField(name string, t any) string {
	name = rec.names.Local(name)
	rec.fields = append(rec.fields, recordField{name, t})
	return name
}

func (rec *record) goType() *emit.Expr { return cmp.Or(rec.element, emit.Name(rec.name)) }

func (rec *record) pointer(name string) emit.Param { return param(name, pointerTo(rec.goType())) }

// declare puts the widest fields first, so that no bytes go to padding. It declares an alias,
// so that Go instantiates the runtime's generics once for all records with the same fields.
func (rec *record) declare(f *file) {
	if rec.element != nil {
		return
	}
	width := func(field recordField) uintptr { return min(reflect.TypeOf(field.t).Size(), 8) }
	fields := slices.SortedStableFunc(slices.Values(rec.fields), func(a, b recordField) int { return cmp.Compare(width(b), width(a)) })
	f.StructAlias("", rec.name, mapped(fields, func(field recordField) emit.Param { return param(field.name, emit.TypeOf(field.t)) }))
}

// load returns the row that a stored one holds. No field is read before it is used.
func (rec *record) load(stored *emit.Expr) row {
	r := row{}
	for _, c := range rec.columns {
		v := val{code: stored.Dot(c.field), t: c.T}
		if c.isText {
			v.code, v.key, v.borrowed = v.code.Method("String"), v.code, true
		}
		if c.nullField != "" {
			v.nulls = []*emit.Expr{stored.Dot(c.nullField)}
		}
		r[c.Column] = v
	}
	return r
}

// elements returns the elements of a literal that stores r.
func (rec *record) elements(task *emit.Expr, r row) (elements []*emit.Expr) {
	for _, c := range rec.columns {
		v := r[c.Column]
		null := v.isNull()
		elements = appendIf(elements, null != emit.True, emit.Field(c.field, v.kept(task)))
		elements = appendIf(elements, null != emit.False && c.nullField != "", emit.Field(c.nullField, null))
	}
	return elements
}

// literal returns a value of the struct type that stores r.
func (rec *record) literal(task *emit.Expr, r row) *emit.Expr {
	if rec.element != nil {
		return r[rec.columns[0].Column].code
	}
	elements := rec.elements(task, r)
	if len(elements) > 2 {
		return emit.TallLiteral(rec.goType(), elements...)
	}
	return emit.Literal(rec.goType(), elements...)
}

// kept returns v in a form that outlives the batch.
func (v val) kept(task *emit.Expr) *emit.Expr {
	if v.key != nil {
		return task.Method("KeepKey", address(v.key))
	}
	if v.borrowed {
		return task.Method("Keep", v.code)
	}
	return v.code
}
