package sql

import (
	"slices"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A projection gives columns to expressions over one input.
type projection struct {
	maker *ir.Columns
	input ir.Plan
	given ir.ColumnSet // by input
	named []ir.Def     // all that was added; a column of input stands for itself
	index exprIndex
}

func (b *binder) project(input ir.Plan) *projection {
	return &projection{maker: b.columns, input: input, given: ir.Gives(input), index: exprIndex{}}
}

// add returns a column with the value of x: a new one, unless x is one of the input.
func (p *projection) add(name string, x ir.Expr, at lex.Token) *ir.Column {
	column, ok := x.(*ir.Column)
	if !ok || !p.given.Has(column) {
		if param, ok := x.(*ir.Param); ok && param.T == ir.Unknown {
			panic(untypedParam(at, param))
		}
		column = p.maker.New(name, x.Type())
	}
	p.index.add(len(p.named), x)
	p.named = append(p.named, ir.Def{Column: column, Expr: x})
	return column
}

// intern is add, unless an equal expression has a column already.
func (p *projection) intern(name string, x ir.Expr, at lex.Token) *ir.Column {
	if column := p.find(x); column != nil {
		return column
	}
	return p.add(name, x, at)
}

// find returns the column that was added for x, or nil.
func (p *projection) find(x ir.Expr) *ir.Column {
	for _, i := range p.index.candidates(x) {
		if def := p.named[i]; ir.Equal(def.Expr, x) {
			return def.Column
		}
	}
	return nil
}

// columns returns the columns that were added.
func (p *projection) columns() []*ir.Column {
	columns := make([]*ir.Column, len(p.named))
	for i, def := range p.named {
		columns[i] = def.Column
	}
	return columns
}

func (p *projection) plan() ir.Plan {
	return ir.Extend(p.input, slices.DeleteFunc(slices.Clone(p.named), func(def ir.Def) bool { return def.Expr == def.Column })...)
}

// restate rewrites x to use the added columns in place of their expressions, for
// use above an Aggregate that has those as its keys. It also returns the other
// columns of the input that x still needs.
func (p *projection) restate(x ir.Expr) (ir.Expr, ir.ColumnSet) {
	var replace func(ir.Expr) ir.Expr
	replace = func(x ir.Expr) ir.Expr {
		switch x.(type) {
		case *ir.Const, *ir.Param:
			return x
		}
		if column := p.find(x); column != nil {
			return column
		}
		if sub, ok := x.(*ir.Subquery); ok && sub.Kind == ir.Any {
			// In place, since a copy for each occurrence would repeat its plan.
			sub.Value = replace(sub.Value)
		}
		return ir.MapOperands(x, replace)
	}
	x = replace(x)
	stray := ir.Uses(x).Intersect(p.given)
	if !stray.Empty() {
		stray = stray.Minus(ir.SetOf(p.columns()...))
	}
	return x, stray
}
