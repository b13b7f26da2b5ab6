package codegen

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// FuncName returns the name of the Go function for a named query.
func FuncName(q *ir.Query) string {
	runes := []rune(q.Name)
	return string(unicode.ToUpper(runes[0])) + string(runes[1:])
}

// A Package is what is generated in a user's package.
type Package struct {
	Name        string
	Taken       []string // names that must not be declared, except as FuncName says
	Identifiers []string // all that the code in Dataflow may use or declare, sorted

	Tables   []*ir.Table
	Programs []*ir.Program   // of the named queries that give rows
	Datasets []*ir.QueryCall // of those that give datasets, with nothing fused
	Dataflow *ir.Dataflow    // nil if there are no jobs
}

// Generate returns a file with a function for each query, an option for each table
// that binds it to a slice, and the twin of each job.
func (p Package) Generate() ([]byte, error) {
	sources := slices.Concat(
		mapped(p.Programs, func(p *ir.Program) *ir.Query { return p.Query }),
		mapped(p.Datasets, func(call *ir.QueryCall) *ir.Query { return call.Query }))
	f := newFile(p.Name, p.Tables, append(mapped(sources, FuncName), p.Taken...), p.Identifiers)
	if p.Dataflow != nil {
		for _, path := range slices.Sorted(maps.Keys(p.Dataflow.Imports)) {
			f.Import(path, p.Dataflow.Imports[path])
		}
	}
	f.importWriters(p.Programs)
	if NamesS3(p.Tables, p.Programs) {
		f.Link(S3Package)
	}
	for _, q := range sources {
		f.rows[q] = f.newStruct(FuncName(q) + "Row")
		for _, output := range q.Outputs {
			f.addField(f.rows[q], output.Name, userForm{Type: output.Column.T}, output.Nullable)
		}
		f.params[q] = f.newStruct(FuncName(q) + "Params")
		for _, p := range q.Params {
			f.addField(f.params[q], p.Name, userForm{p.T, true}, false)
		}
	}
	var derived []*query
	for _, t := range p.Tables {
		derived = append(derived, f.table(t, func(described *emit.Expr) *emit.Expr { return typedPkg.call("Declare", described) })...)
		if f.records[t] = f.records[t.First]; isBindable(t) {
			f.record(t)
		}
	}
	queries := mapped(p.Programs, func(p *ir.Program) *query { return f.newQuery(p, p.Query.Name) })
	for _, q := range queries {
		if q.program.Query.Write != nil {
			q.writingFunction()
		} else {
			q.function()
		}
	}
	for _, call := range p.Datasets {
		f.datasetFunction(call)
	}
	for _, t := range p.Tables {
		if isBindable(t) {
			f.binding(t)
		}
	}
	if p.Dataflow != nil {
		f.dataflow(p.Dataflow)
	}
	for _, q := range append(queries, derived...) {
		q.declare()
	}
	return f.Render(PackageFile)
}

func isBindable(t *ir.Table) bool { return t.First == nil && t.Derived == nil }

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

// addField adds a field. Its JSON key is the SQL name, if that can be one.
func (f *file) addField(s *apiStruct, sqlName string, t userForm, mayBeNull bool) {
	name := s.names.Exported(sqlName)
	f.nameStructs(t.Type, s.name+name)
	field := param(name, f.userType(t))
	if mayBeNull {
		field.Type = nullable(field.Type)
	}
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !s.keys[sqlName] && !strings.ContainsFunc(sqlName, odd) {
		s.keys[sqlName], field.JSON = true, sqlName
	}
	s.fields = append(s.fields, field)
}

// declareTypes declares a query's params and row types, and returns the parameters of
// its function, after those given.
func (f *file) declareTypes(q *ir.Query, takes ...emit.Param) []emit.Param {
	takes = f.declareParams(q, takes...)
	f.Struct(f.rows[q].name+" is a row of ["+FuncName(q)+"].", f.rows[q].name, f.rows[q].fields)
	return takes
}

func (f *file) declareParams(q *ir.Query, takes ...emit.Param) []emit.Param {
	if params := f.params[q]; len(q.Params) > 0 {
		f.Struct(params.name+" are the parameters of ["+FuncName(q)+"].", params.name, params.fields)
		takes = append(takes, param("params", emit.Name(params.name)))
	}
	return takes
}

// planner returns a function that plans the query with the user's params.
func (q *query) planner(b *emit.Block, params *emit.Expr, fields ...*emit.Expr) *emit.Expr {
	return b.Closure(q.planSignature(), func(b *emit.Block, run []*emit.Expr) {
		b.Return(b.Let("query", q.userInstance(params, fields...)).Method("plan", run[0]))
	})
}

// userInstance returns a new query struct with the user's params.
func (q *query) userInstance(params *emit.Expr, fields ...*emit.Expr) *emit.Expr {
	names := q.file.params[q.program.Query].fields
	return q.instance(func(i int, p *ir.Param) *emit.Expr {
		return q.fromUser(params.Dot(names[i].Name), userForm{p.T, true}, "@"+p.Name).code
	}, fields...)
}

// function declares the function of a query that gives rows.
func (q *query) function() {
	source, name := q.program.Query, FuncName(q.program.Query)
	takes := q.declareTypes(source, param("ctx", contextPkg.name("Context")), param("session", pointerTo(rddPkg.name("Session"))))
	rows := q.rows[source]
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
		plan := q.planner(b, args[len(args)-1])
		convert := b.Closure(emit.Takes(param("texts", pointerTo(typedPkg.name("Texts"))), q.result().pointer("row")).Gives(rowType), func(b *emit.Block, args []*emit.Expr) {
			b.Return(q.userRow(source, q.result().load(args[1]), args[0]))
		})
		compiled := b.Let("compiled", emit.TallLiteral(typedPkg.name("Query").Index(q.result().goType(), rowType),
			emit.Field("Origin", emit.String(source.Origin.String())), emit.Field("Plan", plan), emit.Field("Row", convert)))
		b.Return(compiled.Method(method, args[0], args[1]))
	})
}

// userRow returns a row of a query as users see it. The keeper copies its strings.
func (f *file) userRow(q *ir.Query, r row, keeper *emit.Expr) *emit.Expr {
	var elements []*emit.Expr
	for i, output := range q.Outputs {
		v := r[output.Column]
		code := f.toUser(v, keeper)
		if output.Nullable {
			code = typedPkg.call("Nullable", code, v.isNull())
		}
		elements = append(elements, emit.Field(f.rows[q].fields[i].Name, code))
	}
	return emit.TallLiteral(emit.Name(f.rows[q].name), elements...)
}

func functionDoc(name string, q *ir.Query) string {
	doc := fmt.Sprintf("%s runs the query at %s.\n", name, q.Origin)
	if q.Doc != "" {
		doc += strings.TrimSpace(q.Doc) + "\n"
	}
	return doc + "\n\t" + strings.ReplaceAll(strings.TrimSpace(q.Text), "\n", "\n\t")
}

// record makes the struct that stands for a row of a table.
func (f *file) record(t *ir.Table) {
	f.records[t] = f.newStruct(emit.NewNames().Exported(t.Name) + "Record")
	for _, i := range t.Readable() {
		f.addField(f.records[t], t.Fields[i].Name, userForm{Type: t.Fields[i].Type}, !t.Fields[i].NotNull)
	}
}

// cell returns the i-th field of a table from one of its records.
func (f *file) cell(t *ir.Table, record *emit.Expr, i int) val {
	field := t.Fields[i]
	code := record.Dot(f.records[t].fields[slices.Index(t.Readable(), i)].Name)
	if field.NotNull {
		return f.fromUser(code, userForm{Type: field.Type}, t.Name+"."+field.Name)
	}
	given := typedPkg.call("OrZero", code)
	if field.Type == ir.TimestampNS { // which cannot hold the zero time
		given = code.Method("Or", zero(field.Type).Method("Time"))
	}
	v := f.fromUser(given, userForm{Type: field.Type}, t.Name+"."+field.Name)
	v.nulls = []*emit.Expr{emit.Not(code.Dot("Valid"))}
	return v
}

// binding declares a table's record type, and the option that binds it to a slice.
func (f *file) binding(t *ir.Table) {
	rec, option := f.records[t], f.Exported("With "+emit.NewNames().Exported(t.Name))
	f.Struct(fmt.Sprintf("%s is a row of the table %s.", rec.name, t.Name), rec.name, rec.fields)

	takesRows := param("rows", sliceOf(emit.Name(rec.name)))
	doc := fmt.Sprintf("%s makes a session read the table %s from rows, which must not\nchange while a query runs.", option, t.Name)
	f.Func(doc, option, emit.Takes(takesRows).Gives(rddPkg.name("Option")), func(b *emit.Block, args []*emit.Expr) {
		fill := filler(b, t, emit.Name(rec.name), func(record *emit.Expr, field int) val { return f.cell(t, record, field) })
		b.Return(typedPkg.call("Bind", f.tables[t], args[0], fill))
	})
}
