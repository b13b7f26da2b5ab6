package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/fn/nested"
)

// withinLambda hides the scan until its result is called. A lambda's parameters are numbered
// like a query's columns, and must not be taken for the table's.
func (g *evaluator) withinLambda() (leave func()) {
	outer := g.scanned
	g.scanned = nil
	return func() { g.scanned = outer }
}

// lambda returns a nested.Lambda.
func (g *evaluator) lambda(lambda *ir.Lambda) *emit.Expr {
	defer g.withinLambda()()
	params := mapped(ir.LambdaParams, func(c *ir.Column) emit.Param { return param(c.Name, goType(c.T)) })
	return g.prologue.Let("lambda", g.prologue.Closure(emit.Takes(params...).Gives(stringType), func(b *emit.Block, args []*emit.Expr) {
		r := row{}
		for i, c := range ir.LambdaParams {
			r[c] = val{code: args[i], t: c.T}
		}
		b.Return(g.expr(b, r, lambda.Body).code)
	}))
}

// loop generates a fold of a list, with its lambdas in place.
func (g *evaluator) loop(b *emit.Block, r row, loop *ir.ListLoop) val {
	list, initial := g.expr(b, r, loop.List).once(b, "list"), g.expr(b, r, loop.Initial)
	total := val{code: b.Var("total", goType(loop.Total.T)), t: loop.Total.T, borrowed: isString(loop.Total.T)}
	total.nulls = []*emit.Expr{b.Var("total null", boolType)}
	setTotal := func(b *emit.Block, v val) {
		v = v.once(b, "next") // it may depend on the flag, and its own flag on the value
		null := b.Once("next null", v.isNull())
		b.If(emit.Bool(v.code != total.code), func(b *emit.Block) { b.Set(total.code, v.code) })
		b.If(emit.Bool(null != total.nulls[0]), func(b *emit.Block) { b.Set(total.nulls[0], null) })
	}
	setTotal(b, initial)
	captured := mapped(loop.Passes, func(p ir.Pass) val { return g.expr(b, r, p.Captured).once(b, "captured") })
	counts := mapped(loop.Passes, func(ir.Pass) *emit.Expr { return b.Var("position", int64Type) })

	defer g.withinLambda()()
	var from func(b *emit.Block, r row, i int)
	from = func(b *emit.Block, r row, i int) {
		b.Set(counts[i], counts[i].Op("+", emit.Int(1)))
		r = r.with(row{ir.LambdaParams[1]: {code: counts[i], t: ir.BigInt}, ir.LambdaParams[3]: captured[i]})
		switch p := loop.Passes[i]; p.Result {
		case nil:
			b.If(g.holds(b, r, p.Body), func(b *emit.Block) { from(b, r, i+1) })
		case loop.Total:
			setTotal(b, g.expr(b, r, p.Body))
		default:
			v := g.expr(b, r, p.Body)
			v.code = b.Let("element", v.code)
			from(b, r.with(row{p.Result: v}), i+1)
		}
	}
	b.If(emit.Not(list.isNull()), func(b *emit.Block) {
		b.Range(emit.FuncOf(nested.Len).Call(list.code), func(b *emit.Block, i *emit.Expr) {
			item := val{code: b.Let("item", emit.FuncOf(nested.Field).Call(list.code, intType.Call(i))), t: ir.LambdaParams[0].T}
			from(b, row{ir.LambdaParams[0]: item, loop.Total: total}, 0)
		})
	})
	total.nulls = anyNull(list, total)
	return total
}
