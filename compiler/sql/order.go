package sql

import (
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// An ordering is a bound ORDER BY, with LIMIT and OFFSET.
type ordering struct {
	keys          []sortKey
	limit, offset ir.Expr // nil for none
}

// A sortKey is a select item, or else a value.
type sortKey struct {
	item             *item
	value            ir.Expr
	at               lex.Token
	desc, nullsFirst bool
}

// sorted applies the ORDER BY of a set operation or of VALUES.
func (e *env) sorted(r relation, clause *ast.OrderByClause, near lex.Token) relation {
	if clause == nil {
		return r
	}
	e = e.nested(newScope("", r.outputs), inSetOrder)
	e.block = new(block)
	for _, out := range r.outputs {
		e.addItem(&item{name: out.Name, at: near, value: out.Column})
	}
	return e.finish(r.plan, false, e.orderBy(clause))
}

func (e *env) orderBy(clause *ast.OrderByClause) ordering {
	var order ordering
	if clause == nil {
		return order
	}
	latest := 0 // the first key that the latest item gave
	given := map[rewrite.Marker]bool{}
	for _, by := range clause.Items {
		at := e.start(by.Expr)
		switch marker := e.marker(by.Expr); marker {
		case rewrite.Limit, rewrite.Offset:
			if given[marker] {
				panic(at.Unexpected())
			}
			given[marker] = true
			if rows := e.rowCount(by.Expr.(*ast.FuncCallExpr).Args[0]); marker == rewrite.Limit {
				order.limit = rows
			} else {
				order.offset = rows
			}
		case rewrite.NullsFirst:
			for i := latest; i < len(order.keys); i++ {
				order.keys[i].nullsFirst = true
			}
		case rewrite.All:
			for _, it := range e.block.items {
				order.keys = append(order.keys, sortKey{item: it, at: at, desc: by.Desc})
			}
		default:
			key := sortKey{item: e.sortItem(by.Expr), at: at, desc: by.Desc}
			if key.item == nil {
				key.value = e.expr(by.Expr)
			}
			latest, order.keys = len(order.keys), append(order.keys, key)
		}
	}
	return order
}

// sortItem returns the select item that a key names, or nil. A bare name is an
// alias if it can be, and a selected column settles a name that FROM has twice.
func (e *env) sortItem(n ast.ExprNode) *item {
	if it := e.ordinal(n, inOrderBy); it != nil {
		return it
	}
	name, ok := e.bareName(n)
	if !ok {
		if term, ok := e.leaf(unwrap(n)); ok && term.Kind != lex.Param {
			panic(term.Errorf("ORDER BY a constant has no effect").WithHint("a name takes double quotes, and a position is a whole number"))
		}
		return nil
	}
	if it := e.alias(name); it != nil || len(e.scope.find(name.Text)) < 2 {
		return it
	}
	var found *item
	for _, it := range e.block.items {
		if strings.EqualFold(it.name, name.Text) {
			if found != nil && !ir.Equal(found.value, it.value) {
				return nil
			}
			found = it
		}
	}
	return found
}

// ordinal returns the select item that n gives the position of, or nil if n is
// not a whole number.
func (e *env) ordinal(n ast.ExprNode, in clause) *item {
	number, ok := e.signedNumber(n)
	if !ok || strings.ContainsAny(number.Text, ".eE") {
		return nil
	}
	position, err := strconv.Atoi(number.Text)
	if err != nil || position < 1 || position > len(e.block.items) {
		panic(number.Errorf("%s %s is out of range: the select list has %s", in, number.Text, count(len(e.block.items), "column")))
	}
	return e.block.items[position-1]
}

// rowCount binds the operand of LIMIT or OFFSET. NULL, which means none, gives nil.
func (e *env) rowCount(n ast.ExprNode) ir.Expr {
	at := e.start(n)
	x := e.nested(nil, inLimit).expr(n)
	if len(ir.Subqueries(x)) > 0 || !ir.Uses(x).Empty() {
		panic(at.Errorf("%s takes only constants and parameters", inLimit))
	}
	x = ir.Rewrite(typed(ir.NewCast(x, ir.BigInt)).at(at), ir.Fold)
	if c, ok := x.(*ir.Const); ok {
		if c.Value == nil {
			return nil
		}
		if c.Value.(int64) < 0 {
			panic(at.Errorf("%s cannot be negative", inLimit))
		}
	}
	return x
}
