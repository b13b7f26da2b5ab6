package codegen

import (
	"reflect"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/fn/gather"
)

const gatherPkg = fnPkg + "/gather"

// finish applies the Read of a call to some arguments in place of its first.
func (w *windower) finish(b *emit.Block, c ir.WindowCall, args ...val) val {
	r := row{}
	return w.expr(b, r, c.Reading(mapped(args, func(arg val) ir.Expr {
		column := w.program.Query.Columns.New("gathered", arg.t)
		r[column] = arg
		return column
	})...))
}

// quantile computes a quantile of a moving frame from just the values around it.
func (w *windower) quantile(b *emit.Block, c ir.WindowCall, method string) val {
	word := w.setup.Closure(emit.Takes(param("place", intType)).Gives(int64Type, boolType), func(b *emit.Block, args []*emit.Expr) {
		r := w.at(b, "other", args[0])
		v := w.expr(b, r, c.Arg)
		b.Return(v.stored(), emit.And(w.holds(b, r, c.Filter), emit.Not(v.isNull())))
	})
	moving, span := w.setup.Let("moving", gatherPkg.call("NewMoving", length(w.rows), word)), w.span(b, c.Frame)
	found, result := b.Open("found", moving.Method("Move", span.Dot("From"), span.Dot("To"))), b.Var(c.Column.Name, goType(c.Column.T))
	b.If(found, func(b *emit.Block) {
		values, fraction := b.LetPair("values", "fraction", moving.Method(method, w.expr(b, nil, c.Read.(*ir.Call).Args[1]).code))
		b.Set(result, w.finish(b, c, val{code: values, t: ir.Varchar}, val{code: fraction, t: ir.Double}).code)
	})
	return val{code: result, t: c.Column.T, nulls: appendIf(nil, !w.x.NotNull.Has(c.Column), emit.Not(found))}
}

// movingQuantile returns the method of gather.Moving that serves a call, if one does.
func movingQuantile(c ir.WindowCall) string {
	if c.Read == nil || c.Distinct || c.Frame.Exclude != ir.ExcludeNone || c.Frame.Equal(ir.Frame{}) {
		return ""
	}
	switch reflect.ValueOf(c.Read.(*ir.Call).Func.Impl).Pointer() {
	case reflect.ValueOf(gather.DiscWord).Pointer():
		return "Discrete"
	case reflect.ValueOf(gather.ContFloat).Pointer(), reflect.ValueOf(gather.ContDecimal).Pointer(), reflect.ValueOf(gather.ContTimestamp).Pointer():
		return "Continuous"
	}
	return ""
}
