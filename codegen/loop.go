package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// compiled returns a user's function as a value from which a library can get its loop.
func (f *file) compiled(b *emit.Block, k *ir.Kernel, args *emit.Expr) *emit.Expr {
	field := func(name string, value *emit.Expr) *emit.Expr { return emit.Entry(emit.Name(name), value) }
	fields := []*emit.Expr{field("ID", emit.String(k.ID)), field("Captures", args)}
	if k.Loop != nil {
		fields = appendIf(fields, k.Loop.Partner != "", field("Partner", emit.String(k.Loop.Partner)))
		fields = append(fields, field("Loop", f.libraryLoop(b, k.Loop, f.code(k.Result))))
	}
	plain := b.Closure(takesTask.Gives(f.code(k.Result)), func(b *emit.Block, task []*emit.Expr) {
		b.Return(f.newSplicer(b, args, task[0]).splice(k.Frozen.Code))
	})
	return rddPkg.call("Compile", emit.TallLiteral(rddPkg.name("Compiled"), fields...), plain)
}

// libraryLoop returns a function that makes the loop for each task. For each batch, that
// asks the library for its loop and calls it at once, which lets Go inline all three.
func (f *file) libraryLoop(b *emit.Block, loop *ir.Loop, receiver *emit.Expr) *emit.Expr {
	batch := emit.Takes(mapped(loop.Params, func(t ir.Code) emit.Param { return param("batch", f.code(t)) })...).Gives(mapped(loop.Results, f.code)...)
	maker := emit.Takes(takesTask.Params[0], param("captures", sliceOf(emit.Name("any")))).Gives(batch.Type())
	return b.Closure(maker, func(b *emit.Block, given []*emit.Expr) {
		s := f.newSplicer(b, given[1], given[0])
		b.Return(b.Closure(batch, func(b *emit.Block, params []*emit.Expr) {
			functions := mapped(loop.Functions, func(function *ir.Func) *emit.Expr { return s.callee(b, function) })
			call := receiver.Call(functions[0]).Method("Loop", functions[1:]...).Call(params...)
			if len(loop.Results) == 0 {
				b.Do(call)
			} else {
				b.Return(call)
			}
		}))
	})
}
