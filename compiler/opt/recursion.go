package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// What a recursion is taken to add in a round, and how many rounds it is taken to run.
const (
	guessedFrontier = 1000
	guessedRounds   = 10
)

// hoistInvariants shares each part of a recursion's step that does not read the frontier, so
// that it is computed once, and has joins index that side, so that a round costs only its
// own rows (Bu et al., "HaLoop").
func hoistInvariants(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		original, ok := p.(*ir.Recursion)
		if !ok {
			return p
		}
		r := *original
		r.Step = hoist(r.Step, r.Seeds[0], columns)
		return &r
	})
}

func hoist(p ir.Plan, seed *ir.Column, columns *ir.Columns) ir.Plan {
	varies := func(p ir.Plan) bool { return ir.Free(p).Has(seed) }
	if !varies(p) {
		if _, isShared := p.(*ir.Ref); isShared {
			return p
		}
		return share("invariant", p, columns)
	}
	if original, ok := p.(*ir.Join); ok {
		join := &ir.Join{Kind: original.Kind, Left: original.Left, Right: original.Right, On: original.On, Mark: original.Mark, Test: original.Test}
		if join.Kind == ir.Inner && !varies(join.Left) {
			join.Left, join.Right = join.Right, join.Left
		}
		// An index is built once anyway, unless each round flags its rows anew.
		if join.Invariant = original.Invariant; join.Kind != ir.Full && !varies(join.Right) {
			join.Left, join.Invariant = hoist(join.Left, seed, columns), true
			return join
		}
		p = join
	}
	return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return hoist(input, seed, columns) })
}

// limitRecursions lets a recursion stop once a limit above it has its rows.
func limitRecursions(plan ir.Plan, _ *ir.Columns) ir.Plan {
	var limit func(p ir.Plan, enough ir.Expr) ir.Plan
	limit = func(p ir.Plan, enough ir.Expr) ir.Plan {
		switch p := p.(type) {
		case *ir.Project:
			return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return limit(input, enough) })
		case *ir.Filter:
			if _, direct := p.Input.(*ir.Recursion); direct && !ir.CallsGo(p.Predicate) && ir.Free(p).Empty() {
				return ir.Where(limit(p.Input, enough), p.Predicate)
			}
		case *ir.Recursion:
			r := *p
			r.Enough = enough
			return &r
		}
		return p
	}
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		order, ok := p.(*ir.Order)
		if !ok || len(order.Keys) > 0 || order.Limit == nil {
			return p
		}
		enough := order.Limit
		if order.Offset != nil {
			enough, _ = ir.Resolve("+", []ir.Expr{enough, order.Offset}) // of two BIGINTs
		}
		return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return limit(input, simplify(enough)) })
	})
}

// recursion runs the recursions of all values of the domain at once. Each row carries its
// value from round to round.
func (d *domain) recursion(p *ir.Recursion) (ir.Plan, []*ir.Column) {
	anchor, values := d.push(p.Anchor)
	seeds, carried := d.newColumns(), d.newColumns()
	defs := make([]ir.Def, len(seeds))
	for i := range defs {
		defs[i] = ir.Def{Column: seeds[i], Expr: values[i]}
	}
	r := &ir.Recursion{
		Anchor: ir.Extend(anchor, defs...), Seeds: slices.Concat(p.Seeds, seeds), Cols: slices.Concat(p.Cols, carried),
		Nullable: slices.Concat(p.Nullable, slices.Repeat([]bool{true}, len(seeds))), Distinct: p.Distinct,
	}
	d.recursions = append(d.recursions, r)
	step, sources := d.push(p.Step)
	d.recursions = d.recursions[:len(d.recursions)-1]
	r.Step, r.Sources = step, slices.Concat(p.Sources, sources)
	return r, carried
}

// widened returns the recursion that the domain is being pushed into, whose frontier p reads.
func (d *domain) widened(p ir.Plan) *ir.Recursion {
	for _, r := range d.recursions {
		if ir.Free(p).Has(r.Seeds[0]) {
			return r
		}
	}
	return nil
}

func (d *domain) frontier(p *ir.Frontier) (ir.Plan, []*ir.Column) {
	r, carried := d.widened(p), d.newColumns()
	return &ir.Frontier{Seeds: r.Seeds, Cols: slices.Concat(p.Cols, carried), Nullable: r.Nullable}, carried
}
