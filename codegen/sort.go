package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// order returns the exec.Order of a sorted exchange.
func (x *exchange) order(b *emit.Block, g *evaluator, sorted *ir.Sorted) *emit.Expr {
	fields := []*emit.Expr{emit.Field("Limit", g.count(b, sorted.Limit, execPkg.name("NoLimit")))}
	if sorted.Offset != nil {
		fields = append(fields, emit.Field("Offset", g.count(b, sorted.Offset, emit.Int(0))))
	}
	takesPair := emit.Takes(x.pointer("a"), x.pointer("b"))
	if len(sorted.Keys) > 0 {
		rank := b.Closure(emit.Takes(x.pointer("row")).Gives(int64Type), func(b *emit.Block, args []*emit.Expr) {
			b.Return(rankOf(b, sorted.Keys[0], x.load(args[0])))
		})
		compare := b.Closure(takesPair.Gives(intType), func(b *emit.Block, args []*emit.Expr) {
			compareRows(b, sorted.Keys, x.load(args[0]), x.load(args[1]))
		})
		fields = append(fields, emit.Field("Rank", rank), emit.Field("Compare", compare))
	}
	if sorted.Per > 0 {
		fields = append(fields, emit.Field("SameGroup", b.Closure(takesPair.Gives(boolType), func(b *emit.Block, args []*emit.Expr) {
			first, second := x.load(args[0]), x.load(args[1])
			b.Return(emit.And(mapped(sorted.Keys[:sorted.Per], func(k ir.SortKey) *emit.Expr { return same(first[k.Column], second[k.Column]) })...))
		})))
	}
	return emit.TallLiteral(execPkg.name("Order").Index(x.goType()), fields...)
}

// count returns a limit or an offset. One that is NULL counts as absent.
func (g *evaluator) count(b *emit.Block, e ir.Expr, absent *emit.Expr) *emit.Expr {
	if e == nil {
		return absent
	}
	return g.expr(b, nil, e).or(b, "count", absent)
}

// or returns an int64 that is v, or if v is NULL the fallback.
func (v val) or(b *emit.Block, name string, fallback *emit.Expr) *emit.Expr {
	if len(v.nulls) == 0 {
		return v.code
	}
	result := b.Let(name, int64Type.Call(fallback))
	b.If(emit.Not(v.isNull()), func(b *emit.Block) { b.Set(result, v.code) })
	return result
}

// rankOf returns an int64 that never falls from one row to the next in the order.
func rankOf(b *emit.Block, key ir.SortKey, r row) *emit.Expr {
	rank := val{code: r[key.Column].rank(), nulls: r[key.Column].nulls}
	if key.Desc {
		rank.code = emit.Prefix("^", rank.code)
	}
	if key.NullsFirst {
		return rank.or(b, "rank", mathPkg.name("MinInt64"))
	}
	return rank.or(b, "rank", mathPkg.name("MaxInt64"))
}

func compareRows(b *emit.Block, keys []ir.SortKey, first, second row) {
	decide := func(b *emit.Block, x, y val, reverse bool) {
		if reverse {
			x, y = y, x
		}
		order := b.Let("order", threeWay(x, y))
		b.If(order.Op("!=", emit.Int(0)), func(b *emit.Block) { b.Return(order) })
	}
	for _, key := range keys {
		x, y := first[key.Column], second[key.Column]
		b.IfElse(emit.Or(x.isNull(), y.isNull()),
			func(b *emit.Block) { decide(b, boolean(x.isNull()), boolean(y.isNull()), key.NullsFirst) },
			func(b *emit.Block) { decide(b, x, y, key.Desc) })
	}
	b.Return(emit.Int(0))
}

// topSink stores only rows that may yet be among the first, and ends the stage when
// no more can be.
func (g *generator) topSink(b *emit.Block, x *exchange, sorted *ir.Sorted) sink {
	top := b.Open("top", x.handle.Method("Top", g.task))
	return sink{
		write: func(b *emit.Block, r row) {
			admitted := emit.True
			if len(sorted.Keys) > 0 {
				admitted = rankOf(b, sorted.Keys[0], r).Op("<=", top.Dot("Cutoff"))
			}
			b.If(admitted, func(b *emit.Block) { b.Append(top.Dot("Rows"), x.literal(g.task, r)) })
		},
		flush: func(b *emit.Block) { b.If(emit.Not(top.Method("Flush")), (*emit.Block).Break) },
		close: nothing,
	}
}
