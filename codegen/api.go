package codegen

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// FuncName returns the name of the Go function for a named query.
func FuncName(q *ir.Query) string {
	runes := []rune(q.Name)
	return string(unicode.ToUpper(runes[0])) + string(runes[1:])
}

// Package returns a file of a user's package, with a function for each program and
// an option for each table that binds it to a slice. The queries must have names.
// It declares none of the names that are taken, except as FuncName says.
func Package(name string, taken []string, tables []*ir.Table, programs []*ir.Program) ([]byte, error) {
	taken = append(mapped(programs, func(p *ir.Program) string { return FuncName(p.Query) }), taken...)
	f := newFile(name, tables, taken)
	for _, t := range tables {
		f.table(t)
	}
	queries := mapped(programs, func(p *ir.Program) *query { return f.newQuery(p, p.Query.Name) })
	for _, q := range queries {
		q.function()
	}
	for _, t := range tables {
		f.binding(t)
	}
	for _, q := range queries {
		q.declare()
	}
	return f.Render()
}

// An apiStruct is a struct type that users see.
type apiStruct struct {
	name   string
	fields []emit.Param
	names  *emit.Names
	keys   map[string]bool
}

func (f *file) newStruct(name string) *apiStruct {
	if !f.Claim(name) {
		name = f.Exported(name)
	}
	return &apiStruct{name: name, names: emit.NewNames(), keys: map[string]bool{}}
}

// add returns the name of a new field. Its JSON key is the SQL name, if that can be one.
func (s *apiStruct) add(sqlName string, t ir.Type, nullable bool) string {
	field := param(s.names.Exported(sqlName), userType(t))
	if nullable {
		field.Type = rddPkg.name("Null").Index(field.Type)
	}
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !s.keys[sqlName] && !strings.ContainsFunc(sqlName, odd) {
		s.keys[sqlName], field.JSON = true, sqlName
	}
	s.fields = append(s.fields, field)
	return field.Name
}

func userType(t ir.Type) *emit.Expr {
	switch t.Kind {
	case value.Date, value.Timestamp:
		return timePkg.name("Time")
	case value.Decimal:
		return rddPkg.name("Decimal")
	case value.Interval:
		return rddPkg.name("Interval")
	}
	return goType(t)
}

// toUser returns v as userType has it. A string is copied out of the engine's memory.
func (v val) toUser() *emit.Expr {
	switch {
	case v.t == ir.Date || v.t == ir.Timestamp:
		return v.code.Method("Time")
	case isWideDecimal(v.t):
		return emit.Literal(userType(v.t), emit.Field("Unscaled", v.code), emit.Field("Scale", emit.Int(v.t.Scale)))
	case v.t.Kind == value.Decimal:
		return rddPkg.call("NewDecimal", v.code, emit.Int(v.t.Scale))
	case v.t == ir.Varchar:
		return stringsPkg.call("Clone", v.code)
	}
	return v.code
}

// fromUser undoes toUser. The name is for the error if the value does not fit.
func fromUser(code *emit.Expr, t ir.Type, name string) val {
	switch {
	case t == ir.Date || t == ir.Timestamp:
		code = typedPkg.call(kinds[t.Kind].name, emit.String(name), code)
	case isWideDecimal(t):
		code = typedPkg.call("WideDecimal", emit.String(name), code, emit.Int(t.Precision), emit.Int(t.Scale))
	case t.Kind == value.Decimal:
		code = typedPkg.call("Decimal", emit.String(name), code, emit.Int(t.Precision), emit.Int(t.Scale))
	}
	return val{code: code, t: t}
}

// function declares a query's function, with its params and row types.
func (q *query) function() {
	source, name := q.program.Query, FuncName(q.program.Query)
	takes := []emit.Param{param("ctx", contextPkg.name("Context")), param("session", pointerTo(rddPkg.name("Session")))}
	params, rows := q.newStruct(name+"Params"), q.newStruct(name+"Row")
	paramFields := mapped(source.Params, func(p *ir.Param) string { return params.add(p.Name, p.T, false) })
	if len(source.Params) > 0 {
		q.Struct(params.name+" are the parameters of ["+name+"].", params.name, params.fields)
		takes = append(takes, param("params", emit.Name(params.name)))
	}
	rowFields := mapped(source.Outputs, func(o ir.Output) string { return rows.add(o.Name, o.Column.T, o.Nullable) })
	q.Struct(rows.name+" is a row of ["+name+"].", rows.name, rows.fields)

	rowType := emit.Name(rows.name)
	method, gives := "Many", []*emit.Expr{sliceOf(rowType), errorType}
	switch source.Mode {
	case ir.One:
		method, gives = "One", []*emit.Expr{rowType, errorType}
	case ir.Iter:
		method, gives = "Iter", []*emit.Expr{iterPkg.name("Seq2").Index(rowType, errorType)}
	case ir.Exec:
		method, gives = "Exec", []*emit.Expr{errorType}
	}
	q.Func(functionDoc(name, source), name, emit.Takes(takes...).Gives(gives...), func(b *emit.Block, args []*emit.Expr) {
		plan := b.Closure(q.planSignature(), func(b *emit.Block, run []*emit.Expr) {
			instance := q.instance(func(i int, p *ir.Param) *emit.Expr {
				return fromUser(args[2].Dot(paramFields[i]), p.T, "@"+p.Name).code
			})
			b.Return(b.Let("query", instance).Method("plan", run[0]))
		})
		convert := b.Closure(emit.Takes(q.result().pointer("row")).Gives(rowType), func(b *emit.Block, stored []*emit.Expr) {
			b.Return(emit.TallLiteral(rowType, q.userRow(rowFields, stored[0])...))
		})
		compiled := b.Let("compiled", emit.TallLiteral(typedPkg.name("Query").Index(q.result().goType(), rowType),
			emit.Field("Origin", emit.String(source.Origin.String())), emit.Field("Plan", plan), emit.Field("Row", convert)))
		b.Return(compiled.Method(method, args[0], args[1]))
	})
}

func (q *query) userRow(fields []string, stored *emit.Expr) (elements []*emit.Expr) {
	r := q.result().load(stored)
	for i, output := range q.program.Query.Outputs {
		v := r[output.Column]
		code := v.toUser()
		if output.Nullable {
			code = typedPkg.call("Nullable", code, v.isNull())
		}
		elements = append(elements, emit.Field(fields[i], code))
	}
	return elements
}

func functionDoc(name string, q *ir.Query) string {
	doc := fmt.Sprintf("%s runs the query at %s.\n", name, q.Origin)
	if q.Doc != "" {
		doc += strings.TrimSpace(q.Doc) + "\n"
	}
	return doc + "\n\t" + strings.ReplaceAll(strings.TrimSpace(q.Text), "\n", "\n\t")
}

// binding declares a table's record type, and the option that binds it to a slice.
func (f *file) binding(t *ir.Table) {
	stem := emit.NewNames().Exported(t.Name)
	rec, option := f.newStruct(stem+"Record"), f.Exported("With "+stem)
	fields := map[int]string{}
	for i, field := range t.Fields {
		if field.Unsupported == "" {
			fields[i] = rec.add(field.Name, field.Type, !field.NotNull)
		}
	}
	f.Struct(fmt.Sprintf("%s is a row of the table %s.", rec.name, t.Name), rec.name, rec.fields)

	takesRows := param("rows", sliceOf(emit.Name(rec.name)))
	fill := func(b *emit.Block, args []*emit.Expr) {
		var cases []emit.Case
		for i, field := range t.Fields {
			cases = appendIf(cases, field.Unsupported == "", emit.Case{Values: []*emit.Expr{emit.Int(i)}, Body: func(b *emit.Block) {
				b.Range(args[2], func(b *emit.Block, at *emit.Expr) {
					cell := args[2].Index(at).Dot(fields[i])
					if !field.NotNull {
						b.Append(args[0].Dot("Nulls"), emit.Not(cell.Dot("Valid")))
						cell = typedPkg.call("OrZero", cell)
					}
					appendToVector(b, args[0], fromUser(cell, field.Type, t.Name+"."+field.Name))
				})
			}})
		}
		b.Switch(args[1], cases...)
	}
	doc := fmt.Sprintf("%s makes a session read the table %s from rows, which must not\nchange while a query runs.", option, t.Name)
	f.Func(doc, option, emit.Takes(takesRows).Gives(rddPkg.name("Option")), func(b *emit.Block, args []*emit.Expr) {
		signature := emit.Takes(param("v", pointerTo(columnPkg.name("Vector"))), param("field", intType), param("batch", takesRows.Type))
		b.Return(typedPkg.call("Bind", f.tables[t], args[0], b.Closure(signature, fill)))
	})
}

func appendToVector(b *emit.Block, vector *emit.Expr, v val) {
	if v.t.Layout() == value.Strings {
		b.Do(vector.Dot("Strings").Method("Append", v.code))
	} else {
		b.Append(vector.Dot(fetchMethods[v.t.Layout()]), v.stored())
	}
}
