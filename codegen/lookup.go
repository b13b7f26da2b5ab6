package codegen

import (
	"cmp"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// This file generates how a probe finds its first row. Where the keys follow from the stage's
// source, it looks up those of a whole window before the rows are taken in turn.

// A batch is a window of an exchange's rows, as a [window] is of a table's.
type batch struct {
	from    *exchange
	rows, i *emit.Expr
	block   *emit.Block // runs before the loop over them
}

func (p *prober) lookUp(b *emit.Block) *emit.Expr {
	if len(p.Keys) == 0 {
		return p.table.Method("All", p.task)
	}
	key, present := indexKey(b, p.layout, p.keys)
	first := p.table.Method("First", key)
	switch keys := p.sourceKeys(); {
	case keys == nil:
	case p.window.has(keys...):
		first = p.lookUpWindow(b, keys, first)
	case p.batch != nil && ir.Uses(keys...).Within(ir.SetOf(p.batch.from.Cols...)) && p.takesMostRows():
		first = p.lookUpBatch(keys)
	}
	if present == emit.True {
		return first
	}
	guarded := b.Var("first", uint32Type)
	b.If(present, func(b *emit.Block) { b.Set(guarded, first) })
	return guarded
}

func (p *prober) earlierSteps() []ir.Step {
	return p.stage.Steps[:slices.Index(p.stage.Steps, ir.Step(p.Probe))]
}

// sourceKeys returns the indexed keys with each renamed column as it first was, or nil if
// they cannot be computed for rows that never reach the probe.
func (p *prober) sourceKeys() []ir.Expr {
	originals := map[*ir.Column]*ir.Column{}
	for _, step := range p.earlierSteps() {
		if compute, ok := step.(*ir.Compute); ok {
			for _, def := range compute.Defs {
				if c, renames := def.Expr.(*ir.Column); renames {
					originals[def.Column] = cmp.Or(originals[c], c)
				}
			}
		}
	}
	keys := mapped(p.Keys[:len(indexed(p.layout))], func(e ir.Expr) ir.Expr { return ir.Substitute(e, originals) })
	if slices.ContainsFunc(keys, func(e ir.Expr) bool { return !ir.Total(e) }) {
		return nil
	}
	return keys
}

// takesMostRows reports whether nothing but tests for NULL drop rows before the probe.
func (p *prober) takesMostRows() bool {
	return !slices.ContainsFunc(p.earlierSteps(), func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Probe:
			return step.Kind == ir.Inner || step.Kind == ir.Semi || step.Kind == ir.Anti
		case *ir.Select:
			return slices.ContainsFunc(ir.Conjuncts(step.Predicate), func(term ir.Expr) bool { return !isNotNull(term) })
		}
		return false
	})
}

func isNotNull(term ir.Expr) (is bool) {
	if not, ok := term.(*ir.Not); ok {
		_, is = not.X.(*ir.IsNull)
	}
	return is
}

func (p *prober) lookUpWindow(b *emit.Block, keys []ir.Expr, alone *emit.Expr) *emit.Expr {
	w := p.window
	c, isColumn := keys[0].(*ir.Column)
	switch {
	case isColumn && isExact(p.layout):
		return p.firstOfEach(w.block, w.vectors[c].values, w.n).Index(w.i)
	case isColumn && isByText(p.layout):
		v := w.vectors[c]
		all := w.block.Let(p.Table.Name()+" first", p.table.Method("FirstOfTexts", v.strings, v.values, p.scratch("row buffer", uint32Type, w.n)).To(w.n))
		if !p.layout.Keys[0].NullSafe || len(p.keys[0].nulls) == 0 {
			return all.Index(w.i)
		}
		first := b.Let("first", all.Index(w.i))
		b.If(p.keys[0].isNull(), func(b *emit.Block) { b.Set(first, alone) })
		return first
	}
	fused := w.i
	defer func() { w.i = fused }()
	return p.firstOfKeys(w.block, w.n, keys, func(_ *emit.Block, i *emit.Expr) row {
		w.i = i
		return w.row(i)
	}).Index(fused)
}

func (p *prober) lookUpBatch(keys []ir.Expr) *emit.Expr {
	in := p.batch
	return p.firstOfKeys(in.block, length(in.rows), keys, func(b *emit.Block, i *emit.Expr) row {
		return in.from.load(b.Let("in", address(in.rows.Index(i))))
	}).Index(in.i)
}

// firstOfKeys computes the keys of n rows in a loop of their own, and looks them up.
func (p *prober) firstOfKeys(b *emit.Block, n *emit.Expr, keys []ir.Expr, rowAt func(*emit.Block, *emit.Expr) row) *emit.Expr {
	all := b.Let(p.Table.Name()+" keys", p.scratch("key buffer", int64Type, n))
	b.Range(n, func(b *emit.Block, i *emit.Expr) {
		key, _ := indexKey(b, p.layout, p.exprs(b, rowAt(b, i), keys...))
		b.Set(all.Index(i), key)
	})
	return p.firstOfEach(b, all, n)
}

func (p *prober) firstOfEach(b *emit.Block, keys, n *emit.Expr) *emit.Expr {
	method := "FirstOfEach"
	if p.Kind != ir.Inner && p.Kind != ir.Left || p.Search != nil || p.onlyFlags() {
		method = "HeadOfEach"
	}
	return b.Let(p.Table.Name()+" first", p.table.Method(method, keys, p.scratch("row buffer", uint32Type, n)).To(n))
}

// scratch returns a slice of n elements, at most a window, on the stack.
func (g *generator) scratch(name string, t, n *emit.Expr) *emit.Expr {
	return g.prologue.Var(name, emit.ArrayOf(columnPkg.name("Window"), t)).To(n)
}
