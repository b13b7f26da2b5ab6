package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// expr binds an expression, within the limits.
func (e *env) expr(n ast.ExprNode) ir.Expr {
	n = unwrap(n)
	at, before := e.start(n), e.size
	defer e.descend(at)()
	e.spend(at, 1)
	if e.clause == inHaving && e.block.keyHidden {
		if key := e.asGroupKey(n); key != nil {
			return key
		}
	}
	x := e.node(n, at)
	e.countExpr(at, x, before)
	return x
}

func (e *env) exprs(nodes []ast.ExprNode) []ir.Expr {
	exprs := make([]ir.Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = e.expr(n)
	}
	return exprs
}

// condition binds an expression as a BOOLEAN, to which DuckDB casts it.
func (e *env) condition(n ast.ExprNode) ir.Expr {
	return typed(ir.NewCast(e.expr(n), ir.Boolean)).at(e.start(n))
}

func (e *env) node(n ast.ExprNode, at lex.Token) ir.Expr {
	switch n := n.(type) {
	case *ast.ColumnNameExpr:
		if term, ok := e.leaf(n); ok {
			return e.atom(term)
		}
		return e.qualifiedName(n.Name)
	case *ast.FuncCallExpr:
		return e.call(n, at)
	case *ast.UnaryOperationExpr:
		return e.unary(n, at)
	case *ast.BinaryOperationExpr:
		return e.binary(n, at)
	case *ast.CaseExpr:
		return e.caseExpr(n, at)
	case *ast.IsNullExpr:
		return negatedIf(n.Not, isNull(e.expr(n.Expr)))
	case *ast.IsTruthExpr:
		truth := &ir.Const{T: ir.Boolean, Value: n.True == 1}
		return negatedIf(n.Not, &ir.Compare{Op: ir.Same, Left: e.condition(n.Expr), Right: truth})
	case *ast.BetweenExpr:
		if patterns, ok := e.marker(n.Right).(rewrite.Patterns); ok {
			return e.likeSeveral(n, patterns.All, at)
		}
		return negatedIf(n.Not, e.between(n, at))
	case *ast.PatternInExpr:
		if n.Sel != nil {
			return negatedIf(n.Not, e.anySubquery(n.Expr, ir.Eq, n.Sel, at))
		}
		return negatedIf(n.Not, e.inList(n, at))
	case *ast.SubqueryExpr:
		return e.scalarSubquery(n, at)
	case *ast.ExistsSubqueryExpr:
		return negatedIf(n.Not, e.subquery(ir.Exists, n.Sel, at, nil))
	case *ast.CompareSubqueryExpr:
		return e.quantified(n, at)
	case *ast.RowExpr:
		return resolve(at, "row", e.exprs(n.Values)...)
	}
	panic(at.Unexpected())
}

func negatedIf(not bool, x ir.Expr) ir.Expr {
	if not {
		return &ir.Not{X: x}
	}
	return x
}

// isNull spares later phases an operand with no type. A parameter may get its type yet.
func isNull(x ir.Expr) ir.Expr {
	if _, isParam := x.(*ir.Param); x.Type() == ir.Unknown && !isParam {
		return ir.True
	}
	return &ir.IsNull{X: x}
}

func resolve(at lex.Token, function string, args ...ir.Expr) ir.Expr {
	return typed(ir.Resolve(function, args)).at(at)
}

func (e *env) unary(n *ast.UnaryOperationExpr, at lex.Token) ir.Expr {
	if number, ok := e.signedNumber(n); ok {
		return numberLiteral(number)
	}
	switch n.Op {
	case opcode.Not:
		return &ir.Not{X: e.condition(n.V)}
	case opcode.BitNeg:
		return resolve(at, "~", e.expr(n.V))
	}
	return resolve(at, arithmetic[n.Op], e.arithmeticOperand(n.V))
}

var arithmetic = map[opcode.Op]string{
	opcode.Plus: "+", opcode.Minus: "-", opcode.Mul: "*", opcode.Div: "/", opcode.IntDiv: "//", opcode.Mod: "%",
}

// arithmeticOperand refuses ~a + b, which MySQL reads as (~a) + b and DuckDB as ~(a + b).
func (e *env) arithmeticOperand(n ast.ExprNode) ir.Expr {
	if unary, ok := n.(*ast.UnaryOperationExpr); ok && unary.Op == opcode.BitNeg {
		panic(e.start(n).Errorf("~ needs parentheses next to arithmetic").WithHint("write (~a) + b or ~(a + b)"))
	}
	return e.expr(n)
}

func (e *env) binary(n *ast.BinaryOperationExpr, at lex.Token) ir.Expr {
	switch n.Op {
	case opcode.LogicAnd:
		return &ir.And{Terms: e.chain(n)}
	case opcode.LogicOr:
		return &ir.Or{Terms: e.chain(n)}
	case opcode.Xor:
		return resolve(at, "pow", e.arithmeticOperand(n.L), e.arithmeticOperand(n.R))
	case opcode.Or:
		left, op := e.carried(n)
		if op.Marker == rewrite.Operator("escape") {
			panic(op.Errorf("ESCAPE belongs after the pattern of a LIKE"))
		}
		return resolve(op.Token, op.Text, e.expr(left), e.expr(n.R))
	}
	if name, ok := arithmetic[n.Op]; ok {
		return resolve(at, name, e.arithmeticOperand(n.L), e.arithmeticOperand(n.R))
	}
	return e.comparison(n, at)
}

// carried takes apart the left side of x OP marker OP y, on which the rewrite
// pass lets an operator ride.
func (e *env) carried(n *ast.BinaryOperationExpr) (x ast.ExprNode, operator *rewrite.Term) {
	if inner, ok := n.L.(*ast.BinaryOperationExpr); ok && inner.Op == n.Op {
		if term, ok := e.leaf(inner.R); ok {
			return inner.L, term
		}
	}
	panic(e.start(n.R).Unexpected())
}

// chain binds the terms of a AND b AND …, or the same with OR, without recursion.
func (e *env) chain(n *ast.BinaryOperationExpr) []ir.Expr {
	var terms []ir.Expr
	for pending := []ast.ExprNode{n}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if inner, ok := unwrap(next).(*ast.BinaryOperationExpr); ok && inner.Op == n.Op {
			pending = append(pending, inner.R, inner.L)
		} else {
			terms = append(terms, e.condition(next))
		}
	}
	return terms
}

func (e *env) caseExpr(n *ast.CaseExpr, at lex.Token) ir.Expr {
	var subject ir.Expr
	if n.Value != nil {
		subject = e.expr(n.Value)
	}
	whens := make([]ir.When, len(n.WhenClauses))
	results := make([]ir.Expr, 1+len(whens)) // ELSE first, as DuckDB types them
	for i, when := range n.WhenClauses {
		if subject == nil {
			whens[i].If = e.condition(when.Expr)
		} else {
			whens[i].If = typed(ir.NewCompare(ir.Eq, subject, e.expr(when.Expr))).at(e.start(when.Expr))
		}
		results[1+i] = e.expr(when.Result)
	}
	if results[0] = ir.Null(ir.Unknown); n.ElseClause != nil {
		results[0] = e.expr(n.ElseClause)
	}
	results = typed(ir.Unify(results)).at(at)
	for i := range whens {
		whens[i].Then = results[1+i]
	}
	return &ir.Case{Whens: whens, Else: results[0]}
}
