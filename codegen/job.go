package codegen

import (
	"reflect"
	"strings"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// WatchPackage is what a job imports to describe its plans.
const WatchPackage = runtimePath + "watch"

// A Script is what is generated for a job.
type Script struct {
	Tables, Uncached []*ir.Table
	Programs         []*ir.Program

	Counts bool // all loops count their rows, and not just those of EXPLAIN ANALYZE

	// A Reusable job is handed its constants. It links neither the reader nor the query of a
	// table that is Apart.
	Reusable bool
	Apart    func(*ir.Table) bool
}

// A Job is a generated script.
type Job struct {
	Source   []byte     // a file of package main that declares the variable script, a job.Script
	Literals []any      // what a reusable one must be handed
	Loops    [][]string // the part of Source for each stage of each program
}

// Generate returns the job that prints the results of the programs.
func (s Script) Generate() (job Job, err error) {
	tables, uncached := s.Tables, s.Uncached
	f := newFile("main", tables, []string{"script"}, nil)
	if f.counts, f.Bare = s.Counts, s.Reusable && !s.Counts; s.Reusable { // a report shows the loops that count
		f.literals = &literals{variable: f.Local("literals")}
	}
	f.importWriters(s.Programs)
	var queries, derived []*query
	for _, t := range tables {
		if s.Reusable {
			derived = append(derived, f.handedTable(t, s.Apart(t))...)
		} else {
			derived = append(derived, f.table(t, func(described *emit.Expr) *emit.Expr { return described })...)
		}
	}
	for i, program := range s.Programs {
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
	if s.Reusable {
		f.declareLiterals()
		job.Literals = f.values
	}
	job.Source, err = f.Render(JobFile)
	methods := methodsOf(string(job.Source))
	job.Loops = mapped(queries, func(q *query) []string {
		return mapped(q.program.Stages, func(s *ir.Stage) string { return methods[q.name+") "+s.Name()] })
	})
	return job, err
}

// methodsOf returns the text of each method of a formatted file, by "Type) name".
func methodsOf(source string) map[string]string {
	methods := map[string]string{}
	for _, rest := range strings.Split(source, "\nfunc (")[1:] {
		method, _, _ := strings.Cut(rest, "\n}\n")
		name, _, _ := strings.Cut(method[strings.IndexByte(method, '*')+1:], "(")
		methods[name] = "func (" + method + "\n}"
	}
	return methods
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
	fields = append(fields, emit.Field("Origin", q.literal(source.Origin.String())))
	fields = appendIf(fields, source.Doc != "" && q.literals == nil, emit.Field("Doc", emit.String(strings.TrimSpace(source.Doc))))
	fields = appendIf(fields, source.Analyze, emit.Field("Analyze", emit.True))
	fields = appendIf(fields, len(tables) > 0, emit.Field("Tables", q.tableList(tables)))
	fields = appendIf(fields, len(params) > 0, emit.Field("Params", emit.TallLiteral(sliceOf(jobPkg.name("Param")), params...)))
	if source.Write != nil {
		return emit.TallLiteral(nil, append(fields, emit.Field("Writes", emit.True), emit.Field("Run", run))...)
	}
	columns := mapped(source.Outputs, func(o ir.Output) string { return o.Name })
	return emit.TallLiteral(nil, append(fields, emit.Field("Columns", q.literal(columns)), emit.Field("Run", run))...)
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
