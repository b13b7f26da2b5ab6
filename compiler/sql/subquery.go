package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// subquery binds a query within an expression. value, if not nil, makes the
// subquery's Value from its columns.
func (e *env) subquery(kind ir.SubqueryKind, n ast.ExprNode, at lex.Token, value func([]*ir.Column) ir.Expr) ir.Expr {
	before := e.size
	r := e.query(n, at)
	sub := &ir.Subquery{Kind: kind, Plan: r.plan}
	size := 1 + e.size - before
	if value != nil {
		e.checkReadable(at, r.columns()...)
		sub.Value = value(r.columns())
		size += e.measure(sub.Value)
	}
	e.sizes[sub] = size
	return sub
}

func (e *env) scalarSubquery(n *ast.SubqueryExpr, at lex.Token) ir.Expr {
	return e.subquery(ir.Scalar, n, at, func(columns []*ir.Column) ir.Expr {
		if len(columns) != 1 {
			panic(at.Errorf("a subquery that is used as a value must have one column, not %d", len(columns)))
		}
		return columns[0]
	})
}

// arraySubquery binds ARRAY(query), the list of its rows in their order.
func (e *env) arraySubquery(n ast.ExprNode, at lex.Token) ir.Expr {
	sub := e.scalarSubquery(unwrap(n).(*ast.SubqueryExpr), at).(*ir.Subquery)
	rows := &ir.Aggregate{Input: sub.Plan}
	list := typed(ir.ResolveAggregate("list", []ir.Expr{sub.Value}, nil, func(f *ir.AggFunc, arg, _ ir.Expr, t ir.Type) *ir.Column {
		rows.Aggs = append(rows.Aggs, ir.Agg{Column: e.columns.New(f.Name, t), Func: f, Arg: arg, Filter: ir.True})
		return rows.Aggs[0].Column
	})).at(at)
	def := ir.Def{Column: e.columns.New("array", list.Type()), Expr: resolve(at, "coalesce", list, resolve(at, "list_value"))}
	sub.Plan, sub.Value = ir.Extend(rows, def), def.Column
	return sub
}

// anySubquery binds left op ANY (query), where left may be a row if op is Eq.
func (e *env) anySubquery(left ast.ExprNode, op ir.CompareOp, query ast.ExprNode, at lex.Token) ir.Expr {
	subject := e.row(left)
	if len(subject) > 1 && op != ir.Eq {
		panic(at.Errorf("a row of values can only be compared with a subquery by IN"))
	}
	return e.subquery(ir.Any, query, at, func(columns []*ir.Column) ir.Expr {
		if len(columns) != len(subject) {
			panic(e.start(query).Errorf("this subquery has %s, but is compared with %s", count(len(columns), "column"), count(len(subject), "value")))
		}
		values := make([]ir.Expr, len(columns))
		for i, c := range columns {
			if values[i] = c; c.T == ir.Varchar || subject[i].Type() == ir.Varchar {
				// Unlike =, IN does not read a VARCHAR as the type that it meets.
				typed(ir.UnifyForCompare([]ir.Expr{subject[i], c}, false)).at(at)
			}
		}
		return compareRows(op, subject, values, at)
	})
}

// quantified binds ANY and ALL. x < ALL (q) is NOT (x >= ANY (q)).
func (e *env) quantified(n *ast.CompareSubqueryExpr, at lex.Token) ir.Expr {
	checkUnchained(n.L, at)
	op, ok := comparisons[n.Op]
	if !ok {
		panic(at.Errorf("ANY and ALL follow only =, <>, <, <=, > or >="))
	}
	if n.All {
		op = op.Negate()
	}
	return negatedIf(n.All, e.anySubquery(n.L, op, n.R, at))
}
