package sql

import (
	"cmp"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// series binds range or generate_series in FROM. Numbers are counted out, and never stored.
func (e *env) series(n *ast.SelectStmt, how rewrite.Series) relation {
	call := n.Fields.Fields[0].Expr.(*ast.FuncCallExpr)
	at := e.start(call)
	list := resolve(at, at.Key(), e.nested(nil, inSeries).exprs(call.Args)...)
	name := cmp.Or(how.Alias, at.Key())
	var rows *projection
	var element ir.Expr
	if bounds, ok := list.(*ir.Call); ok && list.Type().Elem() == ir.BigInt {
		given := e.project(ir.OneRow())
		start, stop, step := given.add("start", bounds.Args[0], at), bounds.Args[1], given.add("step", bounds.Args[2], at)
		position := e.columns.New("position", ir.BigInt)
		length := ir.SeriesLength(bounds.Args[0], stop, bounds.Args[2], at.Is("generate_series"))
		if len(ir.Subqueries(list)) > 0 { // each may stand in one operator only
			length = given.add("length", length, at)
		}
		rows, element = e.project(&ir.Repeat{Input: given.plan(), Times: length, Position: position}), ir.SeriesAt(start, step, position)
	} else {
		var u unnesting
		element = ir.ElementOf(u.add(list, e.columns, at), u.position)
		rows = e.project(u.over(ir.OneRow()))
	}
	column := rows.add(name, element, at)
	return relation{rows.plan(), []ir.Output{{Name: name, Column: column}}}
}

const inSeries clause = "the arguments of a table function"
