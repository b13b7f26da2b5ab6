package codegen

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// An evaluator generates the expressions of one function.
type evaluator struct {
	params   map[*ir.Param]*emit.Expr
	prologue *emit.Block // runs once, before any row
	task     *emit.Expr  // the *exec.Task, in a stage
	splicer
}

// expr returns the staged value of e. It emits statements only where a Go expression
// will not do, so the code that it returns may still have work in it, and may fail.
func (g *evaluator) expr(b *emit.Block, r row, e ir.Expr) val {
	switch e := e.(type) {
	case *ir.Column:
		if v, ok := r[e]; ok {
			return v
		}
		panic(fmt.Sprintf("codegen: column %s is not in the row", e.Name))
	case *ir.Const:
		if e.Value == nil {
			return null(e.T)
		}
		return val{code: constant(e.Value), t: e.T}
	case *ir.Param:
		return val{code: g.params[e], t: e.T}
	case *ir.Cast:
		return g.expr(b, r, e.Expand())
	case *ir.Call:
		return g.call(b, r, e)
	case *ir.Compare:
		operands := g.exprs(b, r, e.Left, e.Right)
		if e.Op == ir.Same {
			return boolean(same(operands[0], operands[1]))
		}
		return strict(ir.Boolean, operands, compare(e.Op, operands[0], operands[1]))
	case *ir.Not:
		x := g.expr(b, r, e.X)
		return strict(ir.Boolean, []val{x}, emit.Not(x.code))
	case *ir.IsNull:
		return boolean(g.expr(b, r, e.X).isNull())
	case *ir.In:
		return g.in(b, r, e)
	case *ir.And:
		return g.junction(b, r, e, false)
	case *ir.Or:
		return g.junction(b, r, e, true)
	case *ir.Case:
		return g.choose(b, r, e)
	case *ir.Coalesce:
		return g.coalesce(b, r, e)
	}
	panic(fmt.Sprintf("codegen: unknown expression %T", e))
}

func (g *evaluator) exprs(b *emit.Block, r row, exprs ...ir.Expr) []val {
	return mapped(exprs, func(e ir.Expr) val { return g.expr(b, r, e) })
}

// strict returns the value of an operation that is NULL if any operand is.
func strict(t ir.Type, operands []val, code *emit.Expr) val {
	nulls := anyNull(operands...)
	if slices.Contains(nulls, emit.True) {
		return null(t)
	}
	borrowed := t == ir.Varchar && slices.ContainsFunc(operands, func(v val) bool { return v.borrowed })
	return val{code: code, t: t, nulls: nulls, borrowed: borrowed}
}

// call is the one place that handles NULL for functions. One that cannot fail runs
// on a NULL's arbitrary value, which is cheaper than a branch.
func (g *evaluator) call(b *emit.Block, r row, e *ir.Call) val {
	args := g.exprs(b, r, e.Args...)
	codes := slices.Concat(mapped(args, func(v val) *emit.Expr { return v.code }), mapped(e.Static, constant))
	if e.Func.Closure != nil {
		return g.callGo(b, e, args)
	}
	if last := len(args) - 1; e.Func.Prepare != nil {
		prepared := emit.FuncOf(e.Func.Prepare).Call(codes[last:]...)
		switch e.Args[last].(type) {
		case *ir.Const, *ir.Param:
			prepared = g.prologue.Let("prepared", prepared)
		}
		codes = append(codes[:last], prepared)
	}
	code := emit.FuncOf(e.Func.Impl).Call(codes...)
	if e.Func.Infix != "" {
		code = codes[0].Op(e.Func.Infix, codes[1])
		if e.T.IsFloat() && e.Func.Infix == "*" {
			code = goType(e.T).Call(code) // forbids fused multiply-add, which only some machines have
		}
	}
	result := strict(e.T, args, code)
	if e.Func.Total && e.T != ir.Varchar {
		return result
	}
	return result.onlyIfPresent(b)
}

// onlyIfPresent returns v such that its code runs only if it is not NULL.
func (v val) onlyIfPresent(b *emit.Block) val {
	if len(v.nulls) == 0 || v.isNull() == emit.True {
		return v
	}
	return v.zeroIfNull(b, "v")
}

// A list longer than this becomes a switch, which Go turns into a search.
const maxChainedIn = 4

func (g *evaluator) in(b *emit.Block, r row, e *ir.In) val {
	x := g.expr(b, r, e.X)
	subject := b.Once("x", x.canonical())
	var items []*emit.Expr
	seen := map[any]bool{}
	for _, item := range e.List {
		if c := canonicalConst(item.Value); !seen[c] {
			seen[c], items = true, append(items, constant(c))
		}
	}
	if len(items) <= maxChainedIn {
		return strict(ir.Boolean, []val{x}, emit.Or(mapped(items, func(item *emit.Expr) *emit.Expr { return subject.Op("==", item) })...))
	}
	listed := b.Var("listed", boolType)
	b.Switch(subject, emit.Case{Values: items, Body: func(b *emit.Block) { b.Set(listed, emit.True) }})
	return strict(ir.Boolean, []val{x}, listed)
}

// canonicalConst does at compile time what val.canonical does at run time.
func canonicalConst(v any) any {
	switch v := v.(type) {
	case float32:
		return key.Float(float64(v))
	case float64:
		return key.Float(v)
	case value.Span:
		return v.Normal()
	}
	return v
}
