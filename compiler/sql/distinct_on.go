package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// distinctKeys binds the keys of DISTINCT ON, if the block has it, as those of ORDER BY are.
func (e *env) distinctKeys(n *ast.SelectStmt) (keys []sortKey) {
	if e.queryMarker(n) != (rewrite.DistinctOn{}) {
		return nil
	}
	for _, n := range n.Fields.Fields[0].Expr.(*ast.FuncCallExpr).Args {
		key := sortKey{item: e.sortItem(n), at: e.start(n)}
		if key.item == nil {
			key.value = e.expr(n)
		}
		keys = append(keys, key)
	}
	return keys
}

// firstOfEach keeps one row for each value of the first per keys: the first by the others.
// It leaves each key as a column.
func (e *env) firstOfEach(plan ir.Plan, keys []sortKey, per int) ir.Plan {
	values, first := e.project(plan), &ir.Order{Limit: ir.Int(1)}
	for i := range keys {
		value := &keys[i].value
		if keys[i].item != nil {
			value = &keys[i].item.value
		}
		column := values.intern("key", *value, keys[i].at)
		e.checkReadable(keys[i].at, column)
		if !slices.Contains(ir.KeyColumns(first.Keys), column) {
			if first.Keys = append(first.Keys, ir.SortKey{Column: column, Desc: keys[i].desc, NullsFirst: keys[i].nullsFirst}); i < per {
				first.Per++
			}
		}
		defer func() { *value = column }() // two keys may be one item
	}
	first.Input = values.plan()
	return first
}
