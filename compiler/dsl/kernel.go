package dsl

import (
	"fmt"
	"go/ast"

	"github.com/rddc/rddc/ir"
)

// A builder turns a run of links into a kernel. It numbers the arguments in the order
// in which the twin collects them.
type builder struct {
	*driver
	columns *ir.Columns
	args    int
	query   *ir.QueryCall
}

func (d *driver) kernel(last *link) *ir.Kernel {
	b := &builder{driver: d, columns: new(ir.Columns)}
	if q := last.head().query; q != nil {
		b.columns = q.Columns
	}
	kernel := &ir.Kernel{Result: d.typeCode(d.resultOf(last), last.call)}
	if kind, folds := foldKinds[last.operator]; folds {
		kernel.Chain, kernel.Fold = b.input(last, 0), b.fold(last, kind)
		kernel.Chain.Borrows = d.borrows(last)
		return kernel
	}
	kernel.Chain, kernel.Ends = b.chain(last), d.whyUnfused(last)
	if b.query != nil {
		b.query.After, kernel.Chain, kernel.Query = kernel.Chain, nil, b.query
	} else {
		kernel.Chain.Borrows = d.borrows(last)
	}
	return kernel
}

func (b *builder) arg(t ir.Code) ir.Arg {
	b.args++
	return ir.Arg{Index: b.args - 1, Type: t}
}

// input returns the chain that gives the rows of one of a link's datasets.
func (b *builder) input(l *link, i int) *ir.Chain {
	if l.upstream[i] != nil {
		return b.chain(l.upstream[i])
	}
	t := b.info.TypeOf(l.inputs[i])
	row := b.columns.New("row", ir.Opaque)
	if l.counts {
		span := ir.Qualified(rddPath, "Span")
		return &ir.Chain{Dataset: b.arg(ir.Concat(ir.Qualified(rddPath, "Dataset"), "[", span, "]")), Element: span, In: row, Out: row, Counts: true}
	}
	return &ir.Chain{
		Dataset: b.arg(b.typeCode(t, l.inputs[i])), Element: b.typeCode(elementOf(t), l.inputs[i]),
		In: row, Out: row, KeepsKeys: true,
	}
}

// chain returns the chain that gives the rows of a link.
func (b *builder) chain(l *link) *ir.Chain {
	if l.query != nil {
		call := &ir.QueryCall{Query: l.query}
		b.arg(nil) // the context
		for i := range l.inputs {
			call.Inputs = append(call.Inputs, b.input(l, i))
		}
		if len(l.query.Params) > 0 {
			call.Params = b.arg(nil).Index
		}
		row := b.columns.New("row", ir.Opaque)
		b.query = call
		return &ir.Chain{In: row, Out: row}
	}
	chain := b.input(l, 0)
	f, in := b.function(l, 0), chain.Out
	switch l.operator {
	case "Filter":
		chain.Steps = append(chain.Steps, &ir.Select{Predicate: apply(f, ir.Boolean, in)})
	case "FlatMap":
		chain.Out, chain.KeepsKeys = b.columns.New("item", ir.Opaque), false
		chain.Steps = append(chain.Steps, &ir.Unnest{Seq: apply(f, ir.Opaque, in), Column: chain.Out})
	case "Map":
		chain.Out, chain.KeepsKeys = b.columns.New("mapped", ir.Opaque), false
		chain.Steps = append(chain.Steps, &ir.Compute{Defs: []ir.Def{{Column: chain.Out, Expr: apply(f, ir.Opaque, in)}}})
	case "MapValues":
		pair := apply(library(rddPath, "KV"), ir.Opaque,
			apply(library(fusedPath, "Key"), ir.Opaque, in), apply(f, ir.Opaque, apply(library(fusedPath, "Value"), ir.Opaque, in)))
		chain.Out = b.columns.New("pair", ir.Opaque)
		chain.Steps = append(chain.Steps, &ir.Compute{Defs: []ir.Def{{Column: chain.Out, Expr: pair}}})
	}
	return chain
}

func (b *builder) fold(l *link, kind ir.FoldKind) *ir.Action {
	fold := &ir.Action{Kind: kind}
	switch kind {
	case ir.Reducing:
		fold.Add = b.function(l, 0)
		fold.Merge = fold.Add.Closure
	case ir.Aggregating:
		fold.Zero = b.arg(b.typeCode(b.resultOf(l), l.call))
		fold.Add = b.function(l, 0)
		fold.Merge = b.function(l, 1).Closure
	}
	return fold
}

// function returns one of a link's functions, named for plans, and numbers its captures.
func (b *builder) function(l *link, i int) *ir.Func {
	for _, local := range l.functions[i].captures {
		local.Arg = b.arg(local.Type)
	}
	return &ir.Func{Name: b.nameInPlans(l.functionArgs()[i], l.operator), Closure: l.functions[i].Closure}
}

// nameInPlans returns a function's own name, or else its role and its place.
func (c *compiler) nameInPlans(function ast.Expr, role string) string {
	switch e := ast.Unparen(function).(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return fmt.Sprintf("%s@%s", role, c.origin(function))
}

func library(path, name string) *ir.Func {
	return &ir.Func{Name: name, Closure: &ir.Closure{Code: ir.Qualified(path, name)}}
}

func apply(f *ir.Func, t ir.Type, args ...ir.Expr) *ir.Call {
	return &ir.Call{Func: f, Args: args, T: t}
}
