package codegen

import (
	"path"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

const outputPkg pkg = runtimePath + "output"

var modeNames = [...]string{output.Overwrite: "Overwrite", output.OverwritePartitions: "OverwritePartitions", output.Append: "Append"}

// importWriters lets the file use the formats that the programs write.
func (f *file) importWriters(programs []*ir.Program) {
	for _, program := range programs {
		if w := program.Query.Write; w != nil {
			for _, p := range []pkg{outputPkg, formatPkg(w.Format)} {
				f.Import(string(p), path.Base(string(p)))
			}
		}
	}
}

// S3Package is what a program imports for s3:// locations to work.
const S3Package = runtimePath + "storage/s3"

// NamesS3 reports whether a script has a location there.
func NamesS3(tables []*ir.Table, programs []*ir.Program) bool {
	return slices.ContainsFunc(tables, func(t *ir.Table) bool { return storage.Scheme(t.Location) == "s3" }) ||
		slices.ContainsFunc(programs, func(p *ir.Program) bool {
			return p.Query.Write != nil && storage.Scheme(p.Query.Write.Location) == "s3"
		})
}

// statement returns the output.Statement of a COPY or an INSERT, given its query struct.
func (q *query) statement(b *emit.Block, instance *emit.Expr) *emit.Expr {
	source := q.program.Query
	stored := &ir.Table{}
	for _, o := range source.Outputs {
		stored.Fields = append(stored.Fields, table.Field{NotNull: !o.Nullable})
	}
	fill := filler(b, stored, q.result().goType(), func(row *emit.Expr, field int) val {
		return q.result().load(row)[source.Outputs[field].Column]
	})
	return emit.TallLiteral(outputPkg.name("Statement").Index(q.result().goType()),
		emit.Field("Target", q.target(b, instance, source.Write)), emit.Field("Plan", instance.Dot("plan")), emit.Field("Fill", fill))
}

func (q *query) target(b *emit.Block, instance *emit.Expr, w *ir.Write) *emit.Expr {
	g := q.newEvaluator(b)
	for p, field := range q.params {
		g.params[p] = instance.Dot(field)
	}
	elements := []*emit.Expr{emit.Field("Format", formatPkg(w.Format).name("Output"))}
	if w.Into != nil {
		elements = append(elements, emit.Field("Table", q.tables[w.Into]))
	} else {
		elements = append(elements, emit.Field("Location", g.expr(b, nil, w.Path).code))
	}
	elements = appendIf(elements, len(w.Options) > 0, emit.Field("Options", describeOptions(w.Options)))
	elements = appendIf(elements, w.Mode != output.Replace, emit.Field("Mode", outputPkg.name(modeNames[w.Mode])))
	elements = appendIf(elements, w.FileSize > 0, emit.Field("FileSize", emit.Int(w.FileSize)))
	var static []*emit.Expr
	for i, v := range g.exprs(b, nil, w.Values...) {
		level := []*emit.Expr{emit.Field("Field", emit.Literal(tablePkg.name("Field"), describeField(w.Static[i].Field)...))}
		static = append(static, emit.Literal(nil, appendIf(level, v.isNull() != emit.True, emit.Field("Value", goType(v.t).Call(v.code)))...))
	}
	elements = appendIf(elements, static != nil, emit.Field("Static", emit.TallLiteral(sliceOf(outputPkg.name("Static")), static...)))
	fields := slices.Clone(w.Fields)
	for i, o := range q.program.Query.Outputs {
		fields[i].NotNull = fields[i].NotNull || w.Into == nil && !o.Nullable
	}
	return emit.TallLiteral(outputPkg.name("Target"), append(elements, emit.Field("Fields", describeFields(fields)))...)
}

// writingFunction declares the function of a COPY or an INSERT.
func (q *query) writingFunction() {
	source, name := q.program.Query, FuncName(q.program.Query)
	takes := q.declareParams(source, param("ctx", contextPkg.name("Context")), param("session", pointerTo(rddPkg.name("Session"))))
	q.Func(functionDoc(name, source), name, emit.Takes(takes...).Gives(errorType), func(b *emit.Block, args []*emit.Expr) {
		write := b.Closure(emit.Takes(param("run", pointerTo(execPkg.name("Run")))).Gives(intType, errorType), func(b *emit.Block, run []*emit.Expr) {
			instance := b.Let("query", q.userInstance(args[len(args)-1]))
			b.Return(b.Let("statement", q.statement(b, instance)).Method("Run", run[0]))
		})
		b.Return(typedPkg.call("Write", args[0], args[1], emit.String(source.Origin.String()), write))
	})
}
