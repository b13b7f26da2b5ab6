package codegen

import (
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// An aggState names the fields of a group that hold one aggregate.
type aggState struct {
	ir.Agg
	field string
	seen  string // whether it has had a value; empty where that need not be known
}

func (x *exchange) addState(agg ir.Agg) aggState {
	state, t := aggState{Agg: agg}, zeroOf(agg.Column.T)
	if agg.Func.Kind == ir.Folds {
		t = agg.Func.State
	}
	state.field = x.addField(agg.Column.Name, t)
	if agg.Func.Kind > ir.Folds || !x.NotNull.Has(agg.Column) {
		state.seen = x.addField(agg.Column.Name+" seen", false)
	}
	return state
}

// read returns the row that a stored one stands for, with its aggregates' results.
func (x *exchange) read(b *emit.Block, stored *emit.Expr) row {
	r := x.load(stored)
	for _, state := range x.states {
		v := val{code: stored.Dot(state.field), t: state.Column.T}
		if state.Func.Kind == ir.Folds {
			v.code = b.Let(state.Column.Name, v.code.Method("Result"))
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
		g.filter(b, r, state.Filter, func(b *emit.Block, r row) {
			var v val
			if state.Arg != nil {
				v = g.expr(b, r, state.Arg)
			}
			b.If(emit.Not(v.isNull()), func(b *emit.Block) { state.add(b, group, v, g.task) })
		})
	}
}

func (s aggState) add(b *emit.Block, group *emit.Expr, v val, task *emit.Expr) {
	switch s.Func.Kind {
	case ir.Counts:
		if s.Arg != nil && !ir.Total(s.Arg) {
			b.Set(emit.Name("_"), v.code) // for its errors
		}
		b.Increment(group.Dot(s.field))
	case ir.Folds:
		if b.Do(group.Dot(s.field).Method("Add", v.code)); s.seen != "" {
			b.Set(group.Dot(s.seen), emit.True)
		}
	default:
		s.offer(b, group, v.once(b, "v"), task)
	}
}

// offer lets an aggregate that keeps one value take v instead.
func (s aggState) offer(b *emit.Block, group *emit.Expr, v val, task *emit.Expr) {
	current, better := val{code: group.Dot(s.field), t: v.t}, emit.False
	switch s.Func.Kind {
	case ir.KeepsLeast:
		better = compare(ir.Lt, v, current)
	case ir.KeepsMost:
		better = compare(ir.Gt, v, current)
	}
	b.If(emit.Or(emit.Not(group.Dot(s.seen)), better), func(b *emit.Block) {
		b.Set(current.code, v.kept(task))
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
			b.If(partial.Dot(s.seen), func(b *emit.Block) { s.offer(b, group, val{code: partial.Dot(s.field), t: s.Column.T}, nil) })
		}
	}
}

// totalSink aggregates without keys, in a local variable.
func (g *generator) totalSink(b *emit.Block, x *exchange) sink {
	total := b.Var("total", x.goType())
	return sink{
		write: func(b *emit.Block, r row) { g.accumulate(b, x, total, r) },
		flush: nothing,
		close: func(b *emit.Block) { b.Append(g.writer(b, x).Dot("Rows"), total) },
	}
}

// groupSink aggregates into the task's hash table.
func (g *generator) groupSink(b *emit.Block, x *exchange) sink {
	groups := b.Open("groups", x.handle.Method("Table", g.task))
	find := func(b *emit.Block, r row) *emit.Expr {
		keys := row{}
		for _, c := range x.Cols {
			keys[c] = r[c].zeroIfNull(b, c.Name+" key")
		}
		hash := hashOf(mapped(x.Cols, func(c *ir.Column) val { return keys[c] }))
		hash = b.Let("h", uint32Type.Call(hash.Op(">>", emit.Int(32))))
		at, slot := x.find(b, groups, hash, keys)
		b.If(at.Op("==", emit.Int(0)), func(b *emit.Block) {
			b.Set(at, groups.Method("Insert", hash, slot))
			b.Set(groups.Dot("Rows").Index(at), x.literal(g.task, keys))
		})
		return at
	}
	return sink{
		write: func(b *emit.Block, r row) {
			r = r.knowing(x.NotNull.Intersect(ir.SetOf(x.Cols...)))
			at := g.remembering(b, x.Cols, func(b *emit.Block) *emit.Expr { return find(b, r) })
			g.accumulate(b, x, b.Let("group", address(groups.Dot("Rows").Index(at))), r)
		},
		flush: nothing,
		close: nothing,
	}
}

// remembering finds a row's group only once for each combination of its keys' codes,
// if the keys come straight from the scan and turn out to have small codes.
func (g *generator) remembering(b *emit.Block, keys []*ir.Column, find func(*emit.Block) *emit.Expr) *emit.Expr {
	w := g.window
	if !w.has(mapped(keys, func(c *ir.Column) ir.Expr { return c })...) {
		return find(b)
	}
	codes, memo := w.block.LetPair("codes", "memo", w.cursor.Method("Memo", mapped(keys, w.position)...))
	code := b.Let("code", codes.Index(w.i))
	known := b.Let("known", memo.Index(code))
	b.If(known.Op("==", emit.Int(0)), func(b *emit.Block) {
		b.Set(known, find(b))
		b.If(code.Op("!=", emit.Int(0)), func(b *emit.Block) { b.Set(memo.Index(code), known) })
	})
	return known
}

// find returns the number of the group with the keys, or 0 and the slot to put it in.
// A NULL key, stored or not, has its type's zero for a value.
func (x *exchange) find(b *emit.Block, groups, hash *emit.Expr, keys row) (at, slot *emit.Expr) {
	at, slot = b.LetPair("at", "slot", groups.Method("Find", hash, groups.Method("Home", hash)))
	stored := x.load(groups.Dot("Rows").Index(at))
	var differs []*emit.Expr
	for _, c := range x.Cols {
		differs = append(differs, compare(ir.Ne, stored[c], keys[c]))
		differs = appendIf(differs, len(stored[c].nulls) > 0, stored[c].isNull().Op("!=", keys[c].isNull()))
	}
	b.While(emit.And(at.Op("!=", emit.Int(0)), emit.Or(differs...)), func(b *emit.Block) {
		b.SetPair(at, slot, groups.Method("Find", hash, slot.Op("+", emit.Int(1))))
	})
	return at, slot
}

func (x *exchange) mergeName() string { return "merge" + strconv.Itoa(x.ID) }

// declareMerge generates the method that combines the partial groups of an aggregate.
func (q *query) declareMerge(x *exchange) {
	layout, ok := x.Layout.(*ir.Groups)
	if !ok {
		return
	}
	doc := x.mergeName() + " adds up what the tasks wrote to " + x.Name() + "."
	if len(layout.Keys) == 0 {
		q.method(doc, x.mergeName(), emit.Takes(x.pointer("total"), x.pointer("partial")), func(b *emit.Block, args []*emit.Expr) {
			x.merge(b, args[0], args[1])
		})
		return
	}
	signature := emit.Takes(
		param("groups", pointerTo(hashPkg.name("Groups").Index(x.goType()))),
		param("hashes", sliceOf(uint32Type)), param("partials", sliceOf(x.goType())))
	q.method(doc, x.mergeName(), signature, func(b *emit.Block, args []*emit.Expr) {
		groups, hashes, partials := args[0], args[1], args[2]
		b.Range(partials, func(b *emit.Block, i *emit.Expr) {
			partial, hash := b.Let("partial", address(partials.Index(i))), b.Let("h", hashes.Index(i))
			at, slot := x.find(b, groups, hash, x.load(partial))
			b.IfElse(at.Op("==", emit.Int(0)), func(b *emit.Block) {
				b.Set(at, groups.Method("Insert", hash, slot))
				b.Set(groups.Dot("Rows").Index(at), pointerTo(partial))
			}, func(b *emit.Block) {
				x.merge(b, b.Let("group", address(groups.Dot("Rows").Index(at))), partial)
			})
		})
	})
}
