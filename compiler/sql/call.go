package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// call binds all that the rewrite pass spells as a call.
func (e *env) call(n *ast.FuncCallExpr, at lex.Token) ir.Expr {
	switch marker := e.marker(n).(type) {
	case rewrite.Cast:
		return typed(ir.NewCast(e.expr(n.Args[0]), marker.To)).at(at)
	case rewrite.TryCast:
		return typed(ir.NewTryCast(e.expr(n.Args[0]), marker.To)).at(at)
	case rewrite.Interval:
		return interval(e.expr(n.Args[0]), marker.Unit, at)
	case rewrite.Grouping:
		return e.grouping(n.Args, at)
	case rewrite.Over:
		return e.over(marker, n.Args, at)
	case rewrite.Field:
		return fieldOf(e.expr(n.Args[0]), marker.Name)
	case rewrite.Lambda:
		return e.lambda(marker.Params, n.Args[0])
	case rewrite.FromJSON:
		return fromJSON(e.expr(n.Args[0]), marker, at)
	case rewrite.Collect:
		return e.arraySubquery(n.Args[0], at)
	case rewrite.Unnest:
		return e.unnest(marker, n.Args, at)
	case rewrite.Call:
		return e.function(marker, n.Args, at)
	}
	panic(at.Unexpected())
}

func (e *env) function(call rewrite.Call, args []ast.ExprNode, at lex.Token) ir.Expr {
	own := e.goFunc(call.Name, len(args), at)
	switch {
	case own == nil && !ir.IsFunction(call.Name) && ir.IsWindowFunction(call.Name):
		panic(at.Errorf("%s is a window function, so it needs OVER", call.Name))
	case own == nil && ir.InsteadOf(call.Name) != "":
		panic(at.Unsupported(call.Name).WithHint(ir.InsteadOf(call.Name)))
	case own == nil && !ir.IsFunction(call.Name):
		panic(at.Errorf("there is no function %q", call.Name).WithHint(diag.DidYouMean(call.Name, ir.FunctionNames())))
	case call.Star && call.Name != "count":
		panic(at.Errorf("%s cannot take *", call.Name))
	case ir.IsAggregate(call.Name):
		return e.aggregate(call, args, at)
	case call.Distinct || call.Filter || call.Order != nil:
		panic(at.Errorf("%s is not an aggregate, so it cannot take DISTINCT, ORDER BY or FILTER", call.Name))
	case own != nil:
		e.goFuncs = append(e.goFuncs, call.Name)
		return typed(own.Call(e.exprs(args))).at(at)
	}
	return resolve(at, call.Name, e.exprs(args)...)
}

// goFunc returns the user's function of the name, if SQL has none of its own. A call that
// could mean either is refused, so that a new built-in never changes a program's answer.
func (e *env) goFunc(name string, args int, at lex.Token) *ir.GoFunc {
	funcs, ok := e.script.catalog.(GoFuncs)
	if !ok {
		return nil
	}
	f, err := funcs.GoFunc(name)
	switch builtIn := ir.IsFunction(name); {
	case builtIn && f != nil && len(f.Params) == args:
		panic(at.Errorf("%s is both a function of SQL and the Go function %s", name, f.Name).WithHint("rename the Go function"))
	case builtIn:
		return nil
	case err != nil:
		panic(at.Errorf("%v", err))
	}
	return f
}

// interval binds INTERVAL x unit. As in DuckDB, only seconds and milliseconds
// keep a fraction.
func interval(x ir.Expr, unit string, at lex.Token) ir.Expr {
	cast := func(x ir.Expr, to ir.Type) ir.Expr { return typed(ir.NewCast(x, to)).at(at) }
	whole := ir.Integer
	switch unit {
	case "seconds", "milliseconds":
		return resolve(at, "to_"+unit, cast(x, ir.Double))
	case "hours", "minutes", "microseconds":
		whole = ir.BigInt
	}
	if t := x.Type(); !t.IsInteger() && t != ir.Unknown {
		x = resolve(at, "trunc", cast(x, ir.Double))
	}
	return resolve(at, "to_"+unit, cast(x, whole))
}
