package codegen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// dataflow declares the twins and kernels of a package's jobs, and binds the jobs.
func (f *file) dataflow(flow *ir.Dataflow) {
	files, sources := slices.Sorted(maps.Keys(flow.Sources)), f.Local("compiled sources")
	f.Embed(sources+" lets a job see that it has changed since this file was generated.", sources, files)
	f.Func("", "init", emit.Takes(), func(b *emit.Block, _ []*emit.Expr) {
		digests := mapped(files, func(name string) *emit.Expr { return emit.Entry(emit.String(name), emit.String(flow.Sources[name])) })
		stale := b.Let("stale", fusedPkg.call("Stale", emit.Name(sources), emit.TallLiteral(emit.Name("map[string]string"), digests...)))
		for _, job := range flow.Jobs {
			b.Do(emit.Name(job.Name).Method("Bind", f.code(job.Twin), stale))
		}
	})
	for _, twin := range flow.Twins {
		f.Declare(fmt.Sprintf("%s is the twin of the function at %s.", f.nameOf(twin.Decl), twin.Origin), f.code(twin.Code))
	}
	for _, kernel := range flow.Kernels {
		f.kernel(kernel)
	}
}

func datasetOf(element *emit.Expr) *emit.Expr { return rddPkg.name("Dataset").Index(element) }

func (f *file) kernel(k *ir.Kernel) {
	name, result := f.nameOf(k.Decl), f.code(k.Result)
	doc := fmt.Sprintf("%s is the call at %s:\n\n%s", name, k.Origin, asCodeBlock(ir.FormatKernel(k)))
	declare := func(body func(b *emit.Block, args *emit.Expr) *emit.Expr, gives ...*emit.Expr) {
		f.GenericFunc(doc, name, f.code(k.TypeParams), emit.Takes(param("args", fusedPkg.name("Args"))).Gives(gives...),
			func(b *emit.Block, args []*emit.Expr) { b.Return(body(b, args[0])) })
	}
	switch {
	case k.ID != "":
		declare(func(b *emit.Block, args *emit.Expr) *emit.Expr { return f.compiled(b, k, args) }, result)
	case k.Frozen != nil:
		declare(func(b *emit.Block, args *emit.Expr) *emit.Expr { return f.frozen(b, k.Frozen, result, args) }, result)
	case k.Query != nil:
		q := f.newDatasetQuery(k.Query, name, result)
		declare(func(b *emit.Block, args *emit.Expr) *emit.Expr { return q.dataset(b, k.Query, args) }, datasetOf(result))
		q.declare()
	case k.Fold != nil:
		declare(func(b *emit.Block, args *emit.Expr) *emit.Expr { return f.fold(b, k, args) }, result, errorType)
	default:
		declare(func(b *emit.Block, args *emit.Expr) *emit.Expr {
			batch := emit.Takes(param("in", sliceOf(f.code(k.Chain.Element))), param("out", sliceOf(result))).Gives(sliceOf(result))
			loop := f.batchKernel(b, args, batch, func(b *emit.Block, g *generator, params []*emit.Expr) {
				g.chain(b, params[0], k.Chain, func(b *emit.Block, next *emit.Expr) { b.Append(params[1], next) })
				b.Return(params[1])
			})
			return rddPkg.call("MapBatches", f.newSplicer(b, args, nil).input(k.Chain), kernelName(k), emit.Bool(k.Chain.KeepsKeys), loop)
		}, datasetOf(result))
	}
}

// input returns the dataset that a chain reads.
func (s splicer) input(chain *ir.Chain) *emit.Expr {
	if chain.Borrows {
		return rddPkg.call("Borrow", s.arg(chain.Dataset))
	}
	return s.arg(chain.Dataset)
}

func kernelName(k *ir.Kernel) *emit.Expr { return emit.String("stage@" + k.Origin.String()) }

// batchKernel returns a function that makes, for each task, a function of a batch.
func (f *file) batchKernel(b *emit.Block, args *emit.Expr, batch emit.Signature, body func(b *emit.Block, g *generator, params []*emit.Expr)) *emit.Expr {
	return b.Closure(takesTask.Gives(batch.Type()), func(b *emit.Block, task []*emit.Expr) {
		g := &generator{evaluator: &evaluator{prologue: b, splicer: f.newSplicer(b, args, task[0])}}
		b.Return(b.Closure(batch, func(b *emit.Block, params []*emit.Expr) { body(b, g, params) }))
	})
}

// chain takes each row of a batch through a chain.
func (g *generator) chain(b *emit.Block, batch *emit.Expr, chain *ir.Chain, consume func(b *emit.Block, out *emit.Expr)) {
	steps := g.fuse(chain.Steps, func(b *emit.Block, r row) { consume(b, r[chain.Out].code) })
	if !chain.Counts {
		eachElement(b, batch, chain.In, steps)
		return
	}
	b.Each("span", batch, func(b *emit.Block, span *emit.Expr) {
		more := func(v *emit.Expr) *emit.Expr { return v.Op("<", span.Dot("To")) }
		next := func(v *emit.Expr) *emit.Expr { return v.Op("+", emit.Int(1)) }
		b.For(chain.In.Name, span.Dot("From"), more, next, func(b *emit.Block, v *emit.Expr) { steps(b, row{chain.In: {code: v, t: ir.Opaque}}) })
	})
}

// reduce takes rows one by one until the total has a value. The main loop then need
// not ask, which lets Go make a filter in it branch-free.
func (g *generator) reduce(b *emit.Block, k *ir.Kernel, total, in *emit.Expr) {
	add := func(b *emit.Block, next *emit.Expr) {
		b.Set(total.Dot("V"), g.callee(b, k.Fold.Add).Call(total.Dot("V"), next))
	}
	b.While(emit.And(emit.Not(total.Dot("Valid")), length(in).Op(">", emit.Int(0))), func(b *emit.Block) {
		g.chain(b, in.To(emit.Int(1)), k.Chain, func(b *emit.Block, next *emit.Expr) {
			b.IfElse(total.Dot("Valid"), func(b *emit.Block) { add(b, next) }, func(b *emit.Block) { b.Set(total, fusedPkg.call("Start", next)) })
		})
		b.Set(in, in.From(emit.Int(1)))
	})
	g.chain(b, in, k.Chain, add)
}

func eachElement(b *emit.Block, batch *emit.Expr, element *ir.Column, consume consumer) {
	b.Each(element.Name, batch, func(b *emit.Block, v *emit.Expr) { consume(b, row{element: {code: v, t: ir.Opaque}}) })
}

// fold returns the call that adds up a chain's rows in the chain's own loop.
func (f *file) fold(b *emit.Block, k *ir.Kernel, args *emit.Expr) *emit.Expr {
	fold, result := k.Fold, f.code(k.Result)
	state := result
	if fold.Kind == ir.Reducing {
		state = rddPkg.name("Null").Index(result)
	}
	batch := emit.Takes(param("total", state), param("in", sliceOf(f.code(k.Chain.Element)))).Gives(state)
	loop := f.batchKernel(b, args, batch, func(b *emit.Block, g *generator, params []*emit.Expr) {
		switch total, in := params[0], params[1]; fold.Kind {
		case ir.Counting:
			g.chain(b, in, k.Chain, func(b *emit.Block, _ *emit.Expr) { b.Increment(total) })
		case ir.Aggregating:
			g.chain(b, in, k.Chain, func(b *emit.Block, next *emit.Expr) { b.Set(total, g.callee(b, fold.Add).Call(total, next)) })
		case ir.Reducing:
			g.reduce(b, k, total, in)
		}
		b.Return(params[0])
	})
	driver := f.newSplicer(b, args, nil)
	if fold.Kind == ir.Counting {
		return fusedPkg.call("Count", driver.input(k.Chain), kernelName(k), loop)
	}
	merge := f.frozen(b, fold.Merge, emit.Takes(param("a", result), param("b", result)).Gives(result).Type(), args)
	if fold.Kind == ir.Reducing {
		return fusedPkg.call("Reduce", driver.input(k.Chain), kernelName(k), loop, merge)
	}
	return rddPkg.call("AggregateBatches", driver.input(k.Chain), kernelName(k), driver.arg(fold.Zero), loop, merge)
}

// unnest loops over an iterator. Words are split a line at a time, with vectors.
func (g *generator) unnest(b *emit.Block, r row, step *ir.Unnest, consume consumer) {
	each := func(b *emit.Block, item *emit.Expr) { consume(b, r.with(row{step.Column: {code: item, t: ir.Opaque}})) }
	if !step.Seq.Func.Closure.Code.Names("strings", "FieldsSeq") {
		b.Drain(step.Column.Name, g.expr(b, r, step.Seq).code, each)
		return
	}
	fields := g.prologue.Var("fields", sliceOf(stringType))
	b.Set(fields, fusedPkg.call("AppendFields", fields.To(emit.Int(0)), g.expr(b, r, step.Seq.Args[0]).code))
	b.Each(step.Column.Name, fields, each)
}
