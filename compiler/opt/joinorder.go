package opt

import (
	"math/bits"
	"slices"

	"github.com/rddc/rddc/ir"
)

// The cost of a row in a join, relative to a row of its result. Probing is cheap
// because the scan drops rows without a partner before they are fetched.
const (
	buildCost = 2.5
	wordCost  = 0.5 // for each word that an indexed row holds beside its key
	probeCost = 0.25
)

func indexCost(rows, words float64) float64 {
	return float64(rows * (buildCost + float64(words*wordCost)))
}

// Up to this many relations, every order is considered.
const maxExhaustive = 11

// orderJoins picks the order of each tree of joins, and the input that each indexes.
func orderJoins(q *ir.Query) {
	for _, shared := range ir.SharedPlans(q.Plan) {
		shared.Plan = newEstimator().orderJoins(shared.Plan, ir.Gives(shared.Plan))
	}
	q.Plan = newEstimator().orderJoins(q.Plan, q.OutputColumns())
}

// orderJoins is given the columns that the operators above p use.
func (e *estimator) orderJoins(p ir.Plan, needed ir.ColumnSet) ir.Plan {
	join, isJoin := p.(*ir.Join)
	if isJoin && reorderable(join) {
		return newJoinGraph(join, e, needed).best()
	}
	needed = needed.Union(ir.Uses(ir.Exprs(p)...))
	p = ir.MapInputs(p, func(input ir.Plan) ir.Plan { return e.orderJoins(input, needed) })
	if !isJoin {
		return p
	}
	fixed := *p.(*ir.Join)
	fixed.BuildLeft = join.Kind == ir.Full && e.rows(fixed.Left) < e.rows(fixed.Right)
	return &fixed
}

// A candidate is one way to join a set of relations.
type candidate struct {
	set         relationSet
	left, right *candidate  // nil for one relation
	driver      relationSet // the relation whose scan streams through the joins
	unrepeated  relationSet // those of which no row is likely to be in it twice
	buildLeft   bool
	rows, cost  float64
	words       float64 // in the columns that are needed above the joins
	crossJoins  int
}

// better avoids cross joins at any estimated cost: they punish a low estimate most.
func (c *candidate) better(other *candidate) bool {
	return other == nil || c.crossJoins < other.crossJoins || c.crossJoins == other.crossJoins && c.cost < other.cost
}

func (g *joinGraph) best() ir.Plan {
	leaves := make([]*candidate, len(g.relations))
	for i, r := range g.relations {
		leaves[i] = &candidate{set: 1 << i, driver: 1 << i, unrepeated: 1 << i, rows: g.rows(r.plan), words: r.words}
	}
	search := g.greedy
	if len(leaves) <= maxExhaustive {
		search = g.exhaustive
	}
	plan := g.build(search(leaves))
	for _, defs := range g.projects {
		plan = ir.Extend(plan, defs...)
	}
	return plan
}

// exhaustive finds the best join of each subset from those of its parts.
func (g *joinGraph) exhaustive(leaves []*candidate) *candidate {
	best := make([]*candidate, 1<<len(leaves))
	for _, leaf := range leaves {
		best[leaf.set] = leaf
	}
	for set := 1; set < len(best); set++ {
		for right := (set - 1) & set; right > 0; right = (right - 1) & set {
			if c, ok := g.join(best[set^right], best[right]); ok && c.better(best[set]) {
				best[set] = new(c)
			}
		}
	}
	return best[len(best)-1]
}

// greedy makes the join with the smallest result, until one tree is left.
func (g *joinGraph) greedy(trees []*candidate) *candidate {
	tried := map[[2]*candidate]*candidate{} // nil for a join that is not allowed
	for len(trees) > 1 {
		var best, bestStep *candidate
		for _, left := range trees {
			for _, right := range trees {
				c, known := tried[[2]*candidate{left, right}]
				if !known {
					if joined, ok := g.join(left, right); ok {
						c = &joined
					}
					tried[[2]*candidate{left, right}] = c
				}
				if c == nil {
					continue
				}
				step := candidate{cost: c.cost - left.cost - right.cost, crossJoins: c.crossJoins - left.crossJoins - right.crossJoins}
				if step.better(bestStep) {
					best, bestStep = c, new(step)
				}
			}
		}
		trees = append(slices.DeleteFunc(trees, func(c *candidate) bool { return best.set.has(c.set) }), best)
	}
	return trees[0]
}

// attachment returns c's relation if c is just the right input of a join that is
// not inner.
func (g *joinGraph) attachment(c *candidate) *relation {
	if r := &g.relations[bits.TrailingZeros64(uint64(c.set))]; c.left == nil && r.join != nil {
		return r
	}
	return nil
}

// join estimates the join of two candidates, and reports whether it is allowed.
func (g *joinGraph) join(left, right *candidate) (c candidate, ok bool) {
	if left == nil || right == nil || left == right || g.attachment(left) != nil {
		return c, false
	}
	c = candidate{set: left.set | right.set, left: left, right: right, driver: left.driver, words: left.words + right.words,
		crossJoins: left.crossJoins + right.crossJoins}
	var keyed, linked bool
	attached := g.attachment(right)
	if attached != nil {
		if !left.set.has(attached.needs) {
			return c, false
		}
		c.rows, keyed, linked = attached.effect.rows(left.rows), attached.effect.keyed, true
		c.buildLeft = keyed && attached.join.Kind != ir.Mark && left.rows < right.rows
		if !attached.join.Kind.KeepsRight() || attached.effect.fanOut <= 1 {
			c.unrepeated = left.unrepeated
		}
	} else {
		var keys []keyStats
		g.eachKey(left, right, func(l, r member) {
			keys = append(keys, keyStats{g.columns[l.column], g.columns[r.column]})
			if g.tellsApart(r, right) {
				c.unrepeated |= left.unrepeated
			}
			if g.tellsApart(l, left) {
				c.unrepeated |= right.unrepeated
			}
		})
		c.rows, keyed = left.rows*right.rows*keySelectivity(keys), len(keys) > 0
	}
	for _, term := range g.terms {
		if term.appliesAt(&c, attached != nil) {
			c.rows, linked = c.rows*term.selectivity, true
			keyed = keyed || attached == nil && term.isKey(left.set, right.set)
		}
	}
	if !keyed && !linked {
		c.crossJoins++
	}

	probe, build := left.rows, right
	if c.buildLeft {
		probe, build, c.driver = right.rows, left, 0
	}
	if !keyed {
		probe *= build.rows
	}
	c.rows = clampRows(c.rows)
	c.cost = left.cost + right.cost + indexCost(build.rows, build.words) + float64(probe*probeCost) + c.rows
	return c, true
}

// appliesAt reports whether c is the first join at which the term can be applied.
// The columns of an attached relation take their final values only above its join.
func (t joinTerm) appliesAt(c *candidate, attached bool) bool {
	return c.set.has(t.needs) && !c.left.set.has(t.needs) && (attached || !c.right.set.has(t.needs))
}

func (t joinTerm) isKey(left, right relationSet) bool {
	return t.left != 0 && t.right != 0 &&
		(left.has(t.left) && right.has(t.right) || left.has(t.right) && right.has(t.left))
}

// eachKey calls f with one pair of columns for each class that spans the two sides.
func (g *joinGraph) eachKey(left, right *candidate, f func(left, right member)) {
	for _, class := range g.classes {
		if l, r := representative(class, left), representative(class, right); l.column != nil && r.column != nil {
			f(l, r)
		}
	}
}

// representative prefers the driver's column, by which a whole batch can probe.
func representative(class []member, c *candidate) (chosen member) {
	for _, m := range class {
		if m.relation == c.driver || chosen.column == nil && c.set.has(m.relation) {
			chosen = m
		}
	}
	return chosen
}

// tellsApart reports whether no two rows of c are likely to agree on a column.
func (g *joinGraph) tellsApart(m member, c *candidate) bool {
	stats := g.columns[m.column]
	return c.unrepeated.has(m.relation) && stats.known &&
		stats.Distinct >= 0.9*max(stats.originRows, g.rows(g.relations[bits.TrailingZeros64(uint64(m.relation))].plan))
}

func (g *joinGraph) build(c *candidate) ir.Plan {
	termsIf := func(applies func(joinTerm) bool) (terms []ir.Expr) {
		for _, term := range g.terms {
			if applies(term) {
				terms = append(terms, term.expr)
			}
		}
		return terms
	}
	if c.left == nil {
		plan := g.relations[bits.TrailingZeros64(uint64(c.set))].plan
		return ir.Where(plan, termsIf(func(t joinTerm) bool { return t.needs == c.set })...)
	}
	attached := g.attachment(c.right)
	terms := termsIf(func(t joinTerm) bool { return t.appliesAt(c, attached != nil) })
	if attached != nil {
		join := *attached.join
		join.Left, join.Right, join.BuildLeft = g.build(c.left), attached.plan, c.buildLeft
		return ir.Where(&join, terms...)
	}
	var keys []ir.Expr
	join := &ir.Join{Kind: ir.Inner, Left: g.build(c.left), Right: g.build(c.right)}
	g.eachKey(c.left, c.right, func(l, r member) {
		keys = append(keys, &ir.Compare{Op: ir.Eq, Left: l.column, Right: r.column})
		if g.tellsApart(r, c.right) {
			join.Unique = r.column
		}
	})
	join.On = ir.AllOf(append(keys, terms...)...)
	return join
}
