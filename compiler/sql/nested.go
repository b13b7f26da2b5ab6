package sql

import (
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/fn/jsonpath"
	"github.com/rddc/rddc/runtime/value"
)

const inLambda clause = "a lambda"

// fieldOf binds x.name, where x is a struct, a map or JSON.
func fieldOf(x ir.Expr, name lex.Token) ir.Expr {
	switch t := x.Type(); {
	case t.Kind == value.Struct && t.FieldNamed(name.Text) < 0:
		panic(name.Errorf("the struct has no field %q", name.Text).WithHint(diag.DidYouMean(name.Text, fieldNames(partsOf(x, nil)))))
	case t.Kind != value.Struct && t.Kind != value.Map && t != ir.JSON:
		panic(name.Errorf("a value of type %.100s has no field %q", t, name.Text))
	}
	return resolve(name, "list_extract", x, &ir.Const{T: ir.Varchar, Value: name.Text, Literal: true})
}

// partsOf returns the fields of a struct that is computed from a column.
func partsOf(x ir.Expr, from *ir.Column) []*field {
	var parts []*field
	for i, f := range x.Type().Fields() {
		if f.Name == "" {
			f.Name = "element" + strconv.Itoa(i+1)
		}
		parts = append(parts, &field{name: f.Name, column: from, part: ir.FieldOf(x, i)})
	}
	return parts
}

// rowOf returns the struct of all the columns of a table of e's scope.
func (e *env) rowOf(table *namedTable, at lex.Token) ir.Expr {
	var args []ir.Expr
	for i, f := range table.fields {
		args = append(args, &ir.Const{T: ir.Varchar, Value: f.name}, e.use(&table.fields[i], at))
	}
	return resolve(at, "named_struct", args...)
}

// lambda puts off binding the body until the function has said what types its parameters have.
func (e *env) lambda(params []lex.Token, body ast.ExprNode) ir.Expr {
	return &ir.LambdaArg{Arity: len(params), Bind: func(types []ir.Type) (ir.Expr, []*ir.Column) {
		var r relation
		for i, t := range types {
			r.outputs = append(r.outputs, ir.Output{Name: params[i].Text, Column: e.columns.New(params[i].Text, t)})
		}
		inside := e.nested(newScope("", r.outputs), inLambda)
		return inside.expr(body), r.columns()
	}}
}

func fromJSON(document ir.Expr, how rewrite.FromJSON, at lex.Token) ir.Expr {
	trust, rigour := jsonpath.Checked, jsonpath.Lenient
	if how.Strict {
		rigour = jsonpath.Strict
	} else if how.Spark {
		trust = jsonpath.Forgiven
	}
	return ir.FromJSON(typed(ir.Coerce(document, ir.Varchar)).at(at), how.To, trust, rigour)
}
