package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// order returns the exec.Order of a sorted exchange.
func (x *exchange) order(b *emit.Block, g *evaluator, sorted *ir.Sorted) *emit.Expr {
	var fields []*emit.Expr
	if len(sorted.Keys) > 0 {
		fields = append(fields, emit.Field("Keys", x.sortKeys(b, sorted.Keys)))
	}
	if sorted.Per > 0 {
		per := 0
		for _, key := range sorted.Keys[:sorted.Per] {
			per += len(val{code: emit.Nil, t: key.Column.T}.sortParts())
		}
		fields = append(fields, emit.Field("Per", emit.Int(per)))
	}
	fields = append(fields, emit.Field("Limit", g.count(b, sorted.Limit, execPkg.name("NoLimit"))))
	if sorted.Offset != nil {
		fields = append(fields, emit.Field("Offset", g.count(b, sorted.Offset, emit.Int(0))))
	}
	if w, ok := x.Layout.(*ir.Windowed); ok && w.Limit != nil && slices.ContainsFunc(w.Calls, func(c ir.WindowCall) bool { return c.Kind != ir.RowNumber }) {
		fields = append(fields, emit.Field("WithTies", emit.True))
	}
	if _, isSort := x.Layout.(*ir.Sorted); isSort && sorted.Limit != nil && sorted.Per == 0 && len(sorted.Keys) > 0 {
		fields = append(fields, emit.Field("Rank", b.Closure(emit.Takes(x.pointer("row")).Gives(int64Type), func(b *emit.Block, args []*emit.Expr) {
			b.Return(rankOf(b, sorted.Keys[0], x.load(args[0])))
		})))
	}
	return emit.TallLiteral(execPkg.name("Order").Index(x.goType()), fields...)
}

// sortKeys returns a slice of exec.SortKey. A wide value makes two.
func (x *exchange) sortKeys(b *emit.Block, keys []ir.SortKey) *emit.Expr {
	var literals []*emit.Expr
	for _, key := range keys {
		field, t := "Word", int64Type
		if isString(key.Column.T) {
			field, t = "Text", stringType
		}
		for part := range (val{code: emit.Nil, t: key.Column.T}).sortParts() {
			read := b.Closure(emit.Takes(x.pointer("row")).Gives(t, boolType), func(b *emit.Block, args []*emit.Expr) {
				v := x.load(args[0])[key.Column]
				b.Return(v.sortParts()[part], v.isNull())
			})
			fields := appendIf([]*emit.Expr{emit.Field(field, read)}, key.Desc, emit.Field("Desc", emit.True))
			literals = append(literals, emit.Literal(nil, appendIf(fields, key.NullsFirst, emit.Field("NullsFirst", emit.True))...))
		}
	}
	return emit.TallLiteral(sliceOf(execPkg.name("SortKey").Index(x.goType())), literals...)
}

// sortParts returns a string, or some int64s, that order values as SQL does.
func (v val) sortParts() []*emit.Expr {
	switch v.t.Layout() {
	case value.Strings:
		return []*emit.Expr{v.ordered()}
	case value.Wides:
		return []*emit.Expr{v.ordered().Dot("Hi"), int64Type.Call(v.ordered().Dot("Lo")).Op("^", mathPkg.name("MinInt64"))}
	}
	return []*emit.Expr{v.rank()}
}

// count returns a limit or an offset. One that is NULL counts as absent.
func (g *evaluator) count(b *emit.Block, e ir.Expr, absent *emit.Expr) *emit.Expr {
	if e == nil {
		return absent
	}
	return g.expr(b, nil, e).or(b, "count", absent)
}

// or returns an int64 that is v, or if v is NULL the fallback.
func (v val) or(b *emit.Block, name string, fallback *emit.Expr) *emit.Expr {
	if len(v.nulls) == 0 {
		return v.code
	}
	result := b.Let(name, int64Type.Call(fallback))
	b.If(emit.Not(v.isNull()), func(b *emit.Block) { b.Set(result, v.code) })
	return result
}

// rankOf returns an int64 that never falls from one row to the next in the order.
func rankOf(b *emit.Block, key ir.SortKey, r row) *emit.Expr {
	rank := val{code: r[key.Column].rank(), nulls: r[key.Column].nulls}
	if key.Desc {
		rank.code = emit.Prefix("^", rank.code)
	}
	if key.NullsFirst {
		return rank.or(b, "rank", mathPkg.name("MinInt64"))
	}
	return rank.or(b, "rank", mathPkg.name("MaxInt64"))
}

// pileSink shuffles rows by the groups of an order.
func (g *generator) pileSink(b *emit.Block, x *exchange, sorted *ir.Sorted) sink {
	out := g.appending(x, b.Open("out", x.handle.Method("Piler", g.task)))
	out.write = g.barring(sorted, out.write)
	return out
}

// topSink stores only rows that may yet be among the first, and ends the stage when
// no more can be.
func (g *generator) topSink(b *emit.Block, x *exchange, sorted *ir.Sorted) sink {
	top := b.Open("top", x.handle.Method("Top", g.task))
	admits := func(b *emit.Block, r row) *emit.Expr {
		if len(sorted.Keys) == 0 {
			return emit.True
		}
		return rankOf(b, sorted.Keys[0], r).Op("<=", top.Dot("Cutoff"))
	}
	g.lastSieve = func(b *emit.Block, w *window) {
		if len(sorted.Keys) == 0 || !w.has(sorted.Keys[0].Column) || slices.ContainsFunc(g.stage.Steps, isProbe) {
			return
		}
		w.cutOff(sorted.Keys[0], top.Dot("Cutoff"))
		if len(w.source.Cols) > 2 { // then the other columns of most rows are never fetched
			g.codeSieve(b, w, ir.SetOf(sorted.Keys[0].Column), false, admits)
		}
	}
	return sink{
		write: func(b *emit.Block, r row) {
			b.If(admits(b, r), func(b *emit.Block) { b.Append(top.Dot("Rows"), x.literal(g.task, r)) })
		},
		flush: func(b *emit.Block) { b.If(emit.Not(top.Method("Flush")), (*emit.Block).Break) },
		close: nothing,
	}
}

// cutOff sieves a scan by the cutoff that its task starts with, if a range of numbers can say that.
func (w *window) cutOff(key ir.SortKey, cutoff *emit.Expr) {
	method := map[value.Layout]string{value.Ints: "Range", value.Floats: "FloatRange"}[key.Column.T.Layout()]
	if method == "" || key.NullsFirst && !w.notNull.Has(key.Column) {
		return
	}
	admitted := columnPkg.call("Any").Method("AtMost", cutoff)
	if key.Desc {
		admitted = columnPkg.call("Any").Method("AtLeast", emit.Prefix("^", cutoff))
	}
	w.early.If(cutoff.Op("<", mathPkg.name("MaxInt64")), func(b *emit.Block) { b.Do(w.cursor.Method(method, w.position(key.Column), admitted)) })
}

func isProbe(step ir.Step) bool {
	_, is := step.(*ir.Probe)
	return is
}
