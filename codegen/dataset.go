package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// This file is where SQL meets datasets.

func (f *file) newDatasetQuery(call *ir.QueryCall, title string, element *emit.Expr) *query {
	q := f.newQuery(call.Program, title)
	q.result().element = element
	return q
}

// datasetFunction declares the function of a :dataset query.
func (f *file) datasetFunction(call *ir.QueryCall) {
	source := call.Query
	takes := []emit.Param{param("c", pointerTo(rddPkg.name("Ctx")))}
	for _, t := range source.Inputs {
		takes = append(takes, param(t.Name, datasetOf(emit.Name(f.records[t].name))))
	}
	rowType := emit.Name(f.rows[source].name)
	q := f.newDatasetQuery(call, source.Name, rowType)
	signature := emit.Takes(f.declareTypes(source, takes...)...).Gives(datasetOf(rowType))
	f.Func(functionDoc(FuncName(source), source), FuncName(source), signature, func(b *emit.Block, args []*emit.Expr) {
		b.Return(q.dataset(b, call, b.Let("args", fusedPkg.call("Then", args...))))
	})
	q.declare()
}

// dataset returns the query's result, given the arguments of its function.
func (q *query) dataset(b *emit.Block, call *ir.QueryCall, args *emit.Expr) *emit.Expr {
	params := b.Let("given", fusedPkg.name("Arg").Index(emit.Name(q.file.params[call.Query].name)).Call(args, emit.Int(call.Params)))
	return fusedPkg.call("Query", args, q.planner(b, params, emit.Field("args", args)))
}

func (f *file) elementOf(feed *ir.Feed) *emit.Expr {
	if feed.Element == nil {
		return emit.Name(f.records[feed.Table].name)
	}
	return f.code(feed.Element)
}

func (g *generator) unpack(r row, step *ir.Unpack) row {
	columns := row{}
	for i, c := range step.Scan.Cols {
		columns[c] = g.cell(step.Scan.Table, r[step.Record].code, step.Scan.Fields[i])
	}
	return columns
}

func (g *generator) pack(b *emit.Block, r row, step *ir.Pack) row {
	return row{step.Row: {code: b.Let(step.Row.Name, g.userRow(step.Query, r, g.task)), t: ir.Opaque}}
}
