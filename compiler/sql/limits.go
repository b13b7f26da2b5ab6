package sql

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// The limits, beside those of the lexer. docs/sql.md lists them all.
const (
	maxScriptBytes  = 16 << 20
	maxErrors       = 1000
	maxDepth        = 1000   // of expressions, queries and views within each other
	maxTables       = 1000   // uses of tables, views and CTEs in one query
	maxColumns      = 10_000 // of one select list
	maxGroupingSets = 4096

	// BETWEEN, NULLIF, aliases and views repeat what they are given, so a short
	// text can stand for a huge tree. These bound the nodes of that tree.
	maxExprSize  = 250_000
	maxQuerySize = 1_000_000
)

// A budget holds one query to the limits.
type budget struct {
	depth, tables int
	size          int             // the nodes and columns made so far
	sizes         map[ir.Expr]int // of expressions, counting a shared operand each time
}

// checkDepth checks that there is room for that many more levels.
func (b *budget) checkDepth(at lex.Token, levels int) {
	if b.depth+levels > maxDepth {
		panic(at.Errorf("the query nests more than %d deep", maxDepth))
	}
}

// descend goes one level deeper, and returns the function that comes back.
func (b *budget) descend(at lex.Token) func() {
	b.checkDepth(at, 1)
	b.depth++
	return func() { b.depth-- }
}

func (b *budget) countTable(at lex.Token) {
	if b.tables++; b.tables > maxTables {
		panic(at.Errorf("the query uses more than %d tables", maxTables))
	}
}

func (b *budget) spend(at lex.Token, nodes int) {
	if b.size += nodes; b.size > maxQuerySize {
		panic(at.Errorf("the query expands to more than %d expressions and columns", maxQuerySize))
	}
}

// countExpr charges for e, whose binding began when the size was before.
func (b *budget) countExpr(at lex.Token, e ir.Expr, before int) {
	size := b.measure(e)
	if size > maxExprSize {
		panic(at.Errorf("this expression expands to more than %d nodes", maxExprSize).
			WithHint("compute the parts that it repeats in a subquery"))
	}
	b.spend(at, max(before+size-b.size, 0))
}

func (b *budget) measure(e ir.Expr) int {
	if size, ok := b.sizes[e]; ok {
		return size
	}
	size := 1
	for _, operand := range ir.Operands(e) {
		size = min(size+b.measure(operand), maxExprSize+1)
	}
	if size > 1 {
		b.sizes[e] = size
	}
	return size
}
