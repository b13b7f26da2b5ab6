package sql

import (
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

var comparisons = map[opcode.Op]ir.CompareOp{
	opcode.EQ: ir.Eq, opcode.NE: ir.Ne, opcode.LT: ir.Lt, opcode.LE: ir.Le, opcode.GT: ir.Gt, opcode.GE: ir.Ge,
}

func (e *env) comparison(n *ast.BinaryOperationExpr, at lex.Token) ir.Expr {
	if n.Op == opcode.NullEQ {
		left, op := e.carried(n)
		same := sameRows(e.row(left), e.row(n.R), at)
		return negatedIf(op.Marker == rewrite.Operator("is distinct from"), same)
	}
	checkUnchained(n.L, at)
	op, left, right := comparisons[n.Op], e.row(n.L), e.row(n.R)
	switch {
	case len(left) == 1 && len(right) == 1:
		return typed(ir.NewCompare(op, left[0], right[0])).at(at)
	case op != ir.Eq && op != ir.Ne, len(left) == 1, len(right) == 1:
		return typed(ir.NewCompare(op, asOne(left, at), asOne(right, at))).at(at)
	}
	return negatedIf(op == ir.Ne, sameRows(left, right, at))
}

// checkUnchained refuses a < b < c, as DuckDB does.
func checkUnchained(left ast.ExprNode, at lex.Token) {
	_, chained := left.(*ast.CompareSubqueryExpr)
	if binary, ok := left.(*ast.BinaryOperationExpr); ok {
		_, chained = comparisons[binary.Op]
		chained = chained || binary.Op == opcode.NullEQ
	}
	if chained {
		panic(at.Errorf("comparisons cannot be chained").WithHint("join them with AND, or add parentheses"))
	}
}

// row binds (a, b, …), or any other expression as a row of one.
func (e *env) row(n ast.ExprNode) []ir.Expr {
	if row, ok := unwrap(n).(*ast.RowExpr); ok {
		return e.exprs(row.Values)
	}
	return []ir.Expr{e.expr(n)}
}

// asOne returns a row of several values as a struct.
func asOne(row []ir.Expr, at lex.Token) ir.Expr {
	if len(row) == 1 {
		return row[0]
	}
	return resolve(at, "row", row...)
}

// sameRows compares two rows as DuckDB compares structs: NULL equals NULL.
func sameRows(left, right []ir.Expr, at lex.Token) ir.Expr {
	return compareRows(ir.Same, left, right, at)
}

// compareRows is true if op holds at each position.
func compareRows(op ir.CompareOp, left, right []ir.Expr, at lex.Token) ir.Expr {
	if len(left) != len(right) {
		panic(at.Errorf("cannot compare %s with %d", count(len(left), "value"), len(right)))
	}
	terms := make([]ir.Expr, len(left))
	for i := range left {
		terms[i] = typed(ir.NewCompare(op, left[i], right[i])).at(at)
	}
	return ir.AllOf(terms...)
}

// between binds BETWEEN, and LIKE and its kin, which ride on it.
func (e *env) between(n *ast.BetweenExpr, at lex.Token) ir.Expr {
	switch n.Right.(type) {
	case *ast.BetweenExpr, *ast.PatternInExpr:
		panic(at.Errorf("BETWEEN, LIKE and IN cannot be chained").WithHint("add parentheses"))
	}
	if op, ok := e.marker(n.Left).(rewrite.Operator); ok {
		if term, ok := e.leaf(n.Right); ok && op == "regexp_matches" && strings.Contains(term.Text, `\\`) {
			// RLIKE is Spark's word, whose strings need two backslashes for one. Here they would match nothing.
			panic(term.Unsupported("a pattern with Spark's doubled backslashes").
				WithHint(`write \d for \\d; to match a backslash itself, use regexp_matches`))
		}
		if op != "like" && op != "ilike" {
			return resolve(at, string(op), e.expr(n.Expr), e.expr(n.Right))
		}
		return e.like(string(op), n.Expr, n.Right, at)
	}
	operands := typed(ir.UnifyForCompare(e.exprs([]ast.ExprNode{n.Expr, n.Left, n.Right}), false)).at(at)
	x, low, high := operands[0], operands[1], operands[2]
	return ir.AllOf(&ir.Compare{Op: ir.Ge, Left: x, Right: low}, &ir.Compare{Op: ir.Le, Left: x, Right: high})
}

func (e *env) like(function string, text, pattern ast.ExprNode, at lex.Token) ir.Expr {
	escape := ""
	if n, ok := pattern.(*ast.BinaryOperationExpr); ok && n.Op == opcode.Or {
		if left, op := e.carried(n); op.Marker == rewrite.Operator("escape") {
			character, ok := e.leaf(n.R)
			if !ok || character.Kind != lex.String || len(character.Text) > 1 {
				panic(e.start(n.R).Errorf("ESCAPE takes one ASCII character in single quotes"))
			}
			pattern, escape = left, character.Text
		}
	}
	return resolve(at, function, e.expr(text), e.expr(pattern), &ir.Const{T: ir.Varchar, Value: escape})
}

// likeSeveral binds LIKE ANY and LIKE ALL. As in Spark, NOT applies to each pattern.
func (e *env) likeSeveral(n *ast.BetweenExpr, all bool, at lex.Token) ir.Expr {
	var terms []ir.Expr
	for _, pattern := range n.Right.(*ast.FuncCallExpr).Args {
		terms = append(terms, negatedIf(n.Not, e.like(string(e.marker(n.Left).(rewrite.Operator)), n.Expr, pattern, at)))
	}
	if all {
		return ir.AllOf(terms...)
	}
	return ir.AnyOf(terms...)
}

func (e *env) inList(n *ast.PatternInExpr, at lex.Token) ir.Expr {
	var terms []ir.Expr
	subject := e.row(n.Expr)
	if len(subject) > 1 {
		for _, item := range n.List {
			terms = append(terms, sameRows(subject, e.row(item), e.start(item)))
		}
		return ir.AnyOf(terms...)
	}
	operands := typed(ir.UnifyForCompare(append(subject, e.exprs(n.List)...), true)).at(at)
	in, listed := &ir.In{X: operands[0]}, map[any]bool{}
	for _, item := range operands[1:] {
		switch c, ok := ir.Rewrite(item, ir.Fold).(*ir.Const); {
		case !ok || c.Value == nil:
			terms = append(terms, &ir.Compare{Op: ir.Eq, Left: in.X, Right: item})
		case !listed[c.Value]:
			in.List, listed[c.Value] = append(in.List, c), true
		}
	}
	if in.List != nil {
		terms = append([]ir.Expr{in}, terms...)
	}
	return ir.AnyOf(terms...)
}
