package codegen

import (
	"reflect"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// Job returns a file of package main that declares the variable script, a job.Script
// that prints the results of the programs.
func Job(tables, uncached []*ir.Table, programs []*ir.Program) ([]byte, error) {
	f := newFile("main", tables, []string{"script"}, nil)
	f.importWriters(programs)
	var queries, derived []*query
	for _, t := range tables {
		derived = append(derived, f.table(t, func(described *emit.Expr) *emit.Expr { return described })...)
	}
	for i, program := range programs {
		queries = append(queries, f.newQuery(program, title(program.Query, i)))
	}
	f.Var("", "script", func(b *emit.Block) *emit.Expr {
		fields := appendIf([]*emit.Expr{emit.Field("Tables", f.tableList(tables))}, len(uncached) > 0, emit.Field("Uncached", f.tableList(uncached)))
		list := emit.Literal(sliceOf(jobPkg.name("Query")), mapped(queries, func(q *query) *emit.Expr { return q.jobQuery(b) })...)
		return emit.TallLiteral(jobPkg.name("Script"), append(fields, emit.Field("Queries", list))...)
	})
	for _, q := range append(queries, derived...) {
		q.declare()
	}
	return f.Render(JobFile)
}

func (f *file) tableList(tables []*ir.Table) *emit.Expr {
	return emit.Literal(sliceOf(pointerTo(tablePkg.name("Table"))), mapped(tables, func(t *ir.Table) *emit.Expr { return f.tables[t] })...)
}

func (q *query) jobQuery(b *emit.Block) *emit.Expr {
	source := q.program.Query
	tables := q.program.Tables()
	params := mapped(source.Params, func(p *ir.Param) *emit.Expr {
		return emit.Literal(nil, emit.Field("Name", emit.String(p.Name)), emit.Field("Type", sqlType(p.T)))
	})
	columns := mapped(source.Outputs, func(o ir.Output) *emit.Expr { return emit.String(o.Name) })
	signature := emit.Takes(param("out", pointerTo(jobPkg.name("Output"))), param("params", sliceOf(emit.Name("any")))).Gives(errorType)
	run := b.Closure(signature, func(b *emit.Block, args []*emit.Expr) {
		instance := q.instance(func(i int, p *ir.Param) *emit.Expr { return args[1].Index(emit.Int(i)).Assert(goType(p.T)) })
		if source.Write != nil {
			statement := b.Let("statement", q.statement(b, b.Let("query", instance)))
			b.Return(args[0].Method("Write", statement.Dot("Run")))
			return
		}
		write := b.Closure(emit.Takes(param("line", pointerTo(jobPkg.name("Line"))), q.result().pointer("row")), q.printRow)
		b.Return(jobPkg.call("Print", args[0], b.Let("query", instance).Dot("plan"), write))
	})

	fields := appendIf(nil, source.Name != "", emit.Field("Name", emit.String(source.Name)))
	fields = append(fields, emit.Field("Origin", emit.String(source.Origin.String())))
	fields = appendIf(fields, len(tables) > 0, emit.Field("Tables", q.tableList(tables)))
	fields = appendIf(fields, len(params) > 0, emit.Field("Params", emit.TallLiteral(sliceOf(jobPkg.name("Param")), params...)))
	if source.Write != nil {
		return emit.TallLiteral(nil, append(fields, emit.Field("Writes", emit.True), emit.Field("Run", run))...)
	}
	return emit.TallLiteral(nil, append(fields, emit.Field("Columns", emit.Literal(sliceOf(stringType), columns...)), emit.Field("Run", run))...)
}

func (q *query) printRow(b *emit.Block, args []*emit.Expr) {
	line, r := args[0], q.result().load(args[1])
	for _, output := range q.program.Query.Outputs {
		v := r[output.Column]
		b.IfElse(v.isNull(), func(b *emit.Block) { b.Do(line.Method("Null")) }, func(b *emit.Block) { b.Do(v.printTo(line)) })
	}
}

func (v val) printTo(line *emit.Expr) *emit.Expr {
	switch {
	case v.t.IsInteger():
		return line.Method("Int", v.stored())
	case v.t.IsFloat():
		return line.Method("Float", v.stored(), emit.Int(reflect.TypeOf(zeroOf(v.t)).Bits()))
	case isWideDecimal(v.t):
		return line.Method("WideDecimal", v.code, emit.Int(v.t.Scale))
	case v.t.Kind == value.Decimal:
		return line.Method("Decimal", v.code, emit.Int(v.t.Scale))
	case v.t.Kind > value.Opaque:
		return line.Method([...]string{value.Ints: "OfInt", value.Wides: "OfWide", value.Strings: "OfString"}[v.t.Layout()], v.stored(), sqlType(v.t))
	}
	return line.Method(kinds[v.t.Kind].name, v.code)
}
