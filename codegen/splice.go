package codegen

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A splicer places users' code in one generated function.
type splicer struct {
	in      *file
	setUp   *emit.Block // where captures are unpacked
	args    *emit.Expr  // a fused.Args
	boundTo *emit.Expr  // the *rdd.Task, if the function has one
	watcher *emit.Expr  // that, or an *exec.Task
	locals  map[*ir.Local]*emit.Expr
}

func (f *file) newSplicer(setUp *emit.Block, args, task *emit.Expr) splicer {
	return splicer{in: f, setUp: setUp, args: args, boundTo: task, watcher: task, locals: map[*ir.Local]*emit.Expr{}}
}

// code returns code that uses no variable of a driver.
func (f *file) code(code ir.Code) *emit.Expr { return splicer{in: f}.splice(code) }

func (s splicer) splice(code ir.Code) *emit.Expr {
	pieces := mapped(code, func(fragment ir.Fragment) *emit.Expr {
		switch {
		case fragment.Package != "":
			return emit.Qual(fragment.Package, fragment.Text)
		case fragment.Local != nil:
			return s.local(fragment.Local)
		case fragment.Decl != nil:
			return emit.Name(s.in.nameOf(fragment.Decl))
		case fragment.Line != nil:
			return emit.At(fragment.Line.File, fragment.Line.Line)
		}
		return emit.Verbatim(fragment.Text)
	})
	moved := slices.ContainsFunc(code, func(fragment ir.Fragment) bool { return fragment.Line != nil })
	return emit.Splice(appendIf(pieces, moved, emit.Back())...)
}

func (f *file) nameOf(decl *ir.Decl) string {
	if f.decls[decl] == "" {
		f.decls[decl] = f.Local(decl.Title)
	}
	return f.decls[decl]
}

func (s splicer) local(local *ir.Local) *emit.Expr {
	if s.locals[local] == nil {
		value := s.arg(local.Arg)
		switch {
		case local.Value != nil:
			value = s.splice(local.Value)
		case local.PerTask:
			value = fusedPkg.name("TaskArg").Index(s.splice(local.Type)).Call(s.boundTo, s.args, emit.Int(local.Index))
		}
		name := emit.NewNames().Local(local.Name + " copy")
		for s.in.Shuns(name) {
			name += "Copy"
		}
		s.locals[local] = s.setUp.Let(name, value)
		s.watch(local)
	}
	return s.locals[local]
}

// watch has the job fail if a function changes a capture in a way that the compiler cannot see.
func (s splicer) watch(local *ir.Local) {
	if s.watcher != nil && local.LendsMemory {
		s.setUp.Do(fusedPkg.call("Watch", s.watcher, s.args, emit.Int(local.Index), emit.String(local.Lent)))
	}
	if s.watcher != nil && local.LendsAddress {
		s.setUp.Do(fusedPkg.call("WatchVariable", s.watcher, address(s.locals[local]), emit.String(local.Lent)))
	}
}

func (s splicer) arg(arg ir.Arg) *emit.Expr {
	return fusedPkg.name("Arg").Index(s.splice(arg.Type)).Call(s.args, emit.Int(arg.Index))
}

// callee returns a user's function, ready to be called in b. A literal is defined right
// there, because Go inlines a closure only within the function that makes it.
func (s splicer) callee(b *emit.Block, f *ir.Func) *emit.Expr {
	code := f.Closure.Code
	if text := strings.TrimLeft(code[0].Text, "("); strings.HasPrefix(text, "func(") || strings.HasPrefix(text, "func ") {
		return b.Let("f", s.splice(code))
	}
	if strings.HasPrefix(code[0].Text, "*") {
		code = ir.Concat("(", code, ")")
	}
	return s.splice(code)
}

// callGo calls a user's function. It gets strings of its own, and is not called for NULL.
func (g *evaluator) callGo(b *emit.Block, e *ir.Call, args []val) val {
	codes := make([]*emit.Expr, len(args))
	for i, arg := range args {
		codes[i] = arg.code
		if _, isConst := e.Args[i].(*ir.Const); isString(arg.t) && !isConst {
			codes[i] = arg.owned(g.task)
		}
	}
	result := strict(e.T, args, g.callee(b, e.Func).Call(codes...))
	result.borrowed = false
	return result.onlyIfPresent(b)
}

// frozen returns a closure as a value of the given type that the runtime can bind to a task.
func (f *file) frozen(b *emit.Block, closure *ir.Closure, t, args *emit.Expr) *emit.Expr {
	if !slices.ContainsFunc(closure.Locals, func(local *ir.Local) bool { return local.PerTask || local.Lent != "" }) {
		return f.newSplicer(b, args, nil).splice(closure.Code)
	}
	return rddPkg.call("Kernel", b.Closure(takesTask.Gives(t), func(b *emit.Block, task []*emit.Expr) {
		b.Return(f.newSplicer(b, args, task[0]).splice(closure.Code))
	}))
}

var takesTask = emit.Takes(param("t", pointerTo(rddPkg.name("Task"))))
