package codegen

import (
	"cmp"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A windower generates the loop that reads sorted rows and computes window functions.
type windower struct {
	*generator
	x            *exchange
	layout       *ir.Windowed
	rows, cursor *emit.Expr
	setup        *emit.Block // runs before the loop
	current      row

	// What several calls have in common is computed once.
	spans   alike[ir.Frame, *emit.Expr]
	pickers alike[ir.Expr, *emit.Expr]
	picks   alike[ir.WindowCall, *emit.Expr]
}

// alike remembers a value for each of some keys.
type alike[K, V any] struct {
	keys   []K
	values []V
}

func (a *alike[K, V]) get(key K, equal func(K, K) bool, build func() V) V {
	i := slices.IndexFunc(a.keys, func(other K) bool { return equal(key, other) })
	if i < 0 {
		value := build()
		i, a.keys, a.values = len(a.keys), append(a.keys, key), append(a.values, value)
	}
	return a.values[i]
}

func (g *generator) windowed(b *emit.Block, x *exchange, consume consumer, flush func(*emit.Block)) {
	w := &windower{generator: g, x: x, layout: x.Layout.(*ir.Windowed), setup: b.Detached()}
	w.rows, w.cursor = b.LetPair("rows", "cursor", x.handle.Method("Cursor", g.task))
	b.Include(w.setup)
	b.While(w.cursor.Method("NextBatch"), func(b *emit.Block) {
		b.Include(g.newBatch)
		b.While(w.cursor.Method("Next"), func(b *emit.Block) {
			w.current = w.at(b, "in", w.cursor.Dot("Row"))
			results := row{}
			for _, call := range w.layout.Calls {
				if method := movingQuantile(call); method != "" {
					results[call.Column] = w.quantile(b, call, method)
				} else if call.Kind != ir.Aggregated {
					results[call.Column] = w.call(b, call)
				}
			}
			for _, fold := range x.folds {
				results = results.with(w.fold(b, fold))
			}
			consume(b, w.current.with(results))
		})
		flush(b)
	})
}

// at returns the row at a place.
func (w *windower) at(b *emit.Block, name string, place *emit.Expr) row {
	return w.x.load(b.Let(name, address(w.rows.Index(place))))
}

// test returns a function that tells something of the row at a place.
func (w *windower) test(b *emit.Block, of func(*emit.Block, row) *emit.Expr) *emit.Expr {
	return b.Closure(emit.Takes(param("place", intType)).Gives(boolType), func(b *emit.Block, args []*emit.Expr) {
		b.Return(of(b, w.at(b, "other", args[0])))
	})
}

var windowMethods = [...]string{
	ir.RowNumber: "RowNumber", ir.Rank: "Rank", ir.DenseRank: "DenseRank", ir.PercentRank: "PercentRank", ir.CumeDist: "CumeDist",
	ir.Ntile: "Ntile", ir.Lag: "Lag", ir.Lead: "Lead", ir.FirstValue: "Nth", ir.LastValue: "Last", ir.NthValue: "Nth",
}

func (w *windower) call(b *emit.Block, c ir.WindowCall) val {
	name, method := c.Column.Name, windowMethods[c.Kind]
	if c.Kind < ir.Ntile {
		return val{code: b.Let(name, w.cursor.Method(method)), t: c.Column.T}
	}
	n := w.expr(b, w.current, cmp.Or[ir.Expr](c.N, ir.Int(1))).once(b, "n")
	if c.Kind == ir.Ntile {
		return strict(ir.BigInt, []val{n}, w.cursor.Method(method, n.code)).onlyIfPresent(b).once(b, name)
	}
	place := w.pick(b, c, n)
	v := w.expr(b, w.at(b, "picked", emit.Name("max").Call(place, emit.Int(0))), c.Arg)
	missing := place.Op("<", emit.Int(0))
	if c.Default == nil || ir.IsConst(c.Default, nil) {
		v.nulls = append([]*emit.Expr{missing}, v.nulls...)
	} else {
		found, picked := w.program.Query.Columns.New("found", ir.Boolean), w.program.Query.Columns.Like(c.Column)
		v = w.expr(b, w.current.with(row{found: boolean(emit.Not(missing)), picked: v}), ir.If(found, picked, c.Default))
	}
	if v.nulls = anyNull(n, v); w.x.NotNull.Has(c.Column) {
		v.nulls = nil
	}
	return v
}

// pick returns the place of the row whose value a call gives, or -1.
func (w *windower) pick(b *emit.Block, c ir.WindowCall, n val) *emit.Expr {
	picker := w.pickers.get(c.Filter, ir.Equal, func() *emit.Expr {
		if ir.IsConst(c.Filter, true) {
			return w.setup.Var("all", windowPkg.name("Picker"))
		}
		counts := w.test(w.setup, func(b *emit.Block, r row) *emit.Expr { return w.holds(b, r, c.Filter) })
		return w.setup.Let("some", w.cursor.Method("Only", counts))
	})
	same := func(a, b ir.WindowCall) bool {
		return a.Kind == b.Kind && ir.Equal(a.N, b.N) && ir.Equal(a.Filter, b.Filter) && a.Frame.Equal(b.Frame)
	}
	return w.picks.get(c, same, func() *emit.Expr {
		if c.Kind <= ir.Lead {
			return b.Let("place", picker.Method(windowMethods[c.Kind], w.cursor, n.code))
		}
		args, span := appendIf(nil, c.Kind != ir.LastValue, n.code), w.span(b, c.Frame)
		if c.Frame.Exclude == ir.ExcludeNone {
			args = append(args, span)
		} else {
			args = append(args, span.Index(emit.Int(0)), span.Index(emit.Int(1)), span.Index(emit.Int(2)))
		}
		return b.Let("place", picker.Method(windowMethods[c.Kind], args...))
	})
}

// span returns the window.Span of a frame, or its window.Pieces if it excludes rows.
func (w *windower) span(b *emit.Block, f ir.Frame) *emit.Expr {
	return w.spans.get(f, ir.Frame.Equal, func() *emit.Expr {
		span := windowPkg.call("Between", w.edge(b, f.Unit, f.From, false), w.edge(b, f.Unit, f.To, true))
		if f.Exclude != ir.ExcludeNone {
			span = w.cursor.Method([...]string{ir.ExcludeRow: "ExcludeRow", ir.ExcludeGroup: "ExcludeGroup", ir.ExcludeTies: "ExcludeTies"}[f.Exclude], span)
		}
		return b.Let("frame", span)
	})
}

// edge returns the place of a frame's first row, or that after its last.
func (w *windower) edge(b *emit.Block, unit ir.FrameUnit, e ir.Edge, isEnd bool) *emit.Expr {
	side, past := "Start", func(place *emit.Expr) *emit.Expr { return place }
	if isEnd {
		side, past = "End", func(place *emit.Expr) *emit.Expr { return place.Op("+", emit.Int(1)) }
	}
	switch peers := w.cursor.Dot("Peers" + side); {
	case e.Kind == ir.Unbounded:
		return w.cursor.Dot(side)
	case e.Kind == ir.Current && unit == ir.InRows:
		return past(w.cursor.Dot("Row"))
	case e.Kind == ir.Current:
		return peers
	case unit == ir.InRange:
		return w.seek(b, e, isEnd, peers)
	}
	n := w.expr(b, w.current, e.At)
	distance := windowPkg.call("Offset", n.code, n.isNull())
	if e.Kind == ir.Preceding {
		distance = emit.Prefix("-", distance)
	}
	if unit == ir.InGroups {
		return w.cursor.Method("GroupAt", past(distance))
	}
	return w.cursor.Method("RowAt", past(distance))
}

// seek finds the edge of a RANGE frame. For a row whose key is NULL it is that of its peers.
func (w *windower) seek(b *emit.Block, e ir.Edge, isEnd bool, peers *emit.Expr) *emit.Expr {
	key, place := w.layout.Keys[w.layout.Per], w.setup.Var("edge", intType)
	keyOf := func(b *emit.Block, r row) val {
		cast, _ := ir.NewCast(key.Column, e.At.Type()) // the binder has made it before
		return w.expr(b, r.knowing(ir.SetOf(key.Column)), cast)
	}
	before, astray := ir.Lt, ir.Lt
	if isEnd {
		before = ir.Le
	}
	if e.Kind == ir.Following {
		astray = ir.Gt
	}
	if key.Desc {
		before, astray = before.Flip(), astray.Flip()
	}
	b.IfElse(w.current[key.Column].isNull(), func(b *emit.Block) { b.Set(place, peers) }, func(b *emit.Block) {
		at := w.expr(b, w.current.knowing(ir.SetOf(key.Column)), e.At).once(b, "bound")
		b.If(emit.Or(at.isNull(), compare(astray, keyOf(b, w.current), at)), func(b *emit.Block) { b.Do(windowPkg.call("BadOffset")) })
		b.Set(place, w.cursor.Method("Seek", place, w.test(b, func(b *emit.Block, r row) *emit.Expr {
			b.If(r[key.Column].isNull(), func(b *emit.Block) { b.Return(emit.Bool(key.NullsFirst)) })
			return compare(before, keyOf(b, r), at)
		})))
	})
	return place
}
