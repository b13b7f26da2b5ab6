package sql

import (
	"fmt"

	"github.com/rddc/rddc/ir"
)

// An exprIndex narrows the search for equal expressions in a list, so that a
// select list of thousands of aggregates or keys binds in linear time.
type exprIndex map[string][]int

func (index exprIndex) add(position int, exprs ...ir.Expr) {
	key := outline(exprs)
	index[key] = append(index[key], position)
}

// candidates returns the positions whose expressions may equal the given ones.
func (index exprIndex) candidates(exprs ...ir.Expr) []int {
	if len(index) == 0 {
		return nil
	}
	return index[outline(exprs)]
}

// outlineNodes bounds the work of an outline, which is taken of every subexpression.
const outlineNodes = 32

// outline lists the first columns and constants of the expressions.
func outline(exprs []ir.Expr) string {
	var text []byte
	budget := outlineNodes
	var visit func(ir.Expr) ir.Expr
	visit = func(x ir.Expr) ir.Expr {
		if budget--; budget < 0 {
			return x
		}
		switch x := x.(type) {
		case nil:
		case *ir.Column:
			text = fmt.Appendf(text, "#%d", x.ID)
		case *ir.Const:
			text = fmt.Appendf(text, " %.40v", x.Value)
		default:
			ir.MapOperands(x, visit)
		}
		return x
	}
	for _, x := range exprs {
		visit(x)
	}
	return string(text)
}
