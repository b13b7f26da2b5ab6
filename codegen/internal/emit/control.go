package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// Return emits a return statement.
func (b *Block) Return(results ...*Expr) { b.effect(jen.Return(inferredAll(results)...), results...) }

// Break leaves the innermost loop.
func (b *Block) Break() { b.effect(jen.Break()) }

// Continue starts the next round of the innermost loop.
func (b *Block) Continue() { b.effect(jen.Continue()) }

// If runs then if the condition holds.
func (b *Block) If(condition *Expr, then func(*Block)) { b.IfElse(condition, then, func(*Block) {}) }

// IfElse runs one of two branches. It does not build a branch that cannot run.
func (b *Block) IfElse(condition *Expr, then, otherwise func(*Block)) {
	switch condition {
	case True:
		then(b)
		return
	case False:
		otherwise(b)
		return
	}
	use(condition.reads)
	yes, no := b.nested(then), b.nested(otherwise)
	b.statements = append(b.statements, statement{isIf: true, render: func() jen.Code {
		code := jen.If(condition.code).Add(yes.code())
		switch codes, onlyIf := no.render(); {
		case onlyIf:
			code.Else().Add(codes...)
		case len(codes) > 0:
			code.Else().Block(codes...)
		}
		return code
	}})
}

// While runs body as long as the condition holds.
func (b *Block) While(condition *Expr, body func(*Block)) {
	use(condition.reads)
	inner := b.nested(body)
	b.add(func() jen.Code { return jen.For(condition.code).Add(inner.code()) })
}

// For emits: for v := first; more(v); v = next(v) { body }.
func (b *Block) For(name string, first *Expr, more, next func(v *Expr) *Expr, body func(b *Block, v *Expr)) {
	v := b.variable(name)
	condition, step := more(v), next(v)
	use(slices.Concat(first.reads, condition.reads, step.reads))
	inner := b.nested(func(b *Block) { body(b, v) })
	b.add(func() jen.Code {
		return jen.For(jen.Add(v.code).Op(":=").Add(first.code), condition.code, jen.Add(v.code).Op("=").Add(step.code)).Add(inner.code())
	})
}

// Range runs body for each index of a slice, or each integer below a number.
func (b *Block) Range(over *Expr, body func(b *Block, i *Expr)) { b.each("i", jen.Null(), over, body) }

// Each runs body for each element of a slice.
func (b *Block) Each(name string, over *Expr, body func(b *Block, element *Expr)) {
	b.each(name, jen.Id("_").Op(","), over, body)
}

func (b *Block) each(name string, blank jen.Code, over *Expr, body func(*Block, *Expr)) {
	use(over.reads)
	v := b.variable(name)
	inner := b.nested(func(b *Block) { body(b, v) })
	b.names.release(v.local.name)
	b.add(func() jen.Code {
		header := jen.Null()
		if v.local.live {
			header.Add(blank, v.code).Op(":=")
		}
		return jen.For(header.Range().Add(over.code)).Add(inner.code())
	})
}

// A Case is one clause of a switch.
type Case struct {
	Values []*Expr
	Body   func(*Block)
}

// Switch runs the case that has the value.
func (b *Block) Switch(value *Expr, cases ...Case) {
	use(value.reads)
	bodies := make([]*Block, len(cases))
	for i, c := range cases {
		bodies[i] = b.nested(c.Body)
	}
	b.add(func() jen.Code {
		return jen.Switch(value.operand(composite + 1)).BlockFunc(func(g *jen.Group) {
			for i, c := range cases {
				codes, _ := bodies[i].render()
				g.Case(inferredAll(c.Values)...).Block(codes...)
			}
		})
	})
}
