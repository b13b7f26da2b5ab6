package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// An aggState names the fields of a group that hold one aggregate.
type aggState struct {
	ir.Agg
	field string
	by    string // the With of the value that it keeps
	seen  string // whether it has had a value; empty where that need not be known
}

func (x *exchange) addState(agg ir.Agg) aggState {
	state, t := aggState{Agg: agg}, zeroOf(agg.Column.T)
	if agg.Func.Kind == ir.Folds {
		t = agg.Func.State
	}
	state.field = x.addField(agg.Column.Name, t)
	if agg.Func.Kind > ir.Folds && agg.With != nil {
		state.by = x.addField(state.field+" by", zeroOf(agg.With.Type()))
	}
	if agg.Func.Kind > ir.Folds || !x.NotNull.Has(agg.Column) {
		state.seen = x.addField(state.field+" seen", false)
	}
	return state
}

// read returns the row that a stored one stands for, with its aggregates' results.
func (x *exchange) read(b *emit.Block, stored *emit.Expr) row {
	r := x.load(stored)
	for _, state := range x.states {
		v := val{code: stored.Dot(state.field), t: state.Column.T}
		if state.Func.Kind == ir.Folds {
			v.code = b.Let(state.Column.Name, fromStored(v.code.Method("Result"), v.t))
		}
		if !x.NotNull.Has(state.Column) {
			v.nulls = []*emit.Expr{emit.Not(stored.Dot(state.seen))}
		}
		r[state.Column] = v
	}
	return r
}

// accumulate adds a row to a group.
func (g *generator) accumulate(b *emit.Block, x *exchange, group *emit.Expr, r row) {
	for _, state := range x.states {
		if state.isSum() {
			g.addOrZero(b, state, group, r)
			continue
		}
		g.filter(b, r, state.Filter, func(b *emit.Block, r row) {
			args := g.exprs(b, r, slices.DeleteFunc([]ir.Expr{state.Arg, state.With}, func(e ir.Expr) bool { return e == nil })...)
			b.If(emit.Not(emit.Or(anyNull(args...)...)), func(b *emit.Block) {
				if state.Func.Batch == nil || x != g.exchanges[g.stage.Sink] { // a window reads its states at once
					state.add(b, group, args, g.task)
					return
				}
				batch := g.prologue.Var(state.Column.Name+" batch", emit.TypeOf(state.Func.Batch))
				b.Do(batch.Method("Add", address(group.Dot(state.field)), args[0].stored()))
				g.settle.Do(batch.Method("Flush"))
				if state.seen != "" {
					b.Set(group.Dot(state.seen), emit.True)
				}
			})
		})
	}
}

// isSum reports whether the aggregate adds up something so cheap that every row may as well be added.
func (s aggState) isSum() bool {
	return (s.Func.Kind == ir.Counts || s.Func.Adds) && (s.Arg == nil || ir.Total(s.Arg) && (s.Filter == ir.Expr(ir.True) || costOf(s.Arg) == 0))
}

// addOrZero adds zero for a row that is NULL or filtered out, since a branch on that is often mispredicted.
func (g *generator) addOrZero(b *emit.Block, s aggState, group *emit.Expr, r row) {
	counts, arg := g.holds(b, r, s.Filter), val{}
	if s.Arg != nil {
		arg = g.expr(b, r, s.Arg)
	}
	switch counts = emit.And(counts, emit.Not(arg.isNull())); {
	case counts == emit.False:
	case counts == emit.True:
		s.add(b, group, []val{arg}, nil)
	case s.Func.Kind == ir.Counts:
		b.Add(group.Dot(s.field), keyPkg.call("Bool", counts))
	default:
		counts = b.Once("counts", counts)
		if b.Do(group.Dot(s.field).Method("AddIf", arg.stored(), counts)); s.seen != "" {
			b.Set(group.Dot(s.seen), emit.Or(group.Dot(s.seen), counts))
		}
	}
}

func (s aggState) add(b *emit.Block, group *emit.Expr, args []val, task *emit.Expr) {
	switch s.Func.Kind {
	case ir.Counts:
		if s.Arg != nil && !ir.Total(s.Arg) {
			b.Set(emit.Name("_"), args[0].code) // for its errors
		}
		b.Increment(group.Dot(s.field))
	case ir.Folds:
		stored := mapped(args, func(v val) *emit.Expr { return val{code: v.kept(task), t: v.t}.stored() })
		if b.Do(group.Dot(s.field).Method("Add", stored...)); s.seen != "" {
			b.Set(group.Dot(s.seen), emit.True)
		}
	default:
		s.offer(b, group, mapped(args, func(v val) val { return v.once(b, "v") }), task)
	}
}

// held returns the arguments that an aggregate which keeps one value has taken.
func (s aggState) held(group *emit.Expr) []val {
	held := []val{{code: group.Dot(s.field), t: s.Column.T}}
	if s.With != nil {
		held = append(held, val{code: group.Dot(s.by), t: s.With.Type()})
	}
	return held
}

// offer lets such an aggregate take other arguments instead. It judges by the last.
func (s aggState) offer(b *emit.Block, group *emit.Expr, args []val, task *emit.Expr) {
	held, last, better := s.held(group), len(args)-1, emit.Bool(s.Func.Kind == ir.KeepsLast)
	switch s.Func.Kind {
	case ir.KeepsLeast:
		better = compare(ir.Lt, args[last], held[last])
	case ir.KeepsMost:
		better = compare(ir.Gt, args[last], held[last])
	}
	b.If(emit.Or(emit.Not(group.Dot(s.seen)), better), func(b *emit.Block) {
		for i, v := range args {
			b.Set(held[i].code, v.kept(task))
		}
		b.Set(group.Dot(s.seen), emit.True)
	})
}

// merge adds a partial group to a group.
func (x *exchange) merge(b *emit.Block, group, partial *emit.Expr) {
	for _, s := range x.states {
		switch s.Func.Kind {
		case ir.Counts:
			b.Add(group.Dot(s.field), partial.Dot(s.field))
		case ir.Folds:
			if b.Do(group.Dot(s.field).Method("Merge", address(partial.Dot(s.field)))); s.seen != "" {
				b.Set(group.Dot(s.seen), emit.Or(group.Dot(s.seen), partial.Dot(s.seen)))
			}
		default:
			b.If(partial.Dot(s.seen), func(b *emit.Block) { s.offer(b, group, s.held(partial), nil) })
		}
	}
}

// totalSink aggregates without keys, in a local variable.
func (g *generator) totalSink(b *emit.Block, x *exchange) sink {
	total := b.Var("total", x.goType())
	return sink{
		write: func(b *emit.Block, r row) { g.accumulate(b, x, total, r) },
		flush: nothing,
		close: func(b *emit.Block) {
			b.Include(g.settle)
			b.Append(g.writer(b, x).Dot("Rows"), total)
		},
	}
}

func (x *exchange) mergeDoc() string {
	return x.methodName("merge") + " adds up what the tasks wrote to " + x.Name() + "."
}

// declareMerge generates the methods that combine the partial groups of an aggregate.
func (q *query) declareMerge(x *exchange) {
	switch layout, ok := x.Layout.(*ir.Groups); {
	case !ok:
	case len(layout.Keys) > 0:
		q.declareGrouping(x)
	default:
		q.method(x.mergeDoc(), x.methodName("merge"), emit.Takes(x.pointer("total"), x.pointer("partial")), func(b *emit.Block, args []*emit.Expr) {
			x.merge(b, args[0], args[1])
		})
	}
}
