package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// sieve gives the cursor a sieve, before its loop.
func (g *generator) sieve(b *emit.Block, w *window, sieve ir.Sieve) {
	add := func(method string, c *ir.Column, args ...*emit.Expr) {
		b.Do(w.cursor.Method(method, append([]*emit.Expr{w.position(c)}, args...)...))
	}
	switch s := sieve.(type) {
	case *ir.NullSieve:
		add(map[bool]string{false: "NotNull", true: "IsNull"}[s.Null], s.Column)
	case *ir.RangeSieve:
		add(map[bool]string{false: "Range", true: "FloatRange"}[s.Column.T.IsFloat()], s.Column, g.ranges(b, s.Column, ir.AllOf(s.Terms...)))
	case *ir.CompareSieve:
		add("Compare", s.Left, order(s.Op), w.position(s.Right))
	case *ir.KeySieve:
		add("InSet", s.Column, keySet(g.tables[s.Table], s))
	case *ir.TextSieve:
		switch pattern, escape := ir.FixedLike(s.Predicate, s.Column); {
		case ir.RangeColumn(s.Predicate) == s.Column:
			add("TextRange", s.Column, g.ranges(b, s.Column, s.Predicate), g.textTest(b, s))
		case pattern != nil:
			add("MatchWithin", s.Column, columnPkg.call("Like", g.expr(b, nil, pattern).code, emit.String(escape)), g.textTest(b, s))
		default:
			add("Match", s.Column, g.textTest(b, s))
		}
	case *ir.ExprSieve:
		// It may take a column not to be NULL that another sieve has yet to test: the predicate
		// then cannot fail, and the row is dropped whatever it gives.
		g.codeSieve(b, w, ir.Uses(s.Predicate), ir.Total(s.Predicate), func(b *emit.Block, r row) *emit.Expr { return g.holds(b, r, s.Predicate) })
	}
	w.notNull = w.notNull.Union(sieve.DropsNulls())
}

// codeSieve keeps the rows for which a condition on some columns holds. If it is total, it may run before other sieves.
func (g *generator) codeSieve(b *emit.Block, w *window, uses ir.ColumnSet, total bool, holds func(*emit.Block, row) *emit.Expr) {
	body := b.Detached() // shares its names with the prologue, which it may add to
	w.fetch(body, uses.Select(w.source.Cols))
	keep := body.Let("keep", w.cursor.Method("Flags").To(w.n))
	g.reusingTexts(body, func() { w.each(body, func(b *emit.Block, r row) { b.Set(keep.Index(w.i), holds(b, r)) }) })
	body.Do(w.cursor.Method("Keep", keep))
	narrow := b.Closure(emit.Takes(), func(b *emit.Block, _ []*emit.Expr) { b.Include(body) })
	b.Do(w.cursor.Method(map[bool]string{true: "Where", false: "Then"}[total], narrow))
}

// reusingTexts has a sieve's code start the buffer afresh, if it makes any text. No row may pass for long.
func (g *generator) reusingTexts(b *emit.Block, generate func()) {
	start, before := b.Detached(), g.buffered
	b.Include(start)
	if generate(); g.buffered > before {
		start.Include(g.newBatch)
	}
}

func order(op ir.CompareOp) *emit.Expr {
	less, equal, greater := columnPkg.name("Less"), columnPkg.name("Equal"), columnPkg.name("Greater")
	return [...]*emit.Expr{
		ir.Eq: equal, ir.Lt: less, ir.Gt: greater,
		ir.Ne: less.Op("|", greater), ir.Le: less.Op("|", equal), ir.Ge: greater.Op("|", equal),
	}[op]
}

var boundMethods = map[ir.CompareOp]string{ir.Eq: "Equal", ir.Lt: "Below", ir.Le: "AtMost", ir.Gt: "Above", ir.Ge: "AtLeast"}

// ranges returns the column.Set for which a predicate is true, whose RangeColumn is c.
func (g *generator) ranges(b *emit.Block, c *ir.Column, predicate ir.Expr) *emit.Expr {
	all, edge := columnPkg.call("Any"), func(e ir.Expr) *emit.Expr { return g.expr(b, nil, e).rank() }
	if c.T.Layout() == value.Strings {
		all, edge = columnPkg.call("AnyText"), func(e ir.Expr) *emit.Expr { return g.expr(b, nil, e).code }
	}
	var narrow func(set *emit.Expr, e ir.Expr) *emit.Expr
	narrow = func(set *emit.Expr, e ir.Expr) *emit.Expr {
		switch e := e.(type) {
		case *ir.Compare:
			if e.Op == ir.Ne {
				return set.Method("Except", all.Method("Equal", edge(e.Right)))
			}
			return set.Method(boundMethods[e.Op], edge(e.Right))
		case *ir.In:
			return set.Method("Equal", mapped(e.List, func(item *ir.Const) *emit.Expr { return edge(item) })...)
		case *ir.Call:
			return set.Method("Within", columnPkg.call("Prefixed", edge(e.Args[1])))
		case *ir.Not:
			return set.Method("Except", narrow(all, e.X))
		case *ir.Or:
			return set.Method("Within", mapped(e.Terms, func(term ir.Expr) *emit.Expr { return narrow(all, term) })...)
		case *ir.And:
			for _, term := range e.Terms {
				set = narrow(set, term)
			}
			return set
		}
		return set.Method("Equal", emit.Int(1)) // the column itself, a Boolean
	}
	return narrow(all, predicate)
}

// Knowing that a test reads only a prefix is of no use beyond this many characters.
const maxPrefix = 16

func (g *generator) textTest(b *emit.Block, s *ir.TextSieve) *emit.Expr {
	test := b.Closure(emit.Takes(param("s", stringType)).Gives(boolType), func(b *emit.Block, args []*emit.Expr) {
		g.reusingTexts(b, func() { b.Return(g.holds(b, row{s.Column: {code: args[0], t: s.Column.T}}, s.Predicate)) })
	})
	fields := []*emit.Expr{emit.Field("Test", test)}
	positive := s.Predicate
	if not, ok := positive.(*ir.Not); ok {
		positive = not.X
	}
	if subject, needles := ir.RequiredTexts(positive); subject == s.Column {
		fields = append(fields, emit.Field("Needles", g.literal(needles)))
		fields = appendIf(fields, positive != s.Predicate, emit.Field("Without", emit.True))
	}
	if prefix := ir.LeadingChars(s.Predicate, s.Column); prefix <= maxPrefix {
		fields = append(fields, emit.Field("Prefix", g.literal(prefix)))
	}
	return emit.Literal(columnPkg.name("TextTest"), fields...)
}
