package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A fold is the aggregates of a window that see the same rows, and so share a state. That is
// like a group of an aggregate without keys.
type fold struct {
	*exchange
	calls    []ir.WindowCall // one for each state
	frame    ir.Frame
	distinct []ir.Expr // what a row must not repeat
	gathers  bool      // the state grows with its rows, so merging saves nothing
}

// addFolds divides the aggregates of a windowed exchange among folds.
func (f *file) addFolds(x *exchange, calls []ir.WindowCall) {
	for _, call := range calls {
		if call.Kind != ir.Aggregated || movingQuantile(call) != "" {
			continue
		}
		wanted := fold{frame: call.Frame, gathers: call.Func.Gathers}
		if call.Distinct && (call.Func.Kind == ir.Counts || call.Func.Kind == ir.Folds) {
			wanted.distinct = appendIf([]ir.Expr{call.Arg}, call.With != nil, call.With)
		}
		i := slices.IndexFunc(x.folds, func(other fold) bool {
			return other.frame.Equal(wanted.frame) && other.gathers == wanted.gathers && slices.EqualFunc(other.distinct, wanted.distinct, ir.Equal)
		})
		if i < 0 {
			wanted.exchange = &exchange{Exchange: &ir.Exchange{NotNull: x.NotNull}, record: newRecord(f.Local(x.name+" state"), nil, x.NotNull, false)}
			i, x.folds = len(x.folds), append(x.folds, wanted)
		}
		fold, agg := &x.folds[i], call.Agg
		if call.Read != nil {
			agg.Column = &ir.Column{ID: agg.Column.ID, Name: "gathered", T: ir.Varchar} // NULL if the call is
		}
		fold.calls, fold.states = append(fold.calls, call), append(fold.states, fold.addState(agg))
	}
}

// sliceable reports whether a task can start within a partition at little cost.
func (x *exchange) sliceable() bool {
	return !slices.ContainsFunc(x.Layout.(*ir.Windowed).Calls, func(c ir.WindowCall) bool {
		return c.Kind == ir.Aggregated && (c.Func.Gathers || c.Distinct)
	})
}

// fold returns the aggregates of the current row. They are kept while its frame stays the same.
func (w *windower) fold(b *emit.Block, f fold) row {
	over := "Over"
	if f.frame.Exclude != ir.ExcludeNone {
		over = "OverPieces"
	}
	results := row{}
	state := b.Let("state", w.folder(f).Method(over, w.span(b, f.frame)))
	b.If(state.Op("!=", emit.Nil), func(b *emit.Block) {
		read := f.read(b, state)
		for i, c := range f.calls {
			v := read[f.states[i].Column]
			if c.Read != nil {
				v = w.finish(b, c, v)
			}
			kept := val{code: w.setup.Var(c.Column.Name, goType(v.t)), t: v.t}
			if b.Set(kept.code, v.kept(w.task)); len(v.nulls) > 0 {
				kept.nulls = []*emit.Expr{w.setup.Var(c.Column.Name+" null", boolType)}
				b.Set(kept.nulls[0], v.isNull())
			}
			results[c.Column] = kept
		}
	})
	return results
}

func (w *windower) folder(f fold) *emit.Expr {
	b := w.setup
	add := b.Closure(emit.Takes(f.pointer("state"), param("from", intType), param("to", intType)), func(b *emit.Block, args []*emit.Expr) {
		b.For("place", args[1],
			func(place *emit.Expr) *emit.Expr { return place.Op("<", args[2]) },
			func(place *emit.Expr) *emit.Expr { return place.Op("+", emit.Int(1)) },
			func(b *emit.Block, place *emit.Expr) { w.accumulate(b, f.exchange, args[0], w.at(b, "other", place)) })
	})
	fields := []*emit.Expr{emit.Field("Add", add)}
	if !f.gathers {
		fields = append(fields, emit.Field("Merge", b.Closure(emit.Takes(f.pointer("state"), f.pointer("later")), func(b *emit.Block, args []*emit.Expr) {
			f.merge(b, args[0], args[1])
		})))
	}
	how := emit.TallLiteral(windowPkg.name("Fold").Index(f.goType()), fields...)
	if f.distinct == nil {
		return b.Let("folder", windowPkg.call("NewFolder", w.cursor, how))
	}
	keys := ir.Ascending(ir.Uses(f.distinct...).Select(w.x.Cols))
	return b.Let("folder", windowPkg.call("NewDistinctFolder", how, execPkg.call("Repeats", w.rows, w.x.sortKeys(b, keys))))
}
