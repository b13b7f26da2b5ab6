package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// This file generates a join that is planned at run time. Its code sees only pairs of
// rows, and so is the same whichever side is indexed, and wherever.

var meetingKinds = map[ir.JoinKind]string{ir.Inner: "Inner", ir.Left: "Left", ir.Semi: "Semi", ir.Anti: "Anti"}

// meet returns the source of a meeting's pairs.
func (q *query) meet(b *emit.Block, run *emit.Expr, m *ir.Meeting) *emit.Expr {
	left, right := q.exchanges[m.Left], q.exchanges[m.Right]
	fields := []*emit.Expr{emit.Field("Kind", execPkg.name(meetingKinds[m.Kind]))}
	fields = appendIf(fields, m.LeftFirst, emit.Field("LeftFirst", emit.True))
	fields = appendIf(fields, m.AtLeast > 0 || q.literals != nil, emit.Field("AtLeast", q.literal(m.AtLeast)))
	if layout := right.Layout.(*ir.JoinTable); !keysDecide(layout, m.Residual) {
		signature := emit.Takes(left.pointer("left"), right.pointer("right")).Gives(boolType)
		fields = append(fields, emit.Field("Matches", b.Closure(signature, func(b *emit.Block, args []*emit.Expr) {
			r := left.load(args[0])
			keys := mapped(left.Layout.(*ir.JoinTable).Keys, func(k ir.JoinKey) val { return r[k.Column] })
			b.Return(q.newEvaluator(b).matches(b, layout, keys, r.with(right.load(args[1])), m.Residual))
		})))
	}
	return execPkg.call("Meet", run, emit.TallLiteral(execPkg.name("Meeting").Index(left.goType(), right.goType()), fields...), left.handle, right.handle)
}

// pairs generates the loop over a meeting's result.
func (g *generator) pairs(b *emit.Block, m *ir.Meeting, consume consumer, flush func(*emit.Block)) {
	left, right := g.exchanges[m.Left], g.exchanges[m.Right]
	pairs := b.Let("pairs", execPkg.name("ReadPairs").Index(left.goType(), right.goType()).Call(g.task))
	b.While(pairs.Method("Next"), func(b *emit.Block) {
		b.Each("pair", pairs.Dot("Pairs"), func(b *emit.Block, pair *emit.Expr) {
			side := func(x *exchange, name string) row {
				return x.load(b.Let(name, address(pairs.Dot(name).Index(pair.Dot(name)))))
			}
			switch r := side(left, "Left"); m.Kind {
			case ir.Inner:
				consume(b, r.with(side(right, "Right")))
			case ir.Left:
				consume(b, r.with(side(right, "Right").padded(pair.Dot("Right").Op("==", emit.Int(0)))))
			default:
				consume(b, r)
			}
		})
		flush(b)
	})
}
