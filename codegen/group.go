package codegen

import (
	"slices"
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// This file generates what an aggregate does with its keys. A stage's loop searches
// no table: it adds each row to a recent partial group, or starts one.

// lead returns the key whose order and range the runtime watches, or nil.
func (x *exchange) lead() *ir.Column {
	if i := slices.IndexFunc(x.Cols, func(c *ir.Column) bool { return c.T.Layout() == value.Ints }); i >= 0 {
		return x.Cols[i]
	}
	return nil
}

// leadIsAll reports whether the lead is the only key, so that none is hashed or compared.
func (x *exchange) leadIsAll() bool { return len(x.Cols) == 1 && x.lead() != nil }

// A grouper generates the finding of a row's partial group.
type grouper struct {
	*generator
	*exchange
	aggregator, pending *emit.Expr
	last, previous      *emit.Expr // the newest pending group, and its lead
}

func (g *generator) groupSink(b *emit.Block, x *exchange) sink {
	s := &grouper{generator: g, exchange: x}
	s.aggregator = b.Let("groups", x.handle.Method("Open", g.task))
	s.pending = b.Let("pending", execPkg.name("Pending").Index(x.goType()).Call(s.aggregator))
	s.last, s.previous = b.Var("last", uint32Type), b.Var("previous", int64Type)
	find := s.continueOrStart
	if x.leadIsAll() {
		find = s.advance
	}
	return sink{
		write: func(b *emit.Block, r row) {
			r = r.knowing(x.NotNull.Intersect(ir.SetOf(x.Cols...)))
			at := s.remembering(b, func(b *emit.Block) *emit.Expr { return find(b, r) })
			g.accumulate(b, x, b.Let("group", address(s.pending.Index(at))), r)
		},
		flush: nothing,
		close: func(b *emit.Block) {
			b.Include(g.settle)
			b.Do(s.aggregator.Method("Close", s.last))
		},
	}
}

func (s *grouper) makeRoom(b *emit.Block) {
	b.If(s.last.Op("==", execPkg.name("LastPending")), func(b *emit.Block) {
		b.Include(s.settle)
		b.Set(s.last, s.aggregator.Method("Spill"))
	})
}

// advance finds the group of an only key without a branch, which short runs would mispredict.
func (s *grouper) advance(b *emit.Block, r row) *emit.Expr {
	stored := s.columns[0]
	v, at := r[stored.Column], s.last
	if len(v.nulls) > 0 {
		at = b.Var("at", uint32Type)
	}
	b.IfElse(v.isNull(), func(b *emit.Block) {
		b.Set(s.aggregator.Dot("HasNull"), emit.True)
		b.Set(s.pending.Index(emit.Int(0)).Dot(stored.nullField), emit.True)
	}, func(b *emit.Block) {
		s.makeRoom(b)
		v := v.once(b, stored.Name+" key")
		step := uint32Type.Call(keyPkg.call("Bool", v.stored().Op("!=", s.previous)))
		b.Set(s.last, emit.Name("max").Call(s.last.Op("+", step), emit.Int(1)))
		b.Set(s.previous, v.stored())
		if b.Set(s.pending.Index(s.last).Dot(stored.field), v.code); at != s.last {
			b.Set(at, s.last)
		}
	})
	return at
}

// continueOrStart adds to a pending group with the same keys, if one is quickly found. That is
// the one that the aggregator recalls or, once it has stopped, the newest. Even that is tried only
// if an integer can tell quickly that it is another.
func (s *grouper) continueOrStart(b *emit.Block, r row) *emit.Expr {
	keys, glance := row{}, emit.Int(0)
	for _, c := range s.Cols {
		keys[c] = r[c].zeroIfNull(b, c.Name+" key")
		word := keys[c].summary("Glance", "HashWide")
		if null := keys[c].isNull(); null != emit.False {
			word = keyPkg.call("OrNull", word, null)
		}
		glance = keyPkg.call("Mix", glance, word)
	}
	at, hash := b.Var("at", uint32Type), b.Var("glance", emit.Name("uint64"))
	b.IfElse(s.aggregator.Dot("Recalls"), func(b *emit.Block) {
		b.Set(hash, glance)
		b.Set(at, s.aggregator.Method("Recall", hash, s.last))
	}, func(b *emit.Block) {
		b.If(emit.Bool(s.lead() != nil), func(b *emit.Block) { b.Set(at, s.last) })
	})
	b.If(emit.Or(at.Op("==", emit.Int(0)), s.keysDiffer(s.pending.Index(at), keys, nil)), func(b *emit.Block) {
		s.makeRoom(b)
		b.Increment(s.last)
		b.Set(at, s.last)
		b.Do(s.aggregator.Method("Note", hash, at))
		fresh := b.Let("fresh", address(s.pending.Index(s.last)))
		for _, c := range s.columns {
			switch v := keys[c.Column]; {
			case !c.isText:
				b.Set(fresh.Dot(c.field), v.kept(s.task))
			case r[c.Column].key != nil:
				b.If(emit.Not(v.isNull()), func(b *emit.Block) { b.Set(fresh.Dot(c.field), r[c.Column].key) })
			case v.borrowed:
				b.Do(fresh.Dot(c.field).Method("Set", s.task.Method("KeepLong", v.code)))
			default:
				b.Do(fresh.Dot(c.field).Method("Set", v.code))
			}
			if null := keys[c.Column].isNull(); null != emit.False {
				b.Set(fresh.Dot(c.nullField), null)
			}
		}
	})
	return at
}

// keysDiffer compares a group with some keys, which are those of the other group if
// that is given. Strings come last. A NULL key has its type's zero for a value.
func (x *exchange) keysDiffer(group *emit.Expr, keys row, other *emit.Expr) *emit.Expr {
	var words, texts []*emit.Expr
	stored := x.load(group)
	for _, c := range x.columns {
		a, b := stored[c.Column], keys[c.Column]
		switch {
		case !c.isText:
			words = append(words, compare(ir.Ne, a, b))
		case other == nil:
			texts = append(texts, compare(ir.Ne, a, b))
		default:
			texts = append(texts, emit.Not(group.Dot(c.field).Method("Equal", address(other.Dot(c.field)))))
		}
		words = appendIf(words, len(a.nulls) > 0, a.isNull().Op("!=", b.isNull()))
	}
	return emit.Or(append(words, texts...)...)
}

// remembering finds a row's group only once for each combination of its keys' codes,
// if the keys follow from the scan's columns and those turn out to have small codes.
func (s *grouper) remembering(b *emit.Block, find func(*emit.Block) *emit.Expr) *emit.Expr {
	w := s.window
	keys := w.deciding(s.Cols)
	if len(keys) == 0 {
		return find(b)
	}
	codes, memo := w.block.LetPair("codes", "memo", w.cursor.Method("Memo", mapped(keys, w.position)...))
	code := b.Let("code", codes.Index(w.i))
	known := b.Let("known", memo.Index(code))
	b.If(known.Op("==", emit.Int(0)), func(b *emit.Block) {
		b.Set(known, find(b))
		b.If(code.Op("!=", emit.Int(0)), func(b *emit.Block) {
			if s.bulky() {
				b.Set(known, s.aggregator.Method("Earliest", known))
			}
			b.Set(memo.Index(code), known)
		})
	})
	return known
}

// bulky is as in exec.Grouping.
func (x *exchange) bulky() bool {
	return slices.ContainsFunc(x.states, func(s aggState) bool { return s.Func.Bulky }) &&
		!slices.ContainsFunc(x.states, func(s aggState) bool {
			return s.Func.Gathers && !s.Func.Bulky || s.Func.Kind == ir.KeepsFirst || s.Func.Kind == ir.KeepsLast || s.by != ""
		})
}

func (x *exchange) methodName(verb string) string { return verb + strconv.Itoa(x.ID) }

// grouping returns the exec.Grouping of the methods that declareGrouping generates.
func (q *query) grouping(x *exchange) *emit.Expr {
	method := func(field, verb string) *emit.Expr { return emit.Field(field, q.self().Dot(x.methodName(verb))) }
	fields := appendIf(nil, x.lead() != nil, method("Lead", "lead"))
	fields = append(appendIf(fields, !x.leadIsAll(), method("Hash", "hash")), method("Merge", "merge"))
	inexact := slices.ContainsFunc(x.states, func(s aggState) bool { return s.Func.Kind == ir.Folds && !s.Func.Exact })
	gathers := slices.ContainsFunc(x.states, func(s aggState) bool { return s.Func.Gathers })
	fields = appendIf(fields, gathers, emit.Field("Gathers", emit.True))
	fields = appendIf(fields, x.bulky(), emit.Field("Bulky", emit.True))
	return emit.Literal(execPkg.name("Grouping").Index(x.goType()), appendIf(fields, inexact, emit.Field("Inexact", emit.True))...)
}

func (q *query) declareGrouping(x *exchange) {
	eachKey := func(verb string, key func(group *emit.Expr) *emit.Expr) {
		signature := emit.Takes(param("groups", sliceOf(x.goType())), param("keys", sliceOf(int64Type)))
		q.method("", x.methodName(verb), signature, func(b *emit.Block, args []*emit.Expr) {
			b.Range(args[0], func(b *emit.Block, i *emit.Expr) {
				b.Set(args[1].Index(i), key(b.Let("group", address(args[0].Index(i)))))
			})
		})
	}
	if lead := x.lead(); lead != nil {
		eachKey("lead", func(group *emit.Expr) *emit.Expr { return x.load(group)[lead].stored() })
	}
	if !x.leadIsAll() {
		eachKey("hash", x.hash)
	}
	moves := sliceOf(hashPkg.name("Move"))
	signature := emit.Takes(param("groups", sliceOf(x.goType())), param("partials", sliceOf(x.goType())), param("moves", moves)).Gives(moves)
	q.method(x.mergeDoc(), x.methodName("merge"), signature, func(b *emit.Block, args []*emit.Expr) {
		collided := emit.Nil
		if !x.leadIsAll() {
			collided = b.Var("collided", moves)
		}
		b.Each("move", args[2], func(b *emit.Block, move *emit.Expr) {
			group, partial := b.Let("group", address(args[0].Index(move.Dot("To")))), b.Let("partial", address(args[1].Index(move.Dot("From"))))
			if !x.leadIsAll() {
				b.If(x.keysDiffer(group, x.load(partial), partial), func(b *emit.Block) {
					b.Append(collided, move)
					b.Continue()
				})
			}
			x.merge(b, group, partial)
		})
		b.Return(collided)
	})
}

// hash tells NULL from zero, so that only chance makes two groups collide.
func (x *exchange) hash(group *emit.Expr) *emit.Expr {
	hash, keys := emit.Int(0), x.load(group)
	for _, c := range x.columns {
		word := keys[c.Column].summary("HashString", "HashWide")
		if c.isText {
			word = group.Dot(c.field).Method("Hash")
		}
		if c.nullField != "" {
			word = keyPkg.call("OrNull", word, group.Dot(c.nullField))
		}
		hash = keyPkg.call("Mix", hash, word)
	}
	return int64Type.Call(hash)
}
