package sql

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// asOf makes an ASOF join of an inner or left one. It gives a column to each side of each
// comparison, so that no rule can change their form.
func (b *binder) asOf(p *ir.Join, at lex.Token) ir.Plan {
	left, right := ir.Gives(p.Left), ir.Gives(p.Right)
	var pairs []*ir.Compare // the equalities, and last the inequality
	var nearest *ir.Compare
	var ofLeft, ofRight []ir.Expr
	for _, term := range ir.Conjuncts(p.On) {
		uses := ir.Uses(term)
		c, ok := ir.SplitComparison(term, left, right)
		switch {
		case !uses.Overlaps(left):
			ofRight = append(ofRight, term)
		case !uses.Overlaps(right):
			ofLeft = append(ofLeft, term)
		case !ok || c.Op == ir.Ne || nearest != nil && c.Op != ir.Eq && c.Op != ir.Same:
			panic(at.Unsupported("an ASOF join that compares its sides by more than equalities and one inequality").WithHint("test the rest in WHERE"))
		case c.Op == ir.Eq || c.Op == ir.Same:
			pairs = append(pairs, c)
		default:
			nearest = c
		}
	}
	if nearest == nil {
		panic(at.Errorf("an ASOF join needs an inequality between its sides").WithHint("write ON a.time >= b.time"))
	}
	if len(ir.Subqueries(p.On)) > 0 {
		panic(at.Unsupported("a subquery in the condition of an ASOF join"))
	}
	if ofLeft != nil { // a row that fails them has no time
		nearest = &ir.Compare{Op: nearest.Op, Left: ir.If(ir.AllOf(ofLeft...), nearest.Left, ir.Null(nearest.Left.Type())), Right: nearest.Right}
	}
	lefts, rights := b.project(p.Left), b.project(ir.Where(p.Right, ofRight...))
	var compares []ir.Expr
	for _, c := range append(pairs, nearest) {
		compares = append(compares, &ir.Compare{Op: c.Op, Left: lefts.intern("key", c.Left, at), Right: rights.intern("key", c.Right, at)})
	}
	join := &ir.Join{Kind: ir.AsOf, Left: lefts.plan(), Right: rights.plan(), On: ir.AllOf(compares[:len(pairs)]...), Test: compares[len(pairs)]}
	if p.Kind == ir.Left {
		return join
	}
	return ir.Where(join, ir.NotNull(rights.find(nearest.Right)))
}
