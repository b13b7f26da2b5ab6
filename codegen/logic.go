package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// holds returns the condition that e is true. Where NULL counts as false, AND and OR
// need no third value and are Go's own.
func (g *evaluator) holds(b *emit.Block, r row, e ir.Expr) *emit.Expr {
	switch e.(type) {
	case *ir.And, *ir.Or:
		_, isOr := e.(*ir.Or)
		return shortCircuit(b, isOr, mapped(ir.Operands(e), func(term ir.Expr) condition {
			return func(b *emit.Block) *emit.Expr { return g.holds(b, r, term) }
		})...)
	}
	return g.expr(b, r, e).is(true)
}

// A condition generates a Go Boolean, and any statements that it needs.
type condition func(*emit.Block) *emit.Expr

// shortCircuit joins conditions by || if stopAt is true and by && if it is false.
// The statements of each run only if those before it have not decided.
func shortCircuit(b *emit.Block, stopAt bool, conditions ...condition) *emit.Expr {
	join, undecided := emit.And, func(e *emit.Expr) *emit.Expr { return e }
	if stopAt {
		join, undecided = emit.Or, emit.Not
	}
	var terms []*emit.Expr
	for _, next := range conditions {
		needs := b.Detached()
		term := next(needs)
		switch {
		case needs.Empty():
			terms = append(terms, term)
		case len(terms) == 0:
			b.Include(needs)
			terms = append(terms, term)
		default:
			ok := b.Let("ok", join(terms...))
			b.If(undecided(ok), func(b *emit.Block) {
				b.Include(needs)
				b.Set(ok, term)
			})
			terms = []*emit.Expr{ok}
		}
	}
	return join(terms...)
}

// junction returns the three-valued AND or OR, which a term equal to decisive decides.
func (g *evaluator) junction(b *emit.Block, r row, e ir.Expr, decisive bool) val {
	if !r.mayBeNull(e) {
		return boolean(g.holds(b, r, e))
	}
	decided, unknown := b.Var("decided", boolType), b.Var("unknown", boolType)
	for i, term := range ir.Operands(e) {
		b.If(emit.Or(emit.Bool(i == 0), emit.Not(decided)), func(b *emit.Block) {
			v := g.expr(b, r, term)
			b.IfElse(v.isNull(),
				func(b *emit.Block) { b.Set(unknown, emit.True) },
				func(b *emit.Block) { b.Set(decided, boolean(v.code).is(decisive)) })
		})
	}
	return val{code: boolean(decided).is(decisive), t: ir.Boolean, nulls: []*emit.Expr{emit.And(unknown, emit.Not(decided))}}
}

// A slot is a value that is assigned in several branches.
type slot struct{ val }

func newSlot(b *emit.Block, r row, name string, e ir.Expr) *slot {
	s := &slot{val{code: b.Var(name, goType(e.Type())), t: e.Type()}}
	if r.mayBeNull(e) {
		s.nulls = []*emit.Expr{b.Var(name+" null", boolType)}
	}
	return s
}

// set must be called at most once on any path, while the slot is still zero.
func (s *slot) set(b *emit.Block, v val) {
	null := v.isNull()
	if null != emit.True {
		b.Set(s.code, v.code)
	}
	if len(s.nulls) > 0 && null != emit.False {
		b.Set(s.nulls[0], null)
	}
	s.borrowed = s.borrowed || v.borrowed
}

// isAtHand reports whether e is an integer that takes no work.
func isAtHand(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Column, *ir.Const, *ir.Param:
		return e.Type().Layout() == value.Ints
	case *ir.Cast:
		return e.Total() && e.Type().Layout() == value.Ints && isAtHand(ir.Operands(e)[0])
	}
	return false
}

// either chooses between two values that are both computed, which Go can do without a branch.
func either(b *emit.Block, condition *emit.Expr, then, otherwise val) val {
	then = then.once(b, "then")
	result := val{code: b.Let("chosen", otherwise.code), t: otherwise.t}
	if len(anyNull(then, otherwise)) > 0 {
		result.nulls = []*emit.Expr{b.Let("chosen null", otherwise.isNull())}
	}
	b.If(condition, func(b *emit.Block) {
		if b.Set(result.code, then.code); result.nulls != nil {
			b.Set(result.nulls[0], then.isNull())
		}
	})
	return result
}

func (g *evaluator) choose(b *emit.Block, r row, e *ir.Case) val {
	if len(e.Whens) == 1 && isAtHand(e.Whens[0].Then) && isAtHand(e.Else) {
		return either(b, g.holds(b, r, e.Whens[0].If), g.expr(b, r.knowing(ir.NotNullIf(e.Whens[0].If, true)), e.Whens[0].Then), g.expr(b, r, e.Else))
	}
	result := newSlot(b, r, "chosen", e)
	var from func(b *emit.Block, whens []ir.When)
	from = func(b *emit.Block, whens []ir.When) {
		if len(whens) == 0 {
			result.set(b, g.expr(b, r, e.Else))
			return
		}
		b.IfElse(g.holds(b, r, whens[0].If),
			func(b *emit.Block) {
				result.set(b, g.expr(b, r.knowing(ir.NotNullIf(whens[0].If, true)), whens[0].Then))
			},
			func(b *emit.Block) { from(b, whens[1:]) })
	}
	from(b, e.Whens)
	return result.val
}

func (g *evaluator) coalesce(b *emit.Block, r row, e *ir.Coalesce) val {
	if len(e.Args) == 2 && isAtHand(e.Args[0]) && isAtHand(e.Args[1]) && r.mayBeNull(e.Args[0]) {
		first := g.expr(b, r, e.Args[0])
		return either(b, emit.Not(first.isNull()), val{code: first.code, t: first.t}, g.expr(b, r, e.Args[1]))
	}
	result := newSlot(b, r, "first", e)
	var from func(b *emit.Block, args []ir.Expr)
	from = func(b *emit.Block, args []ir.Expr) {
		v := g.expr(b, r, args[0])
		if len(args) == 1 {
			result.set(b, v)
			return
		}
		b.IfElse(emit.Not(v.isNull()),
			func(b *emit.Block) { result.set(b, val{code: v.code, borrowed: v.borrowed}) },
			func(b *emit.Block) { from(b, args[1:]) })
	}
	from(b, e.Args)
	return result.val
}
