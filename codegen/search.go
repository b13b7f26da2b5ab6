package codegen

import (
	"cmp"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// search narrows the rows from p.first on by their ranks. Ranks may tie where values do
// not, so it only proposes rows, and the residual still decides.
func (p *prober) search(b *emit.Block) {
	s, x := p.Search, p.exchanges[p.Table]
	rankBy := func(bound *ir.Compare, flipped bool) *emit.Expr {
		if bound == nil {
			return emit.Nil
		}
		return p.prologue.Closure(emit.Takes(x.pointer("row")).Gives(int64Type, boolType), func(b *emit.Block, args []*emit.Expr) {
			v := x.load(args[0])[bound.Left.(*ir.Column)]
			b.Return(flippedIf(flipped, v.rank()), v.isNull())
		})
	}
	flipped := s.Other != nil && (s.Other.Op == ir.Lt || s.Other.Op == ir.Le)
	p.next = p.prologue.Let("search", execPkg.call("NewSearch", x.handle, p.task, rankBy(cmp.Or(s.Low, s.High), false), rankBy(s.Other, flipped)))

	first := b.Let("first", p.first)
	b.If(first.Op("!=", emit.Int(0)), func(b *emit.Block) {
		var values []val
		limit := func(bound *ir.Compare, none string, flipped bool) *emit.Expr {
			if bound == nil {
				return mathPkg.name(none)
			}
			v := p.expr(b, p.left, bound.Right)
			values = append(values, v)
			return flippedIf(flipped, inclusive(bound.Op, v))
		}
		low, high, least := limit(s.Low, "MinInt64", false), limit(s.High, "MaxInt64", false), limit(s.Other, "MinInt64", flipped)
		b.IfElse(emit.Or(anyNull(values...)...),
			func(b *emit.Block) { b.Set(first, emit.Int(0)) },
			func(b *emit.Block) { b.Set(first, p.next.Method("First", first, low, high, least)) })
	})
	p.first = first
}

// inclusive returns the farthest rank that can pass a comparison with v. One that wraps
// round only lets more pass.
func inclusive(op ir.CompareOp, v val) *emit.Expr {
	switch exact := v.t.Layout() == value.Ints || v.t.Layout() == value.Floats; {
	case exact && op == ir.Gt:
		return v.rank().Op("+", emit.Int(1))
	case exact && op == ir.Lt:
		return v.rank().Op("-", emit.Int(1))
	}
	return v.rank()
}

func flippedIf(flipped bool, rank *emit.Expr) *emit.Expr {
	if flipped {
		return emit.Prefix("^", rank)
	}
	return rank
}
