package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// A relationSet has one bit for each relation of a joinGraph.
type relationSet uint64

// A tree of more joins than this is ordered in parts.
const maxRelations = 64

func (s relationSet) has(t relationSet) bool { return s&t == t }

// A joinGraph is a tree of joins taken apart, so that it can be put together in
// any order.
type joinGraph struct {
	*estimator
	relations []relation
	terms     []joinTerm
	classes   [][]member // columns that must all be equal; any two make a key
	projects  [][]ir.Def // lifted from between the joins, innermost first

	predicates []ir.Expr    // while gathering: all that was met
	used       ir.ColumnSet // and the columns that it and the joins use
}

// A relation is a leaf of the tree. The right input of a left, semi, anti or mark
// join is one too, but can only be joined last to a set that has what it needs.
type relation struct {
	plan  ir.Plan
	gives ir.ColumnSet
	words float64 // in those of its columns that are needed above the joins

	join   *ir.Join // nil for an input of inner joins
	needs  relationSet
	effect joinEffect
}

// A joinTerm is a predicate that applies as soon as its relations are joined.
type joinTerm struct {
	expr        ir.Expr
	needs       relationSet
	selectivity float64
	left, right relationSet // of the two sides, if it is an equality
}

type member struct {
	column   *ir.Column
	relation relationSet
}

// reorderable reports whether p is a join that may move, or leads straight to one.
// A single join stays: lower down it could fail for rows that the query drops.
func reorderable(p ir.Plan) bool {
	switch p := p.(type) {
	case *ir.Join:
		return p.Kind != ir.Full && p.Kind != ir.Single
	case *ir.Filter, *ir.Project:
		return reorderable(ir.Inputs(p)[0])
	}
	return false
}

// newJoinGraph takes root apart, and orders the joins within its leaves.
func newJoinGraph(root *ir.Join, e *estimator, needed ir.ColumnSet) *joinGraph {
	g := &joinGraph{estimator: e}
	g.gather(root, new(maxRelations-1))
	for _, def := range slices.Concat(g.projects...) {
		needed = needed.Union(ir.Uses(def.Expr))
	}
	for i := range g.relations {
		r := &g.relations[i]
		r.plan = e.orderJoins(r.plan, needed.Union(g.used))
		e.rows(r.plan)
		r.words = words(needed.Select(r.plan.Columns()))
	}
	for i := range g.relations {
		if r := &g.relations[i]; r.join != nil {
			r.needs = g.owners(r.join.On, r.join.Test) &^ (1 << i)
			r.effect = e.joinEffect(&ir.Join{Kind: r.join.Kind, Left: r.join.Left, Right: r.plan, On: r.join.On, Test: r.join.Test})
		}
	}
	for _, predicate := range g.predicates {
		g.addPredicate(predicate)
	}
	g.equateWithinRelations()
	return g
}

// words returns about how many words a row of the columns takes.
func words(columns []*ir.Column) (n float64) {
	for _, c := range columns {
		if n++; c.T.Layout() == value.Strings || c.T.Layout() == value.Wides {
			n++
		}
	}
	return n
}

func (g *joinGraph) gather(p ir.Plan, joinsLeft *int) {
	if !reorderable(p) || *joinsLeft == 0 || g.used.Overlaps(definedByProject(p)) {
		g.relations = append(g.relations, relation{plan: p, gives: ir.Gives(p)})
		return
	}
	switch p := p.(type) {
	case *ir.Project:
		g.gather(p.Input, joinsLeft)
		g.projects = append(g.projects, p.Defs)
	case *ir.Filter:
		g.used = g.used.Union(ir.Uses(p.Predicate))
		g.gather(p.Input, joinsLeft)
		g.predicates = append(g.predicates, ir.Conjuncts(p.Predicate)...)
	case *ir.Join:
		*joinsLeft--
		g.used = g.used.Union(ir.Uses(p.On, p.Test))
		g.gather(p.Left, joinsLeft)
		if p.Kind == ir.Inner {
			g.gather(p.Right, joinsLeft)
			g.predicates = append(g.predicates, ir.Conjuncts(p.On)...)
		} else {
			g.relations = append(g.relations, relation{plan: p.Right, gives: ir.Gives(p).Minus(ir.Gives(p.Left)), join: p})
		}
	}
}

func definedByProject(p ir.Plan) ir.ColumnSet {
	if _, ok := p.(*ir.Project); ok {
		return ir.SetOf(ir.Defines(p)...)
	}
	return ir.ColumnSet{}
}

// owners returns the relations whose columns the expressions use.
func (g *joinGraph) owners(exprs ...ir.Expr) (set relationSet) {
	uses := ir.Uses(exprs...)
	for i, r := range g.relations {
		if uses.Overlaps(r.gives) {
			set |= 1 << i
		}
	}
	return set
}

func (g *joinGraph) addPredicate(predicate ir.Expr) {
	term := joinTerm{expr: predicate, needs: g.owners(predicate), selectivity: g.selectivity(predicate)}
	if compare, ok := predicate.(*ir.Compare); ok && (compare.Op == ir.Eq || compare.Op == ir.Same) {
		term.left, term.right = g.owners(compare.Left), g.owners(compare.Right)
		left, _ := compare.Left.(*ir.Column)
		right, _ := compare.Right.(*ir.Column)
		if compare.Op == ir.Eq && left != nil && right != nil && term.left != term.right && g.allInner(term.needs) {
			g.equate(member{left, term.left}, member{right, term.right})
			return
		}
	}
	if term.needs == 0 {
		term.needs = 1
	}
	g.terms = append(g.terms, term)
}

func (g *joinGraph) allInner(set relationSet) bool {
	for i, r := range g.relations {
		if set.has(1<<i) && r.join != nil {
			return false
		}
	}
	return true
}

// equate merges the classes of two columns.
func (g *joinGraph) equate(pair ...member) {
	var merged []member
	for _, m := range pair {
		if i := slices.IndexFunc(g.classes, func(class []member) bool { return slices.Contains(class, m) }); i >= 0 {
			merged = append(merged, g.classes[i]...)
			g.classes = slices.Delete(g.classes, i, i+1)
		} else if !slices.Contains(merged, m) {
			merged = append(merged, m)
		}
	}
	g.classes = append(g.classes, merged)
}

// equateWithinRelations leaves a class one column of each relation, and makes a
// term for each of the others. One equality for a class is then enough at a join.
func (g *joinGraph) equateWithinRelations() {
	for i, class := range g.classes {
		var kept []member
		for _, m := range class {
			j := slices.IndexFunc(kept, func(k member) bool { return k.relation == m.relation })
			if j < 0 {
				kept = append(kept, m)
				continue
			}
			g.addPredicate(&ir.Compare{Op: ir.Eq, Left: kept[j].column, Right: m.column})
		}
		g.classes[i] = kept
	}
}
