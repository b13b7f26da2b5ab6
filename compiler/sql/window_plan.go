package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// qualifying binds the block's QUALIFY, and checks that its HAVING has no window by an alias.
func (e *env) qualifying(having ir.Expr, n *ast.SelectStmt) ir.Expr {
	w := &e.block.windowing
	if ir.Uses(having).Overlaps(w.results) {
		panic(misplacedWindow(e.start(n.Having.Expr), inHaving))
	}
	if w.qualify == nil {
		return ir.True
	}
	condition := e.condition(w.qualify)
	if len(w.calls) == 0 {
		panic(e.start(w.qualify).Errorf("QUALIFY needs a window function in it or in the select list").WithHint("use WHERE or HAVING"))
	}
	return condition
}

// windowed computes the block's window calls over plan, and then applies QUALIFY.
func (e *env) windowed(plan ir.Plan, qualify ir.Expr, grouped bool) ir.Plan {
	w := &e.block.windowing
	restate := func(x ir.Expr, at lex.Token) ir.Expr {
		if grouped {
			return e.block.overGroups(x, at)
		}
		return x
	}
	keys := e.project(plan)
	var windows, orderless []*ir.Window
	for _, call := range w.calls {
		window := new(ir.Window)
		for i, key := range call.keys {
			column := keys.intern("key", restate(key.X, call.at), call.at)
			if e.checkReadable(call.at, column); slices.Contains(ir.KeyColumns(window.Keys), column) && call.Frame.Unit != ir.InRange {
				continue
			}
			if window.Keys = append(window.Keys, ir.SortKey{Column: column, Desc: key.Desc, NullsFirst: key.NullsFirst}); i < call.per {
				window.Per++
			}
		}
		// Restating also takes from the call each subquery that a key has.
		window.Calls = []ir.WindowCall{call.MapExprs(func(x ir.Expr) ir.Expr { x, _ = keys.restate(restate(x, call.at)); return x })}
		if window.Per == len(window.Keys) && call.Kind == ir.Aggregated && call.Frame.Equal(ir.Frame{}) {
			orderless = append(orderless, window)
		} else {
			windows = shareSort(windows, window, false)
		}
	}
	for _, window := range orderless {
		windows = shareSort(windows, window, true)
	}
	plan = keys.plan()
	for _, window := range windows {
		e.checkDepth(w.calls[0].at, len(windows))
		window.Input, plan = plan, window
	}
	if w.qualify == nil {
		return plan
	}
	return ir.Where(plan, restate(qualify, e.start(w.qualify)))
}

// shareSort gives the calls of w to an earlier window that sorts the same, or else adds w.
func shareSort(windows []*ir.Window, w *ir.Window, anyOrder bool) []*ir.Window {
	partition := func(w *ir.Window) ir.ColumnSet { return ir.SetOf(ir.KeyColumns(w.Keys[:w.Per])...) }
	for _, v := range windows {
		if partition(v).Within(partition(w)) && partition(w).Within(partition(v)) && (anyOrder || slices.Equal(v.Keys[v.Per:], w.Keys[w.Per:])) {
			v.Calls = append(v.Calls, w.Calls...)
			return windows
		}
	}
	return append(windows, w)
}
