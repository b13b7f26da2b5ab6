package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// A variable is live once a statement that has an effect reads it, or a live variable
// is computed from it. The others are left out, as Go demands.
type variable struct {
	name  string
	live  bool
	needs []*variable
}

func use(variables []*variable) {
	for _, v := range variables {
		if !v.live {
			v.live = true
			use(v.needs)
		}
	}
}

// from records that v is given the value of e.
func (v *variable) from(e *Expr) {
	if v.needs = append(v.needs, e.reads...); v.live {
		use(e.reads)
	}
}

// target returns v's name for the left of :=.
func (v *variable) target() jen.Code {
	if v.live {
		return jen.Id(v.name)
	}
	return jen.Id("_")
}

// A Block is a list of statements. They are rendered when the function is complete.
type Block struct {
	names      *Names
	statements []statement
}

type statement struct {
	render   func() jen.Code // nil for a statement that is left out
	isIf     bool
	declares *variable
}

func (b *Block) add(render func() jen.Code) {
	b.statements = append(b.statements, statement{render: render})
}

// effect adds a statement that is always kept.
func (b *Block) effect(code jen.Code, reads ...*Expr) {
	for _, e := range reads {
		use(e.reads)
	}
	b.add(func() jen.Code { return code })
}

func (b *Block) render() (codes []jen.Code, onlyIf bool) {
	crowded := b.crowded()
	for _, s := range b.statements {
		if code := s.render(); code != nil {
			codes, onlyIf = append(codes, code), s.isIf && len(codes) == 0
			if crowded && s.declares != nil {
				codes = append(codes, jen.Id("_").Op("=").Op("&").Id(s.declares.name))
			}
		}
	}
	return codes, onlyIf
}

// Go's register allocator takes time for each variable at each branch, which for a wide table
// is quadratic. So a block with more variables than this, which no registers could hold anyway,
// takes their addresses. That leaves them on the stack.
const maxInRegisters = 100

func (b *Block) crowded() bool {
	n := 0
	for _, s := range b.statements {
		if s.declares != nil && s.declares.live {
			n++
		}
	}
	return n > maxInRegisters
}

// declare adds the statement that declares v, which is kept only if v is read.
func (b *Block) declare(v *Expr, code func() jen.Code) {
	b.ifLive(code, v)
	b.statements[len(b.statements)-1].declares = v.local
}

func (b *Block) code() *jen.Statement {
	codes, _ := b.render()
	return jen.Block(codes...)
}

// Detached returns an empty block of the same function, which is not yet placed.
func (b *Block) Detached() *Block { return &Block{names: b.names} }

// Empty reports whether nothing has been added to b.
func (b *Block) Empty() bool { return len(b.statements) == 0 }

// Include places the statements of a detached block here, those added later too.
func (b *Block) Include(other *Block) {
	b.add(func() jen.Code {
		codes, _ := other.render()
		if len(codes) == 0 {
			return nil
		}
		return jen.Custom(jen.Options{Separator: "\n"}, codes...)
	})
}

func (b *Block) nested(body func(*Block)) *Block {
	inner := b.Detached()
	body(inner)
	return inner
}

func (b *Block) variable(name string) *Expr {
	v := &variable{name: b.names.Local(name)}
	return &Expr{code: jen.Id(v.name), binds: primary, reads: []*variable{v}, local: v, simple: true, op: v.name}
}

// ifLive adds a statement that is kept only if one of the variables is read.
func (b *Block) ifLive(code func() jen.Code, variables ...*Expr) {
	b.add(func() jen.Code {
		if slices.ContainsFunc(variables, func(v *Expr) bool { return v.local.live }) {
			return code()
		}
		return nil
	})
}

// Let declares a variable with a value. Its name is made from the given text.
func (b *Block) Let(name string, value *Expr) *Expr {
	v := b.variable(name)
	v.local.from(value)
	b.declare(v, func() jen.Code { return jen.Add(v.code).Op(":=").Add(value.code) })
	return v
}

// Open is Let for a call that has an effect, and so is made even if nothing reads
// its result.
func (b *Block) Open(name string, call *Expr) *Expr {
	v := b.variable(name)
	use(call.reads)
	b.add(func() jen.Code {
		if v.local.live {
			return jen.Add(v.code).Op(":=").Add(call.code)
		}
		return call.code
	})
	return v
}

// LetPair declares two variables with the results of a call.
func (b *Block) LetPair(firstName, secondName string, call *Expr) (first, second *Expr) {
	first, second = b.variable(firstName), b.variable(secondName)
	first.local.from(call)
	second.local.from(call)
	b.ifLive(func() jen.Code { return jen.List(first.local.target(), second.local.target()).Op(":=").Add(call.code) }, first, second)
	return first, second
}

// Once returns an expression that can be repeated without computing value again.
func (b *Block) Once(name string, value *Expr) *Expr {
	if value.simple {
		return value
	}
	return b.Let(name, value)
}

// Var declares a variable with the zero value of a type.
func (b *Block) Var(name string, t *Expr) *Expr {
	v := b.variable(name)
	b.declare(v, func() jen.Code { return jen.Var().Add(v.code, t.code) })
	return v
}

// Set assigns to a variable, a field or an element.
func (b *Block) Set(target, value *Expr) {
	code := jen.Add(target.code).Op("=").Add(value.inferred())
	if target.local == nil {
		b.effect(code, target, value)
		return
	}
	target.local.from(value)
	b.ifLive(func() jen.Code { return code }, target)
}

// Add emits target += value.
func (b *Block) Add(target, value *Expr) {
	b.effect(jen.Add(target.code).Op("+=").Add(value.inferred()), target, value)
}

// Increment emits target++.
func (b *Block) Increment(target *Expr) { b.effect(jen.Add(target.code).Op("++"), target) }

// Append emits slice = append(slice, element).
func (b *Block) Append(slice, element *Expr) { b.Set(slice, Name("append").Call(slice, element)) }

// Do emits a call.
func (b *Block) Do(call *Expr) { b.effect(call.code, call) }

// Defer emits a call that is made when the function ends.
func (b *Block) Defer(call *Expr) { b.effect(jen.Defer().Add(call.code), call) }
