package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

var boundMethods = map[ir.CompareOp]string{ir.Eq: "Equal", ir.Lt: "Below", ir.Le: "AtMost", ir.Gt: "Above", ir.Ge: "AtLeast"}

func (g *generator) sieve(b *emit.Block, w *window, sieve ir.Sieve) {
	apply := func(method string, c *ir.Column, args ...*emit.Expr) {
		b.Do(w.cursor.Method(method, append([]*emit.Expr{w.position(c)}, args...)...))
		w.notNull = w.notNull.Union(ir.SetOf(c))
	}
	switch s := sieve.(type) {
	case *ir.NotNullSieve:
		apply("NotNull", s.Column)
	case *ir.RangeSieve:
		bounds := columnPkg.call("Any")
		for _, bound := range s.Bounds {
			bounds = bounds.Method(boundMethods[bound.Op], g.expr(b, nil, bound.Right).stored())
		}
		apply("Range", s.Column, bounds)
	case *ir.KeySieve:
		apply("InSet", s.Column, keySet(g.tables[s.Table], s))
	case *ir.TextSieve:
		apply("Match", s.Column, g.textTest(s))
	case *ir.ExprSieve:
		w.fetch(b, ir.Uses(s.Predicate).Select(w.source.Cols))
		keep := b.Let("keep", w.cursor.Method("Flags").To(w.n))
		b.Range(w.n, func(b *emit.Block, i *emit.Expr) { b.Set(keep.Index(i), g.holds(b, w.row(i), s.Predicate)) })
		b.Do(w.cursor.Method("Keep", keep))
	}
}

func (g *generator) textTest(s *ir.TextSieve) *emit.Expr {
	test := g.prologue.Closure(emit.Takes(param("s", stringType)).Gives(boolType), func(b *emit.Block, args []*emit.Expr) {
		b.Return(g.holds(b, row{s.Column: {code: args[0], t: s.Column.T}}, s.Predicate))
	})
	fields := []*emit.Expr{emit.Field("Test", test)}
	positive := s.Predicate
	if not, ok := positive.(*ir.Not); ok {
		positive = not.X
	}
	if subject, needle := ir.RequiredText(positive); subject == s.Column {
		fields = append(fields, emit.Field("Needle", emit.String(needle)))
		fields = appendIf(fields, positive != s.Predicate, emit.Field("Without", emit.True))
	}
	return g.prologue.Let(s.Column.Name+" test", address(emit.Literal(columnPkg.name("TextTest"), fields...)))
}
