package ir

import "github.com/rddc/rddc/runtime/fn"

// Required returns x as the value of a NOT NULL column: it fails where x is NULL.
func Required(x Expr, column string) Expr {
	check := site{name: "required", args: []Expr{NotNull(x), &Const{T: Varchar, Value: column}}}.call(Func{Impl: fn.Require}, Boolean)
	return If(check, x, Null(x.Type()))
}
