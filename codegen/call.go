package codegen

import (
	"reflect"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/fn"
)

// call is the one place that handles NULL for functions. One that is cheap and cannot
// fail runs on a NULL's arbitrary value, which costs less than a branch.
func (g *evaluator) call(b *emit.Block, r row, e *ir.Call) val {
	if loop := ir.ListLoopOf(e); loop != nil {
		return g.loop(b, r, loop)
	}
	args := g.exprs(b, r, e.Args...)
	if e.Func.Closure != nil {
		return g.callGo(b, e, args)
	}
	result := strict(e.T, args, g.invocation(e, args))
	if result.isNull() == emit.True {
		return result
	}
	result.borrowed = result.borrowed || (e.Func.Buffered || ir.LambdaOf(e) != nil) && isString(e.T)
	switch {
	case e.Func.Catches:
		return result.unlessFailing(b, reflect.TypeOf(e.Func.Impl).NumOut() == 2)
	case e.Func.Partial:
		return result.unlessAbsent(b)
	case e.Func.Total && !isString(e.T):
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

// invocation returns the Go expression that applies e's function to the arguments.
func (g *evaluator) invocation(e *ir.Call, args []val) *emit.Expr {
	codes := mapped(args, func(v val) *emit.Expr { return v.code })
	if e.Func.Infix != "" {
		code := codes[0].Op(e.Func.Infix, codes[1])
		if e.T.IsFloat() && e.Func.Infix == "*" {
			return goType(e.T).Call(code) // forbids fused multiply-add, which only some machines have
		}
		return code
	}
	if isWidening(e) && !codes[0].Constant() {
		return goType(e.T).Call(codes[0])
	}
	if last := len(args) - 1; e.Func.Prepare != nil {
		codes[last] = g.prepared(e, codes[last])
	} else {
		codes = append(codes, mapped(e.Static, g.static)...)
	}
	if e.Func.Buffered {
		codes = slices.Insert(codes, 0, g.textBuffer())
	}
	return emit.FuncOf(e.Func.Impl).Call(codes...)
}

// isWidening reports whether a call's function is no more than a Go conversion.
func isWidening(e *ir.Call) bool {
	return slices.ContainsFunc([]any{fn.Int8ToInt64, fn.Int16ToInt64, fn.Int32ToInt64, fn.Int64ToFloat64}, func(f any) bool {
		return reflect.ValueOf(f).Pointer() == reflect.ValueOf(e.Func.Impl).Pointer()
	})
}

// static returns a function's static argument. Those that take work to make are made once.
func (g *evaluator) static(v any) *emit.Expr {
	switch v := v.(type) {
	case *ir.Lambda:
		return g.lambda(v)
	case ir.Type:
		if v.IsNested() {
			return g.prologue.Let("nested type", sqlType(v))
		}
	}
	return constant(v)
}

// prepared returns what Prepare makes of text, which is e's last argument.
func (g *evaluator) prepared(e *ir.Call, text *emit.Expr) *emit.Expr {
	prepare := func(text *emit.Expr) *emit.Expr {
		return emit.FuncOf(e.Func.Prepare).Call(slices.Insert(mapped(e.Static, constant), 0, text)...)
	}
	switch e.Args[len(e.Args)-1].(type) {
	case *ir.Const, *ir.Param:
		return g.prologue.Let("prepared", prepare(text))
	}
	result := reflect.TypeOf(e.Func.Prepare).Out(0)
	if result.Kind() != reflect.Pointer { // so small that it is as quickly made as found
		return prepare(text)
	}
	signature := emit.Takes(param("text", stringType)).Gives(pointerTo(emit.TypeOf(reflect.Zero(result.Elem()).Interface())))
	each := g.prologue.Closure(signature, func(b *emit.Block, args []*emit.Expr) { b.Return(prepare(args[0])) })
	return g.prologue.Let("prepared", fnPkg.call("NewMemo", each)).Method("Of", text)
}

// textBuffer returns the buffer of the function being generated. The texts in it are
// borrowed: they last until the next batch.
func (g *evaluator) textBuffer() *emit.Expr {
	if g.buffered++; g.buffer == nil {
		g.buffer = g.prologue.Let("texts", emit.Name("new").Call(fnPkg.name("Buffer")))
		g.newBatch.Do(g.buffer.Method("Reset"))
	}
	return g.buffer
}

// unlessFailing returns the value of v, or NULL if its code fails or, being partial, says so.
func (v val) unlessFailing(b *emit.Block, partial bool) val {
	attempt := b.Closure(emit.Takes().Gives(goType(v.t), boolType), func(b *emit.Block, _ []*emit.Expr) {
		b.If(v.isNull(), func(b *emit.Block) { b.Return(zero(v.t), emit.False) })
		b.Return(appendIf([]*emit.Expr{v.code}, !partial, emit.True)...)
	})
	tried := b.Open("tried", fnPkg.call("Try", attempt))
	v.code, v.nulls = tried.Dot("Value"), []*emit.Expr{emit.Not(tried.Dot("Present"))}
	return v
}

// unlessAbsent returns the value of v, whose code also says whether there is one.
func (v val) unlessAbsent(b *emit.Block) val {
	var result, present *emit.Expr
	if len(v.nulls) == 0 {
		result, present = b.LetPair("v", "present", v.code)
	} else {
		result, present = b.Var("v", goType(v.t)), b.Var("present", boolType)
		b.If(emit.Not(v.isNull()), func(b *emit.Block) {
			got, ok := b.LetPair("got", "ok", v.code)
			b.Set(result, got)
			b.Set(present, ok)
		})
	}
	v.code, v.nulls = result, []*emit.Expr{emit.Not(present)}
	return v
}
