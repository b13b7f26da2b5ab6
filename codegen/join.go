package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// indexed returns the keys by which a table's rows are found.
func indexed(table *ir.JoinTable) []ir.JoinKey {
	if table.ByFirst {
		return table.Keys[:1]
	}
	return table.Keys
}

// isExact reports whether a table is indexed by its first key itself, not by a hash.
func isExact(table *ir.JoinTable) bool {
	keys := indexed(table)
	return len(keys) == 1 && keys[0].Column.T.Layout() == value.Ints && !keys[0].NullSafe
}

// isByText reports whether a table is indexed by the hash of one string as it is.
func isByText(table *ir.JoinTable) bool {
	keys := indexed(table)
	return len(keys) == 1 && isString(keys[0].Column.T) && !keys[0].Column.T.HasTwins()
}

// indexKey returns the int64 under which the index has the keys, and the condition
// under which they can match at all. Building and probing share it.
func indexKey(b *emit.Block, table *ir.JoinTable, keys []val) (key, present *emit.Expr) {
	keys = slices.Clone(keys)
	var nulls []*emit.Expr
	for i, k := range table.Keys[:len(keys)] {
		if k.NullSafe {
			keys[i] = keys[i].zeroIfNull(b, k.Column.Name)
		} else {
			nulls = append(nulls, keys[i].nulls...)
		}
	}
	if present = emit.Not(emit.Or(nulls...)); isExact(table) {
		return keys[0].stored(), present
	}
	if isByText(table) {
		return keyPkg.call("OfText", keys[0].code), present
	}
	return int64Type.Call(hashOf(keys[:len(indexed(table))])), present
}

// sievedParts returns the keys that need a set of their own, beside the index.
func sievedParts(table *ir.JoinTable) (parts []int) {
	for i, key := range table.Keys {
		parts = appendIf(parts, key.Sieved && (i > 0 || !isExact(table)), i)
	}
	return parts
}

func keySet(table *emit.Expr, sieve *ir.KeySieve) *emit.Expr {
	if part := slices.Index(sievedParts(sieve.Table.Layout.(*ir.JoinTable)), sieve.Key); part >= 0 {
		return table.Dot("Parts").Index(emit.Int(part))
	}
	return table.Dot("Keys")
}

// joinKeys returns the exec.JoinKeys of a join table.
func (x *exchange) joinKeys(b *emit.Block, table *ir.JoinTable) *emit.Expr {
	keysOf := func(stored *emit.Expr) []val {
		r := x.load(stored)
		return mapped(table.Keys, func(k ir.JoinKey) val { return r[k.Column] })
	}
	takesRow := emit.Takes(x.pointer("row"))
	fields := []*emit.Expr{emit.Field("Key", b.Closure(takesRow.Gives(int64Type, boolType), func(b *emit.Block, args []*emit.Expr) {
		b.Return(indexKey(b, table, keysOf(args[0])))
	}))}
	parts := mapped(sievedParts(table), func(key int) *emit.Expr {
		return b.Closure(takesRow.Gives(int64Type), func(b *emit.Block, args []*emit.Expr) { b.Return(keysOf(args[0])[key].stored()) })
	})
	partsType := sliceOf(takesRow.Gives(int64Type).Type())
	fields = appendIf(fields, len(parts) > 0, emit.Field("Parts", emit.TallLiteral(partsType, parts...)))
	if i := slices.IndexFunc(table.Keys, func(k ir.JoinKey) bool { return k.Column.T == ir.Varchar }); i >= 0 {
		fields = append(fields, emit.Field("Text", b.Closure(takesRow.Gives(emit.TypeOf("")), func(b *emit.Block, args []*emit.Expr) {
			b.Return(keysOf(args[0])[i].code)
		})))
	}
	return emit.Literal(execPkg.name("JoinKeys").Index(x.goType()), fields...)
}

// A prober generates one probe.
type prober struct {
	*generator
	*ir.Probe
	layout *ir.JoinTable
	table  *emit.Expr
	left   row
	keys   []val
	first  *emit.Expr // the first stored row that may match, or 0
	next   *emit.Expr // what gives the others
}

func (g *generator) probe(b *emit.Block, r row, step *ir.Probe, consume consumer) {
	p := &prober{generator: g, Probe: step, layout: step.Table.Layout.(*ir.JoinTable), table: g.tables[step.Table], left: r}
	p.keys = mapped(step.Keys, func(e ir.Expr) val { return g.expr(b, r, e).once(b, "key") })
	if p.first, p.next = p.lookUp(b), p.table; step.Search != nil {
		p.search(b)
	}
	switch step.Kind {
	case ir.Inner:
		p.inner(b, consume)
	case ir.Left, ir.Single:
		p.outer(b, consume)
	case ir.Semi:
		b.If(p.any(b, ir.True).code, func(b *emit.Block) { consume(b, r) })
	case ir.Anti:
		b.If(emit.Not(p.any(b, ir.True).code), func(b *emit.Block) { consume(b, r) })
	case ir.Mark:
		consume(b, r.with(row{step.Mark: p.mark(b)}))
	}
}

// each loops over the stored rows that may match, and on while more says so.
func (p *prober) each(b *emit.Block, more func(found *emit.Expr) *emit.Expr, body func(b *emit.Block, at *emit.Expr, right row)) {
	b.For("at", p.first,
		func(at *emit.Expr) *emit.Expr { return more(at.Op("!=", emit.Int(0))) },
		func(at *emit.Expr) *emit.Expr { return p.next.Method("Next", at) },
		func(b *emit.Block, at *emit.Expr) {
			body(b, at, p.exchanges[p.Table].load(b.Let("match", address(p.indexed[p.Table].Index(at)))))
		})
}

// keysDecide reports whether every row that the index finds is a match.
func keysDecide(table *ir.JoinTable, residual ir.Expr) bool {
	return (len(table.Keys) == 0 || len(table.Keys) == 1 && isExact(table)) && ir.IsConst(residual, true)
}

// matches returns the condition that a row which the index found for the keys is a match.
func (g *evaluator) matches(b *emit.Block, table *ir.JoinTable, keys []val, both row, residual ir.Expr) *emit.Expr {
	var equal []*emit.Expr
	for i, key := range table.Keys {
		if key.NullSafe {
			equal = append(equal, same(keys[i], both[key.Column]))
		} else if i > 0 || !isExact(table) {
			equal = append(equal, compare(ir.Eq, keys[i], both[key.Column]))
		}
	}
	return shortCircuit(b, false,
		func(*emit.Block) *emit.Expr { return emit.And(equal...) },
		func(b *emit.Block) *emit.Expr { return g.holds(b, both, residual) })
}

func (p *prober) matches(b *emit.Block, right row) *emit.Expr {
	return p.evaluator.matches(b, p.layout, p.keys, p.left.with(right), p.Residual)
}

func (p *prober) inner(b *emit.Block, consume consumer) {
	p.each(b, func(found *emit.Expr) *emit.Expr { return found }, func(b *emit.Block, at *emit.Expr, right row) {
		b.If(p.matches(b, right), func(b *emit.Block) {
			if p.onlyFlags() && ir.IsConst(p.Residual, true) {
				// Whoever flagged this row first goes on to flag all the others of its key.
				b.If(emit.Not(p.table.Method("Flag", at)), (*emit.Block).Break)
			} else if p.layout.Flagged {
				b.Do(p.table.Method("Flag", at))
			}
			consume(b, p.left.with(right).with(p.number(at)))
		})
	})
}

// number returns the column that stands for some of a match's, if there is one.
func (p *prober) number(at *emit.Expr) row {
	n := p.Numbering
	if n == nil {
		return nil
	}
	keys := p.exchanges[p.Table].sortKeys(p.opened, ir.Ascending(n.Of))
	numbers := p.opened.Let(p.Table.Name()+" numbers", execPkg.call("Alike", p.table, keys))
	return row{n.Number: {code: numbers.Index(at), t: n.Number.T}}
}

// recall adds the columns that a row's number stands for.
func (g *generator) recall(b *emit.Block, r row, step *ir.Recall) row {
	match, named := g.exchanges[step.Table].load(b.Let("named", address(g.indexed[step.Table].Index(r[step.Number].code)))), row{}
	for _, c := range step.Of {
		named[c] = match[c]
	}
	return r.with(named)
}

func (p *prober) onlyFlags() bool {
	return p.stage.Sink == nil && p.stage.Steps[len(p.stage.Steps)-1] == ir.Step(p.Probe)
}

// outer goes round once more, with row 0, if no row matched. So the code that
// follows is the same for both cases.
func (p *prober) outer(b *emit.Block, consume consumer) {
	matched := b.Var("matched", boolType)
	p.each(b, func(found *emit.Expr) *emit.Expr { return emit.Or(found, emit.Not(matched)) }, func(b *emit.Block, at *emit.Expr, right row) {
		missing := at.Op("==", emit.Int(0))
		passes := shortCircuit(b, true,
			func(*emit.Block) *emit.Expr { return missing },
			func(b *emit.Block) *emit.Expr { return p.matches(b, right) })
		b.If(passes, func(b *emit.Block) {
			if p.Kind == ir.Single {
				b.If(matched, func(b *emit.Block) {
					b.Do(fnPkg.call("Fail", emit.String("a subquery used as a value gave more than one row")))
				})
			}
			if b.Set(matched, emit.True); p.layout.Flagged {
				b.Do(p.table.Method("Flag", at))
			}
			consume(b, p.left.with(right.padded(missing)))
		})
	})
}

// any returns the three-valued OR of test over the matches.
func (p *prober) any(b *emit.Block, test ir.Expr) val {
	if keysDecide(p.layout, p.Residual) && ir.IsConst(test, true) {
		return boolean(p.first.Op("!=", emit.Int(0)))
	}
	found, unknown := b.Var("found", boolType), b.Var("unknown", boolType)
	result := boolean(found)
	p.each(b, func(more *emit.Expr) *emit.Expr { return emit.And(more, emit.Not(found)) }, func(b *emit.Block, _ *emit.Expr, right row) {
		b.If(p.matches(b, right), func(b *emit.Block) {
			v := p.expr(b, p.left.with(right), test)
			b.IfElse(v.isNull(), func(b *emit.Block) {
				b.Set(unknown, emit.True)
				result.nulls = []*emit.Expr{emit.And(unknown, emit.Not(found))}
			}, func(b *emit.Block) { b.Set(found, v.code) })
		})
	})
	return result
}

func (p *prober) mark(b *emit.Block) val {
	if p.Test != nil {
		return p.any(b, p.Test).once(b, p.Mark.Name)
	}
	// x IN (…) is NULL if nothing matched but some comparison had a NULL in it.
	mark := p.any(b, ir.True).once(b, p.Mark.Name)
	hasRows := length(p.indexed[p.Table]).Op(">", emit.Int(1))
	unknown := emit.And(emit.Not(mark.code), emit.Or(p.table.Dot("HasNull"), emit.And(p.keys[0].isNull(), hasRows)))
	mark.nulls = []*emit.Expr{b.Let(p.Mark.Name+" null", unknown)}
	return mark
}
