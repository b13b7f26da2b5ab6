package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// pushFilters moves each predicate as far toward the scans as it can go. On the
// way, predicates turn outer joins into inner ones and mark joins into semi joins.
func pushFilters(plan ir.Plan, columns *ir.Columns) ir.Plan {
	return pusher{ir.Nullability{}, columns}.push(plan, nil)
}

type pusher struct {
	nulls   ir.Nullability
	columns *ir.Columns
}

// A predicate that would grow past this many nodes by taking in a projection's
// expressions stays above it, or a chain of projections could blow it up.
const maxInlinedNodes = 200

// push returns p filtered by the terms. Terms from lower down stay in front of
// those from above, because one may guard another from an error.
func (f pusher) push(p ir.Plan, terms []ir.Expr) ir.Plan {
	if slices.ContainsFunc(terms, neverTrue) {
		return &ir.Values{Cols: p.Columns()}
	}
	var down, above []ir.Expr
	switch p := p.(type) {
	case *ir.Filter:
		return f.push(p.Input, slices.Concat(ir.Conjuncts(p.Predicate), terms))
	case *ir.Join:
		return f.join(*p, terms)
	case *ir.Union:
		return f.union(p, terms)
	case *ir.Project:
		down, above = throughProject(p, terms)
	case *ir.Repeat:
		down, above = partition(terms, func(e ir.Expr) bool { return p.Position == nil || !ir.Uses(e).Has(p.Position) })
	case *ir.Aggregate:
		down, above = partition(terms, func(e ir.Expr) bool { return len(p.Keys) > 0 && within(ir.SetOf(p.Keys...))(e) })
	case *ir.Order:
		down, above = partition(terms, func(e ir.Expr) bool { return !limits(p) || onGroupKeys(e, p.Keys[:p.Per]) })
	case *ir.Window:
		down, above = partition(terms, func(e ir.Expr) bool { return onGroupKeys(e, p.Keys[:p.Per]) })
	default:
		above = terms
	}
	return f.where(ir.MapInputs(p, func(input ir.Plan) ir.Plan { return f.push(input, down) }), above)
}

func neverTrue(term ir.Expr) bool { return isConst(term) && !ir.IsConst(term, true) }

// where filters p by the terms, less the tests for NULL that others imply.
func (f pusher) where(p ir.Plan, terms []ir.Expr) ir.Plan {
	if len(terms) == 0 {
		return p
	}
	_, others := partition(terms, func(e ir.Expr) bool { return ir.TestedNotNull(e) != nil })
	implied := f.nulls.NotNull(p).Union(ir.NotNullIf(ir.AllOf(others...), true))
	_, needed := partition(terms, func(e ir.Expr) bool { c := ir.TestedNotNull(e); return c != nil && implied.Has(c) })
	return ir.Where(p, unique(needed)...)
}

func throughProject(p *ir.Project, terms []ir.Expr) (down, above []ir.Expr) {
	defs := map[*ir.Column]ir.Expr{}
	var opaque ir.ColumnSet // a user's function is not called twice for a row
	for _, def := range p.Defs {
		if defs[def.Column] = def.Expr; ir.CallsGo(def.Expr) {
			opaque = opaque.Union(ir.SetOf(def.Column))
		}
	}
	for _, term := range terms {
		if inlined := ir.Substitute(term, defs); size(inlined) <= max(size(term), maxInlinedNodes) && !ir.Uses(term).Overlaps(opaque) {
			down = append(down, ir.Conjuncts(simplify(inlined))...)
		} else {
			above = append(above, term)
		}
	}
	return down, above
}

func size(e ir.Expr) (nodes int) {
	ir.Walk(e, func(ir.Expr) { nodes++ })
	return nodes
}

func (f pusher) union(p *ir.Union, terms []ir.Expr) ir.Plan {
	union := &ir.Union{Sources: p.Sources, Cols: p.Cols}
	for i, input := range p.Inputs {
		sources := map[*ir.Column]*ir.Column{}
		for j, c := range p.Cols {
			sources[c] = p.Sources[i][j]
		}
		union.Inputs = append(union.Inputs, f.push(input, ir.Conjuncts(ir.Substitute(ir.AllOf(terms...), sources))))
	}
	return union
}

func (f pusher) join(join ir.Join, terms []ir.Expr) ir.Plan {
	if decided := decideMark(&join, terms); decided != nil {
		return f.push(decided, terms)
	}
	if anti := f.unmatched(&join, terms); anti != nil {
		return f.push(anti, terms)
	}
	narrowOuterJoin(&join, ir.NotNullIf(ir.AllOf(terms...), true))
	if join.Kind == ir.Full {
		join.Left, join.Right = f.push(join.Left, nil), f.push(join.Right, nil)
		return f.where(&join, terms)
	}

	on := ir.Conjuncts(join.On)
	var left, right []ir.Expr
	if join.Kind == ir.Inner || join.Kind == ir.Semi { // the condition is just one more filter
		on, terms = append(on, terms...), nil
		left, on = splitOff(on, join.Left)
	} else {
		left, terms = splitOff(terms, join.Left)
	}
	right, on = splitOff(on, join.Right)
	fromLeft := implied(left, on, join.Right)
	if join.Kind == ir.Inner || join.Kind == ir.Semi {
		left = append(left, implied(right, on, join.Left)...)
	}
	right = append(right, fromLeft...)
	join.Left, join.Right, join.On = f.push(join.Left, left), f.push(join.Right, right), ir.AllOf(unique(on)...)
	return f.where(&join, terms)
}

// splitOff returns the terms that one input of a join can apply, and the others.
// To the first it adds what the others imply about that input alone.
func splitOff(terms []ir.Expr, input ir.Plan) (own, rest []ir.Expr) {
	gives := ir.Gives(input)
	own, rest = partition(terms, within(gives))
	for _, c := range ir.NotNullIf(ir.AllOf(rest...), true).Select(input.Columns()) {
		own = append(own, ir.NotNull(c))
	}
	for _, term := range rest {
		if or, ok := term.(*ir.Or); ok {
			own = append(own, ir.Conjuncts(weaken(or, gives))...)
		}
	}
	return own, rest
}

// weaken returns what a disjunction says about the given columns.
//
//	(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)  →  a.x = 1 OR a.x = 3
func weaken(or *ir.Or, columns ir.ColumnSet) ir.Expr {
	return anyOf(or.Weakened(func(e ir.Expr) bool { return within(columns)(e) && ir.Total(e) }))
}

// decideMark returns a semi or anti join for a mark join whose answer the terms
// fix, and nil for any other join.
func decideMark(join *ir.Join, terms []ir.Expr) ir.Plan {
	if join.Kind != ir.Mark {
		return nil
	}
	decided := &ir.Join{Left: join.Left, Right: join.Right, On: conjoin(join.On, join.Test)}
	switch {
	case ir.Contains(terms, join.Mark):
		decided.Kind = ir.Semi
	case ir.Contains(terms, &ir.Not{X: join.Mark}) && ir.IsConst(join.Test, true):
		decided.Kind = ir.Anti
	default:
		return nil
	}
	return ir.Extend(decided, ir.Def{Column: join.Mark, Expr: ir.Bool(decided.Kind == ir.Semi)})
}

// narrowOuterJoin stops a join from padding rows that a filter would then drop.
func narrowOuterJoin(join *ir.Join, notNull ir.ColumnSet) {
	if join.Kind == ir.Full && notNull.Overlaps(ir.Gives(join.Right)) {
		join.Left, join.Right = join.Right, join.Left
	}
	if join.Kind == ir.Full && notNull.Overlaps(ir.Gives(join.Left)) {
		join.Kind = ir.Left
	}
	if join.Kind == ir.Left && notNull.Overlaps(ir.Gives(join.Right)) {
		join.Kind = ir.Inner
	}
}
