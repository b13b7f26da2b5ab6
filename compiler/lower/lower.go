// Package lower cuts an optimised plan into stages. A stage runs from a source,
// through every operator that can pass a row on at once, to the first that must
// see all rows: a join's build side, an aggregate, a sort or a shared plan.
package lower

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/ir"
)

// Query lowers an optimised query.
func Query(q *ir.Query) *ir.Program {
	l := newLowerer(q)
	l.program.Result = l.store(q.Plan, q.OutputColumns())
	return l.program
}

func newLowerer(q *ir.Query) *lowerer {
	return &lowerer{
		program: &ir.Program{Query: q}, nulls: ir.Nullability{}, shared: map[*ir.Shared]*ir.Exchange{},
		recursions: map[*ir.Column]*ir.Exchange{}, distributions: map[ir.Plan]distribution{}, numbers: map[*ir.Probe]bool{},
	}
}

type lowerer struct {
	program       *ir.Program
	nulls         ir.Nullability
	shared        map[*ir.Shared]*ir.Exchange
	recursions    map[*ir.Column]*ir.Exchange // by first seed
	distributions map[ir.Plan]distribution
	numbers       map[*ir.Probe]bool      // those of joins with Numbers
	feeds         map[*ir.Table]*ir.Chain // the tables that are datasets
}

// A pipeline is a stage that has no sink yet.
type pipeline = *ir.Stage

// A demand is what the operators above ask of a plan.
type demand struct {
	columns ir.ColumnSet
	sieves  []ir.KeySieve // rows that fail one will be dropped by a join above
	buckets *ir.Buckets   // in which the rows must stay, if any
}

func (d demand) and(exprs ...ir.Expr) demand {
	d.columns = d.columns.Union(ir.Uses(exprs...))
	return d
}

// lower returns the pipelines that together give the rows of p. There are several
// below a union or a join that reads its own table back, and the operators above
// are then added to each.
func (l *lowerer) lower(p ir.Plan, d demand) []pipeline {
	pipelines := l.operator(p, d)
	if len(pipelines) == 1 {
		only := pipelines[0]
		if only.Gives == nil {
			only.Gives = map[int]ir.Plan{}
		}
		only.Gives[len(only.Steps)] = p
	}
	return pipelines
}

func (l *lowerer) operator(p ir.Plan, d demand) []pipeline {
	switch p := p.(type) {
	case *ir.Scan:
		return l.scan(p, nil, d)
	case *ir.Values:
		return []pipeline{{Source: p}}
	case *ir.Filter:
		if scan, ok := p.Input.(*ir.Scan); ok {
			return l.scan(scan, ir.Conjuncts(p.Predicate), d)
		}
		if r, ok := p.Input.(*ir.Recursion); ok && r.Enough != nil {
			return then(read(l.recursion(r, p.Predicate)), &ir.Select{Predicate: p.Predicate})
		}
		return then(l.lower(p.Input, d.and(p.Predicate)), &ir.Select{Predicate: p.Predicate})
	case *ir.Project:
		return l.project(p.Input, p.Defs, d)
	case *ir.Repeat:
		return l.repeat(p, d)
	case *ir.Union:
		var pipelines []pipeline
		for i, input := range p.Inputs {
			pipelines = append(pipelines, l.project(input, renames(p.Cols, p.Sources[i]), d)...)
		}
		return pipelines
	case *ir.Join:
		return l.join(p, d)
	case *ir.Aggregate:
		return l.aggregate(p, d)
	case *ir.Order:
		return read(l.order(p, d))
	case *ir.Window:
		return read(l.window(p, d))
	case *ir.Recursion:
		return read(l.recursion(p, nil))
	case *ir.Frontier:
		return l.frontier(p)
	case *ir.Ref:
		return then(read(l.share(p.Shared)), &ir.Compute{Defs: renames(p.Cols, p.Sources)})
	}
	panic(fmt.Sprintf("lower: unknown operator %T", p))
}

func read(x *ir.Exchange) []pipeline { return []pipeline{{Source: &ir.Read{From: x}}} }

func then(pipelines []pipeline, step ir.Step) []pipeline {
	if compute, ok := step.(*ir.Compute); ok && len(compute.Defs) == 0 {
		return pipelines
	}
	for _, p := range pipelines {
		p.Steps = append(p.Steps, step)
	}
	return pipelines
}

func renames(columns, sources []*ir.Column) []ir.Def {
	defs := make([]ir.Def, len(columns))
	for i, c := range columns {
		defs[i] = ir.Def{Column: c, Expr: sources[i]}
	}
	return defs
}

func (l *lowerer) project(input ir.Plan, defs []ir.Def, d demand) []pipeline {
	for _, def := range defs {
		d = d.and(def.Expr).equating(def.Column, def.Expr)
	}
	return then(l.lower(input, d), &ir.Compute{Defs: defs})
}

// finish makes stages of the pipelines, which all write to sink.
func (l *lowerer) finish(pipelines []pipeline, sink *ir.Exchange) {
	for _, p := range pipelines {
		p.ID, p.Sink = len(l.program.Stages)+1, sink
		l.program.Stages = append(l.program.Stages, p)
	}
}

// exchange stores the rows of p, as the pipelines give them.
func (l *lowerer) exchange(p ir.Plan, pipelines []pipeline, layout ir.Layout, columns []*ir.Column) *ir.Exchange {
	return l.complete(&ir.Exchange{Layout: layout, Cols: columns}, p, pipelines)
}

func (l *lowerer) complete(x *ir.Exchange, p ir.Plan, pipelines []pipeline) *ir.Exchange {
	x.ID, x.NotNull = len(l.program.Exchanges)+1, l.nulls.NotNull(p)
	l.program.Exchanges = append(l.program.Exchanges, x)
	l.finish(pipelines, x)
	return x
}

// store returns an exchange from which the rows of p can be read as they are.
func (l *lowerer) store(p ir.Plan, columns ir.ColumnSet) *ir.Exchange {
	if order, ok := p.(*ir.Order); ok {
		return l.order(order, demand{columns: columns})
	}
	return l.exchange(p, l.lower(p, demand{columns: columns}), &ir.Buffer{}, columns.Select(p.Columns()))
}

func (l *lowerer) share(shared *ir.Shared) *ir.Exchange {
	if l.shared[shared] == nil {
		var wanted ir.ColumnSet
		want := func(ref *ir.Ref) {
			if ref.Shared == shared {
				wanted = wanted.Union(ir.SetOf(ref.Sources...))
			}
		}
		ir.WalkRefs(l.program.Query.Plan, want)
		for _, reader := range ir.SharedPlans(l.program.Query.Plan) {
			ir.WalkRefs(reader.Plan, want)
		}
		p := shared.Plan
		l.shared[shared] = l.exchange(p, l.lower(p, demand{columns: wanted}), &ir.Buffer{}, wanted.Select(p.Columns()))
	}
	return l.shared[shared]
}

func (l *lowerer) aggregate(p *ir.Aggregate, d demand) []pipeline {
	below := demand{columns: ir.Uses(ir.Exprs(p)...), sieves: d.sievesOn(ir.SetOf(p.Keys...))}
	x := &ir.Exchange{Cols: p.Keys}
	if l.distribution(p).values != nil {
		x.Buckets = l.bucketsFor(p.Input, d)
	}
	writers, reader := l.lower(p.Input, below.within(x.Buckets)), read(x)
	if len(writers) == 1 {
		x.Cols, reader[0].Steps = l.numberKeys(writers[0], p.Keys)
	}
	x.Layout = &ir.Groups{Keys: x.Cols, Aggs: p.Aggs}
	l.complete(x, p, writers)
	x.NotNull = x.NotNull.Union(ir.SetOf(x.Cols...).Minus(ir.SetOf(p.Keys...)))
	return reader
}

func (l *lowerer) order(p *ir.Order, d demand) *ir.Exchange {
	d = d.within(nil).and(ir.Exprs(p)...)
	if p.Limit != nil || p.Offset != nil { // only whole groups may go before the limit counts
		d.sieves = d.sievesOn(ir.SetOf(ir.KeyColumns(p.Keys[:p.Per])...))
	}
	layout := &ir.Sorted{Keys: p.Keys, Limit: p.Limit, Offset: p.Offset, Per: p.Per}
	return l.exchange(p, l.lower(p.Input, d), layout, d.columns.Select(p.Columns()))
}

// sievesOn returns the sieves that test one of the columns.
func (d demand) sievesOn(columns ir.ColumnSet) []ir.KeySieve {
	return slices.DeleteFunc(slices.Clone(d.sieves), func(s ir.KeySieve) bool { return !columns.Has(s.Column) })
}

// equating applies the sieves of from to the column behind to as well, given that
// the two are equal in every row.
func (d demand) equating(from, to ir.Expr) demand {
	source, target := sievable(from), sievable(to)
	if source == nil || target == nil {
		return d
	}
	for _, sieve := range d.sievesOn(ir.SetOf(source)) {
		if sieve.Column = target; !slices.Contains(d.sieves, sieve) {
			d.sieves = append(slices.Clip(d.sieves), sieve)
		}
	}
	return d
}
