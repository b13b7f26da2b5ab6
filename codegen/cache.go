package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// This file evaluates costly expressions of a table's own columns once for each of their
// values, where those turn out to have small codes. An expression is still first evaluated
// where and when it would have been, so it fails for the same rows.

const (
	minCachedCost    = 4 // about as many nanoseconds
	maxCachedColumns = 3
)

// costOf guesses at the time that e takes for a row. Arithmetic counts for nothing.
func costOf(e ir.Expr) (cost int) {
	ir.Walk(e, func(x ir.Expr) {
		has := func(test func(ir.Type) bool) bool {
			return slices.ContainsFunc(ir.Operands(x), func(operand ir.Expr) bool { return test(operand.Type()) })
		}
		switch x.(type) {
		case *ir.Call, *ir.Cast:
			if isString(x.Type()) || has(isString) {
				cost += minCachedCost
			} else if has(func(t ir.Type) bool { return t == ir.Date }) {
				cost += minCachedCost / 2
			}
		case *ir.Compare, *ir.In:
			if has(isString) {
				cost += minCachedCost // mostly for the branches on their lengths
			}
		}
	})
	return cost
}

// coded returns the table's columns that alone decide the expressions, or nil if there
// are others, or if they are unlikely to have small codes.
func (w *window) coded(exprs ...ir.Expr) []*ir.Column {
	var uses ir.ColumnSet
	for _, e := range exprs {
		if ir.CallsGo(e) {
			return nil
		}
		ir.Walk(e, func(x ir.Expr) {
			if c, ok := x.(*ir.Column); ok && w.derived[c] != nil {
				uses = uses.Union(ir.SetOf(w.derived[c]...))
			} else if ok {
				uses = uses.Union(ir.SetOf(c))
			}
		})
	}
	columns := uses.Select(w.source.Cols)
	if !uses.Within(ir.SetOf(columns...)) || len(columns) > maxCachedColumns || slices.ContainsFunc(columns, isMeasure) {
		return nil
	}
	return columns
}

// derive notes which of the table's columns decide each that the steps compute.
func (w *window) derive(steps []ir.Step) {
	w.derived = map[*ir.Column][]*ir.Column{}
	for _, step := range steps {
		if compute, ok := step.(*ir.Compute); ok {
			for _, def := range compute.Defs {
				w.derived[def.Column] = w.coded(def.Expr)
			}
		}
	}
}

// deciding returns the table's columns that decide some keys, or nil.
func (w *window) deciding(keys []*ir.Column) []*ir.Column {
	exprs := mapped(keys, func(c *ir.Column) ir.Expr { return c })
	switch {
	case w == nil:
		return nil
	case w.has(exprs...):
		return keys
	}
	return w.coded(exprs...)
}

func isMeasure(c *ir.Column) bool {
	return c.T.IsFloat() || c.T.IsTimestamp() || c.T.Kind == value.Decimal || c.T.Layout() == value.Wides
}

// cached returns the value of e through a column.Cache, or false if that would not pay.
func (g *evaluator) cached(b *emit.Block, r row, e ir.Expr) (val, bool) {
	w := g.scanned
	if w == nil || w.i == nil || len(ir.Operands(e)) == 0 || w.caching == 1 {
		return val{}, false
	}
	columns := w.coded(e)
	if len(columns) == 0 || len(columns) == w.caching || costOf(e) < minCachedCost {
		return val{}, false
	}
	cache := g.prologue.Var("cache", columnPkg.name("Cache").Index(goType(e.Type())))
	w.block.Do(cache.Method("Prepare", slices.Insert(mapped(columns, w.position), 0, w.cursor)...))
	result, known := newSlot(b, r, "v", e), b.Let("known", cache.Method("Find", w.i))
	b.IfElse(known.Op("!=", emit.Nil), func(b *emit.Block) {
		result.set(b, val{code: known.Dot("Value"), nulls: appendIf(nil, len(result.nulls) > 0, known.Dot("Null")), borrowed: isString(e.Type())})
	}, func(b *emit.Block) {
		// Within e, only what has fewer columns can have codes where e has none.
		defer func(outer int) { w.caching = outer }(w.caching)
		w.caching = len(columns)
		result.set(b, g.evaluate(b, r, e))
		b.If(cache.Method("Active"), func(b *emit.Block) {
			stored := result.code
			if isString(e.Type()) {
				stored = cache.Method("Keep", stored)
			}
			b.Do(cache.Method("Store", w.i, stored, result.isNull()))
		})
	})
	return result.val, true
}
