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
	passed   *emit.Expr  // the rows that have passed each step, in a stage that counts them
	scanned  *window     // if the stage reads a table
	splicer

	*literals
	handed int // how many of its constants have become literals

	buffer   *emit.Expr  // the *fn.Buffer, once a call has needed it
	buffered int         // how many have
	newBatch *emit.Block // for a loop to run where no borrowed string is in use
}

// expr returns the staged value of e. It emits statements only where a Go expression
// will not do, so the code that it returns may still have work in it, and may fail.
func (g *evaluator) expr(b *emit.Block, r row, e ir.Expr) val {
	if v, ok := g.cached(b, r, e); ok {
		return v
	}
	return g.evaluate(b, r, e)
}

func (g *evaluator) evaluate(b *emit.Block, r row, e ir.Expr) val {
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
		return val{code: g.constant(e.Value), t: e.T}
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
	borrowed := isString(t) && slices.ContainsFunc(operands, func(v val) bool { return v.borrowed })
	return val{code: code, t: t, nulls: nulls, borrowed: borrowed}
}

// A list longer than this becomes a switch, which Go turns into a search.
const maxChainedIn = 4

func (g *evaluator) in(b *emit.Block, r row, e *ir.In) val {
	x := g.expr(b, r, e.X)
	subject := b.Once("x", x.canonical())
	var values []any
	seen := map[any]bool{}
	for _, item := range e.List {
		if c := canonicalConst(item); !seen[c] {
			seen[c], values = true, append(values, c)
		}
	}
	if len(values) <= maxChainedIn {
		return strict(ir.Boolean, []val{x}, emit.Or(mapped(values, func(v any) *emit.Expr { return subject.Op("==", g.constant(v)) })...))
	}
	if g.literals != nil || len(values) > maxSwitchedIn && g.task != nil {
		if list := sortedList(values); list != nil {
			return strict(ir.Boolean, []val{x}, fnPkg.call("Among", g.prologue.Once("list", g.literal(list)), subject))
		}
	}
	listed := b.Var("listed", boolType)
	b.Switch(subject, emit.Case{Values: mapped(values, constant), Body: func(b *emit.Block) { b.Set(listed, emit.True) }})
	return strict(ir.Boolean, []val{x}, listed)
}

// canonicalConst does at compile time what val.canonical does at run time.
func canonicalConst(c *ir.Const) any {
	if c.T.HasTwins() {
		return value.Canonical(c.Value.(string))
	}
	switch v := c.Value.(type) {
	case float32:
		return key.Float(float64(v))
	case float64:
		return key.Float(v)
	case value.Span:
		return v.Normal()
	}
	return c.Value
}
