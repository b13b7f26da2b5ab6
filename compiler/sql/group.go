package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// A use is a place where a query names a column.
type use struct {
	column *ir.Column
	name   string
	at     lex.Token
}

// groupKey binds a key. A bare name is a column if it can be, and else an alias.
func (e *env) groupKey(n ast.ExprNode) *ir.Column {
	blk := e.block
	it := e.ordinal(n, inGroupBy)
	if name, ok := e.bareName(n); ok && len(e.scope.find(name.Text)) != 1 {
		it = e.in(inGroupBy, len(blk.items)).alias(name)
	}
	switch {
	case it == nil:
		return blk.keys.intern("key", e.in(inGroupBy, 0).expr(n), e.start(n))
	case it.key == nil:
		x := e.in(inGroupBy, it.index).item(it)
		key := blk.keys.intern(it.name, x, it.at)
		if blk.namedKeys[key] { // by another item, from which a grouping set may tell this one
			key = e.columns.New(it.name, x.Type())
			blk.keys.named = append(blk.keys.named, ir.Def{Column: key, Expr: x})
		}
		it.key, blk.namedKeys[key] = key, true
	}
	return it.key
}

// groupByAll makes a key of each item that uses columns but no aggregate or window.
func (e *env) groupByAll() {
	blk := e.block
	var results []*ir.Column
	for _, agg := range blk.aggs {
		results = append(results, agg.Column)
	}
	aggregated := ir.SetOf(results...).Union(blk.windowing.results)
	for _, it := range blk.items {
		if uses := ir.Uses(it.value); !uses.Empty() && !uses.Overlaps(aggregated) {
			it.key = blk.keys.intern(it.name, it.value, it.at)
			it.value = it.key
		}
	}
}

// groupsBy reports whether a name that could mean the fields is a group key.
func (blk *block) groupsBy(fields []*field) bool {
	return len(fields) == 1 && blk.keys.find(fields[0].column) != nil
}

// aliasHidesKey reports whether an alias has the name of a column from which a key
// is computed. HAVING prefers the alias to the column, except within that key:
//
//	SELECT a + 1 AS a FROM t GROUP BY a + 1 HAVING a + 1 > 2 AND a < 9
func (e *env) aliasHidesKey() bool {
	var computed []ir.Expr
	for _, def := range e.block.keys.named {
		if def.Expr != def.Column {
			computed = append(computed, def.Expr)
		}
	}
	uses := ir.Uses(computed...)
	for alias := range e.block.byAlias {
		if slices.ContainsFunc(e.scope.find(alias), func(f *field) bool { return uses.Has(f.column) }) {
			return true
		}
	}
	return false
}

// asGroupKey returns the key that n spells, or nil.
func (e *env) asGroupKey(n ast.ExprNode) (key *ir.Column) {
	// What fails to bind as a key is none, and binding it as it stands will say why.
	_ = lex.Try(func() {
		if x := e.in(inGroupBy, 0).expr(n); !ir.Uses(x).Empty() {
			key = e.block.keys.find(x)
		}
	})
	return key
}

// overGroups restates x, which starts at a token, in terms of keys and aggregates.
func (blk *block) overGroups(x ir.Expr, at lex.Token) ir.Expr {
	x, stray := blk.keys.restate(x)
	if stray.Empty() && blk.sets != nil {
		return blk.sets.above(x)
	}
	if stray.Empty() {
		return x
	}
	var culprit use
	for _, u := range blk.uses {
		if stray.Has(u.column) && (culprit.column == nil || culprit.at.Start < at.Start) {
			culprit = u
		}
	}
	panic(culprit.at.Errorf("column %q must be in GROUP BY or inside an aggregate", culprit.name).
		WithHint("if any of the group's values will do, write any_value(" + culprit.name + ")"))
}

// aggregate binds a call of an aggregate, and adds what it needs to the block that it belongs to.
func (e *env) aggregate(call rewrite.Call, nodes []ast.ExprNode, at lex.Token) ir.Expr {
	inner := e.in(inAggregate, e.aliases)
	var filter ir.Expr = ir.True
	if call.Filter {
		filter, nodes = inner.condition(nodes[len(nodes)-1]), nodes[:len(nodes)-1]
	}
	args := inner.exprs(nodes)
	if e = e.owner(ir.Uses(append(slices.Clip(args), filter)...)); !e.clause.overGroups() {
		err := at.Errorf("an aggregate is not allowed in %s", e.clause)
		if e.clause == inWhere {
			err.Hint = "use HAVING"
		}
		panic(err)
	}
	args, order := splitOrder(call, args, at)
	return typed(ir.ResolveAggregate(call.Name, args, order, func(f *ir.AggFunc, arg, with ir.Expr, t ir.Type) *ir.Column {
		blk, agg := e.block, ir.Agg{Func: f, Arg: arg, With: with, Filter: filter, Distinct: call.Distinct}
		for _, i := range blk.aggIndex.candidates(arg, with, filter) {
			if known := blk.aggs[i]; known.Column.T == t && known.SameAs(agg) {
				return known.Column
			}
		}
		agg.Column = e.columns.New(f.Name, t)
		blk.aggIndex.add(len(blk.aggs), arg, with, filter)
		blk.aggs = append(blk.aggs, agg)
		return agg.Column
	})).at(at)
}

// owner returns the innermost place that gives any of the columns which an aggregate uses. If
// it uses none, it belongs to the query in which it stands.
func (e *env) owner(uses ir.ColumnSet) *env {
	for level := e; level != nil; level = level.outer {
		switch {
		case level.block != nil && uses.Overlaps(level.block.input), uses.Empty() && level.clause != inLambda:
			return level
		case level.block == nil && level.scope != nil && slices.ContainsFunc(level.scope.fields, func(f *field) bool { return uses.Has(f.column) }):
			return level
		}
	}
	return e
}

// splitOrder parts an aggregate's own arguments from the keys of its ORDER BY.
func splitOrder(call rewrite.Call, all []ir.Expr, at lex.Token) (args []ir.Expr, order []ir.Ordering) {
	args = slices.Clip(all[:len(all)-len(call.Order)])
	if call.Distinct && call.Name != "count" && len(args) > 1 && !ir.Uses(args[1:]...).Empty() {
		panic(at.Unsupported("DISTINCT over several arguments").WithHint("aggregate over a subquery with SELECT DISTINCT"))
	}
	for i, key := range all[len(args):] {
		if call.Distinct && !ir.Contains(args, key) {
			panic(at.Errorf("with DISTINCT, %s can be ordered only by its arguments", call.Name))
		}
		order = append(order, ir.Ordering{X: key, Desc: call.Order[i].Desc, NullsFirst: call.Order[i].NullsFirst})
	}
	return args, order
}
