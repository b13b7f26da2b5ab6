package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
)

// This file names the items of a select list that have no alias.

// label names an item that has no alias, and whose source the token spans.
func (e *env) label(n ast.ExprNode, span lex.Token) string {
	switch n := unwrap(n).(type) {
	case *ast.ColumnNameExpr:
		name := e.term(n.Name.Name)
		if name.Marker != nil || !name.IsName() {
			break
		}
		fields := e.scope.find(name.Text)
		if n.Name.Table.O != "" {
			fields = e.scope.findIn(e.term(n.Name.Table).Token, name.Token)
		}
		if fields != nil {
			return fields[0].name
		}
		return name.Text
	case *ast.FuncCallExpr:
		if field, ok := e.marker(n).(rewrite.Field); ok {
			return field.Name.Text
		}
		if label, ok := e.callLabel(n); ok {
			return label
		}
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(e.file[span.Start:span.End], "")), " ")
}

// callLabel names a call of columns alone as DuckDB does: sum(x), count_star().
func (e *env) callLabel(n *ast.FuncCallExpr) (string, bool) {
	call, ok := e.marker(n).(rewrite.Call)
	if !ok || call.Filter || call.Order != nil {
		return "", false
	}
	args := make([]string, len(n.Args))
	for i, arg := range n.Args {
		column, ok := arg.(*ast.ColumnNameExpr)
		if !ok || e.marker(arg) != nil || !e.term(column.Name.Name).IsName() {
			return "", false
		}
		if args[i] = e.term(column.Name.Name).Text; column.Name.Table.O != "" {
			args[i] = e.term(column.Name.Table).Text + "." + args[i]
		}
	}
	switch {
	case call.Name == "count" && len(args) == 0:
		return "count_star()", true
	case call.Distinct:
		args[0] = "DISTINCT " + args[0]
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")", true
}
