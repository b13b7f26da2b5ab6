package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// window computes before the sort what its calls take from other rows than the current one.
func (l *lowerer) window(p *ir.Window, d demand) *ir.Exchange {
	var defs []ir.Def
	hoist := func(e ir.Expr) ir.Expr {
		switch e.(type) {
		case *ir.Column, *ir.Const, *ir.Param:
			return e
		}
		i := slices.IndexFunc(defs, func(def ir.Def) bool { return ir.Equal(def.Expr, e) })
		if i < 0 {
			i, defs = len(defs), append(defs, ir.Def{Column: l.program.Query.Columns.New("argument", e.Type()), Expr: e})
		}
		return defs[i].Column
	}
	w := &ir.Window{Keys: p.Keys, Per: p.Per}
	for _, call := range p.Calls {
		filter := call.Filter
		call.Agg = ir.WindowCall{Agg: call.Agg}.MapExprs(func(e ir.Expr) ir.Expr {
			switch {
			case e == filter && ir.TestedNotNull(e) != nil:
				return e
			case e != filter && call.Kind == ir.Aggregated && !ir.IsConst(filter, true) && (call.Distinct || !ir.Total(e)):
				e = ir.If(filter, e, ir.Null(e.Type()))
			}
			return hoist(e)
		}).Agg
		w.Calls = append(w.Calls, call)
	}
	w.Input = ir.Extend(p.Input, defs...)

	d = d.within(nil).and(ir.Exprs(w)...)
	d.sieves = d.sievesOn(ir.SetOf(ir.KeyColumns(p.Keys[:p.Per])...))
	layout := &ir.Windowed{Sorted: ir.Sorted{Keys: p.Keys, Per: p.Per, Limit: p.Top}, Calls: w.Calls}
	return l.exchange(w, l.lower(w.Input, d), layout, d.columns.Select(w.Input.Columns()))
}
