package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// joinDomain unnests any lateral join, after Neumann and Kemper ("Unnesting
// Arbitrary Queries"). The right side is evaluated for all distinct values of the
// outer columns at once, and carries those values up as columns of its own.
//
//	join (left, right(x))  →  join on x IS NOT DISTINCT FROM x' (left, right(x') over distinct x' of left)
func joinDomain(lateral *ir.Join, outer ir.ColumnSet, columns *ir.Columns) ir.Plan {
	d := &domain{columns: columns, outer: outer.Select(lateral.Left.Columns()), exact: mayFail(lateral.Right)}
	join := *lateral
	join.Left = d.findSource(lateral.Left)
	right, carried := d.push(lateral.Right)
	join.Right, join.On = right, conjoin(allSame(d.outer, carried), lateral.On)
	return &join
}

// A domain is the set of values that some outer columns take, or a superset.
type domain struct {
	columns *ir.Columns
	outer   []*ir.Column
	source  ir.Plan // gives the outer columns; each use takes a clone
	exact   bool    // a superset will not do: a value that the query drops could fail

	recursions []*ir.Recursion // those whose steps it is being pushed into
}

// mayFail reports whether some row could make an operator of p fail.
func mayFail(p ir.Plan) (may bool) {
	ir.WalkPlan(p, func(p ir.Plan) {
		join, _ := p.(*ir.Join)
		_, mayNotEnd := p.(*ir.Recursion)
		may = may || mayNotEnd || join != nil && join.Kind == ir.Single ||
			slices.ContainsFunc(ir.Exprs(p), func(e ir.Expr) bool { return !ir.Total(e) })
	})
	return may
}

// findSource sets d.source to a part of left, and returns left as it must then be.
// It passes over the joins of earlier subqueries, or each would double the plan.
func (d *domain) findSource(left ir.Plan) ir.Plan {
	var below ir.Plan
	switch p := left.(type) {
	case *ir.Project:
		below = p.Input
	case *ir.Filter:
		if join, ok := p.Input.(*ir.Join); ok && join.Kind != ir.Inner && !d.exact {
			below = p.Input
		}
	case *ir.Join:
		switch p.Kind {
		case ir.Left, ir.Single, ir.Mark:
			below = p.Left
		case ir.Semi, ir.Anti:
			if !d.exact {
				below = p.Left
			}
		}
	}
	if below != nil && ir.SetOf(d.outer...).Within(ir.Gives(below)) {
		return ir.MapInputs(left, func(input ir.Plan) ir.Plan {
			if input == below {
				return d.findSource(input)
			}
			return input
		})
	}
	if !isCheap(left) && ir.Free(left).Empty() {
		left = share("outer", left, d.columns)
	}
	d.source = left
	return left
}

// isCheap reports whether p is better computed twice than stored.
func isCheap(p ir.Plan) bool {
	switch p := p.(type) {
	case *ir.Scan, *ir.Values, *ir.Ref:
		return true
	case *ir.Filter, *ir.Project:
		return isCheap(ir.Inputs(p)[0])
	}
	return false
}

// values returns a plan that gives each value of the domain once.
func (d *domain) values() *ir.Aggregate {
	renamed := map[*ir.Column]*ir.Column{}
	values := &ir.Aggregate{Input: ir.Clone(d.source, d.columns, renamed)}
	for _, c := range d.outer {
		values.Keys = append(values.Keys, renamed[c])
	}
	return values
}

func (d *domain) usedBy(p ir.Plan) bool {
	return ir.Free(p).Overlaps(ir.SetOf(d.outer...)) || d.widened(p) != nil
}

// rebind makes the operator p use the carried columns in place of the outer ones.
func (d *domain) rebind(p ir.Plan, carried []*ir.Column) ir.Plan {
	replacements := map[*ir.Column]*ir.Column{}
	for i, c := range d.outer {
		replacements[c] = carried[i]
	}
	return ir.MapExprs(p, func(e ir.Expr) ir.Expr { return ir.Substitute(e, replacements) })
}

// push returns the rows of p for every value of the domain, and the columns that
// say which value each row belongs to.
func (d *domain) push(p ir.Plan) (pushed ir.Plan, carried []*ir.Column) {
	if !d.usedBy(p) {
		values := d.values()
		return &ir.Join{Kind: ir.Inner, Left: p, Right: values, On: ir.True}, values.Keys
	}
	switch p := p.(type) {
	case *ir.Values:
		return d.push(p.AsUnion(d.columns))
	case *ir.Union:
		return d.union(p)
	case *ir.Join:
		return d.join(p)
	case *ir.Recursion:
		return d.recursion(p)
	case *ir.Frontier:
		return d.frontier(p)
	}
	input, carried := d.push(ir.Inputs(p)[0])
	switch p := d.rebind(p, carried).(type) {
	case *ir.Order, *ir.Window:
		return sortEach(p, input, carried), carried
	case *ir.Aggregate:
		groups := &ir.Aggregate{Input: input, Keys: slices.Concat(p.Keys, carried), Aggs: p.Aggs}
		if len(p.Keys) > 0 {
			return groups, carried
		}
		values := d.values()
		return padAggregate(values, groups, allSame(values.Keys, carried), d.columns), values.Keys
	default:
		return ir.MapInputs(p, func(ir.Plan) ir.Plan { return input }), carried
	}
}

func (d *domain) union(p *ir.Union) (ir.Plan, []*ir.Column) {
	carried := d.newColumns()
	union := &ir.Union{Cols: slices.Concat(p.Cols, carried)}
	for i, input := range p.Inputs {
		input, sources := d.push(input)
		union.Inputs = append(union.Inputs, input)
		union.Sources = append(union.Sources, slices.Concat(p.Sources[i], sources))
	}
	return union, carried
}

func (d *domain) join(p *ir.Join) (ir.Plan, []*ir.Column) {
	join := *p
	var left, right []*ir.Column
	if p.Kind == ir.Inner && !d.usedBy(p.Left) && d.usedBy(p.Right) {
		join.Right, right = d.push(p.Right)
		return d.rebind(&join, right), right
	}
	join.Left, left = d.push(p.Left)
	if p.Kind == ir.Full || d.usedBy(p.Right) {
		join.Right, right = d.push(p.Right)
		join.On = conjoin(allSame(left, right), p.On)
	}
	if p.Kind != ir.Full {
		return d.rebind(&join, left), left
	}
	either := d.newColumns()
	defs := make([]ir.Def, len(either))
	for i, c := range either {
		defs[i] = ir.Def{Column: c, Expr: &ir.Coalesce{Args: []ir.Expr{left[i], right[i]}}}
	}
	return ir.Extend(d.rebind(&join, left), defs...), either
}

func (d *domain) newColumns() []*ir.Column {
	columns := make([]*ir.Column, len(d.outer))
	for i, c := range d.outer {
		columns[i] = d.columns.Like(c)
	}
	return columns
}

func allSame(left, right []*ir.Column) ir.Expr {
	terms := make([]ir.Expr, len(left))
	for i := range left {
		terms[i] = &ir.Compare{Op: ir.Same, Left: left[i], Right: right[i]}
	}
	return ir.AllOf(terms...)
}
