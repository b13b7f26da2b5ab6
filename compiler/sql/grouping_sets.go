package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// groupingSets are the groupings of a GROUP BY that has more than one.
type groupingSets struct {
	sets  []ir.ColumnSet
	index *ir.Column                // of the set that a row of the result belongs to
	keys  map[*ir.Column]*ir.Column // in the result, where each is NULL if the set lacks it
}

// groupBy binds the keys of e's block. Items multiply: a, ROLLUP (b) is (a, b) and (a).
func (e *env) groupBy(items []*ast.ByItem) {
	sets := []ir.ColumnSet{{}}
	for _, by := range items {
		sets = product(sets, e.groupings(by.Expr), e.start(by.Expr))
	}
	if len(sets) > 1 {
		e.block.sets = &groupingSets{sets, e.columns.New("grouping", ir.BigInt), map[*ir.Column]*ir.Column{}}
		for _, key := range e.block.keys.columns() {
			e.block.sets.keys[key] = e.columns.Like(key)
		}
	}
}

func product(left, right []ir.ColumnSet, at lex.Token) (sets []ir.ColumnSet) {
	checkSets(len(left)*len(right), at)
	for _, l := range left {
		for _, r := range right {
			sets = append(sets, l.Union(r))
		}
	}
	return sets
}

func checkSets(n int, at lex.Token) {
	if n > maxGroupingSets {
		panic(at.Errorf("GROUP BY has more than %d grouping sets", maxGroupingSets))
	}
}

// groupings binds an item of GROUP BY.
func (e *env) groupings(n ast.ExprNode) []ir.ColumnSet {
	kind, ok := e.marker(n).(rewrite.Sets)
	if !ok {
		return []ir.ColumnSet{e.groupKeys(n)}
	}
	var sets []ir.ColumnSet
	if kind != rewrite.GroupingSets {
		sets = []ir.ColumnSet{{}}
	}
	for _, arg := range n.(*ast.FuncCallExpr).Args {
		switch at := e.start(arg); kind {
		case rewrite.Rollup:
			sets = slices.Insert(sets, 0, sets[0].Union(e.groupKeys(arg)))
		case rewrite.Cube:
			sets = product(sets, []ir.ColumnSet{e.groupKeys(arg), {}}, at)
		case rewrite.GroupingSets:
			sets = append(sets, e.groupings(arg)...)
		}
		checkSets(len(sets), e.start(arg))
	}
	return sets
}

// groupKeys binds a key, or any number of them in parentheses.
func (e *env) groupKeys(n ast.ExprNode) (keys ir.ColumnSet) {
	if row, ok := unwrap(n).(*ast.RowExpr); ok {
		for _, value := range row.Values {
			keys = keys.Union(e.groupKeys(value))
		}
	} else if e.marker(n) != rewrite.Nothing {
		keys = ir.SetOf(e.groupKey(n))
	}
	return keys
}

// grouping binds grouping(keys), which has a bit for each key that a row's set lacks.
func (e *env) grouping(args []ast.ExprNode, at lex.Token) ir.Expr {
	if !e.clause.overGroups() {
		panic(at.Errorf("%s is not allowed in %s", at.Text, e.clause))
	}
	keys := e.block.keys.columns()
	if len(args) > 0 {
		keys = nil
	}
	for _, arg := range args {
		key := e.asGroupKey(arg)
		if name, ok := e.bareName(arg); ok && key == nil {
			if it := e.in(inGroupBy, len(e.block.items)).alias(name); it != nil {
				key = it.key
			}
		}
		if keys = append(keys, key); key == nil {
			panic(e.start(arg).Errorf("%s takes only what GROUP BY lists", at.Text))
		}
	}
	if len(keys) == 0 || len(keys) > 63 {
		panic(at.Errorf("%s needs from 1 to 63 keys of a GROUP BY", at.Text))
	}
	var bits ir.Expr = ir.Int(0)
	if g := e.block.sets; g != nil {
		for i, key := range slices.Backward(keys) {
			bit := ir.If(g.among(g.index, key), ir.Int(0), ir.Int(1<<(len(keys)-1-i)))
			bits = resolve(at, "|", bit, bits)
		}
	}
	return bits
}

// among tests whether the set with the given index has the key.
func (g *groupingSets) among(index, key *ir.Column) ir.Expr {
	in := &ir.In{X: index}
	for i, set := range g.sets {
		if set.Has(key) {
			in.List = append(in.List, ir.Int(int64(i)))
		}
	}
	if len(in.List) == len(g.sets) {
		return ir.True
	}
	return in
}

// above makes x, and the subqueries in it, use the keys of the result.
func (g *groupingSets) above(x ir.Expr) ir.Expr {
	return ir.Rewrite(x, func(x ir.Expr) ir.Expr {
		switch x := x.(type) {
		case *ir.Column:
			if key := g.keys[x]; key != nil {
				return key
			}
		case *ir.Subquery: // in place, since a copy for each occurrence would repeat its plan
			if x.Plan = g.abovePlan(x.Plan); x.Value != nil {
				x.Value = g.above(x.Value)
			}
		}
		return x
	})
}

func (g *groupingSets) abovePlan(plan ir.Plan) ir.Plan {
	for _, shared := range append(ir.SharedPlans(plan), &ir.Shared{Plan: plan}) {
		if !ir.Free(shared.Plan).Empty() {
			shared.Plan = ir.RewritePlan(shared.Plan, func(p ir.Plan) ir.Plan { return ir.MapExprs(p, g.above) })
		}
		plan = shared.Plan
	}
	return plan
}
