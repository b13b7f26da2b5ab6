package sql

import (
	"cmp"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// A block is the state of one SELECT while its clauses are bound.
type block struct {
	input   ir.ColumnSet // what FROM gives
	items   []*item
	byAlias map[string][]*item // by lower-case alias, in order

	keys      *projection         // the group keys
	namedKeys map[*ir.Column]bool // those that are an item's
	sets      *groupingSets       // nil unless there are several
	aggs      []ir.Agg
	aggIndex  exprIndex // by argument and filter
	uses      []use     // of input columns outside aggregates, to place errors

	windowing windowing
	unnested  unnesting

	keyHidden bool // see aliasHidesKey
}

// An item is one column of a select list.
type item struct {
	index int
	name  string
	at    lex.Token
	node  ast.ExprNode // nil for a column of a star
	field *field       // for a column of a star

	key   *ir.Column // set if GROUP BY names the item
	value ir.Expr    // once bound
}

// selectBlock binds one SELECT. Its plan has these operators, as far as needed:
//
//	FROM → Filter → Project (keys) → Aggregate → Filter (HAVING) → Window →
//	Filter (QUALIFY) → Repeat (UNNEST) → Order (DISTINCT ON) → Project (items) → Aggregate (DISTINCT) → Order
func (e *env) selectBlock(n *ast.SelectStmt) relation {
	from := source{plan: ir.OneRow()}
	if n.From != nil {
		from = e.from(n.From.TableRefs, e.queryStart(n, e.first))
	}
	plan := from.plan
	e = e.inBlock(from)
	blk := e.block
	e.declareWindows(n.WindowSpecs)
	for _, f := range n.Fields.Fields {
		if e.marker(f.Expr) != (rewrite.DistinctOn{}) {
			e.addItems(f)
		}
	}
	all := len(blk.items)
	if all == 0 {
		panic(e.queryStart(n, e.first).Errorf("this leaves no column to select"))
	}
	if n.Where != nil {
		plan = ir.Where(plan, e.in(inWhere, all).condition(n.Where))
	}

	blk.keys = e.project(plan)
	byAll := n.GroupBy != nil && e.marker(n.GroupBy.Items[0].Expr) == rewrite.All
	if n.GroupBy != nil && !byAll {
		e.groupBy(n.GroupBy.Items)
	}
	for _, it := range blk.items {
		if it.value = it.key; it.key == nil {
			it.value = e.in(inSelect, it.index).item(it)
		}
	}
	if byAll {
		e.groupByAll()
	}
	var having ir.Expr = ir.True
	if n.Having != nil {
		blk.keyHidden = e.aliasHidesKey()
		having = e.in(inHaving, all).condition(n.Having.Expr)
	}
	on := e.in(inOrderBy, all).distinctKeys(n)
	order := e.in(inOrderBy, all).orderBy(n.OrderBy)
	order.keys = append(on, order.keys...)
	qualify := e.in(inSelect, all).qualifying(having, n)

	grouped := len(blk.keys.named) > 0 || len(blk.aggs) > 0 || n.Having != nil || n.GroupBy != nil && !byAll
	if grouped {
		plan = &ir.Aggregate{Input: blk.keys.plan(), Keys: blk.keys.columns(), Aggs: blk.aggs}
		if blk.sets != nil {
			plan = blk.sets.plan(plan.(*ir.Aggregate), e.columns)
		}
		e.checkReadable(blk.items[0].at, blk.keys.columns()...)
		for _, it := range blk.items {
			it.value = blk.overGroups(it.value, it.at)
		}
		for i, key := range order.keys {
			if key.item == nil {
				order.keys[i].value = blk.overGroups(key.value, key.at)
			}
		}
		if n.Having != nil {
			plan = ir.Where(plan, blk.overGroups(having, e.start(n.Having.Expr)))
		}
	}
	if plan = blk.unnest(e.windowed(plan, qualify, grouped), grouped); on != nil {
		plan, order.keys = e.firstOfEach(plan, order.keys, len(on)), order.keys[len(on):]
	}
	return e.finish(plan, n.Distinct, order)
}

// inBlock returns the env of a new block over the source.
func (e *env) inBlock(from source) *env {
	e = e.nested(from.scope, inSelect)
	e.block = &block{input: ir.Gives(from.plan), byAlias: map[string][]*item{}, aggIndex: exprIndex{}, namedKeys: map[*ir.Column]bool{}}
	return e
}

// finish computes the items of e's block over plan, then applies DISTINCT and ORDER BY.
func (e *env) finish(plan ir.Plan, isDistinct bool, order ordering) relation {
	items := e.project(plan)
	var r relation
	for _, it := range e.block.items {
		r.outputs = append(r.outputs, ir.Output{Name: it.name, Column: items.add(it.name, it.value, it.at)})
	}
	sortable := items
	if isDistinct {
		e.checkReadable(e.block.items[0].at, r.columns()...)
		r.plan = items.plan()
		sortable = e.project(distinct(r).plan)
	}
	var keys []ir.SortKey
	sorted := map[*ir.Column]bool{}
	for _, key := range order.keys {
		var column *ir.Column
		switch {
		case key.item != nil:
			column = r.outputs[key.item.index].Column
		case isDistinct:
			x, stray := items.restate(key.value)
			if !stray.Empty() {
				panic(key.at.Errorf("with DISTINCT, ORDER BY can use only what is selected"))
			}
			column = sortable.intern("key", x, key.at)
		default:
			column = sortable.intern("key", key.value, key.at)
		}
		if e.checkReadable(key.at, column); !sorted[column] {
			keys, sorted[column] = append(keys, ir.SortKey{Column: column, Desc: key.desc, NullsFirst: key.nullsFirst}), true
		}
	}
	r.plan = sortable.plan()
	if keys != nil || order.limit != nil || order.offset != nil {
		r.plan = &ir.Order{Input: r.plan, Keys: keys, Limit: order.limit, Offset: order.offset}
	}
	return r
}

// addItems adds a select item to e's block, or all that a star stands for.
func (e *env) addItems(f *ast.SelectField) {
	at := e.text.Source(f.Offset)
	if f.WildCard != nil {
		for _, field := range e.star(at) {
			e.addItem(&item{name: field.name, at: at, field: field})
		}
		return
	}
	if star, ok := e.marker(f.Expr).(rewrite.Star); ok {
		e.addModifiedStar(star, f.Expr.(*ast.FuncCallExpr).Args, at)
		return
	}
	if how, ok := e.marker(f.Expr).(rewrite.Unnest); ok {
		e.addGenerated(how, f, at)
		return
	}
	alias := e.term(f.AsName)
	it := &item{name: alias.Text, at: at, node: f.Expr}
	if alias.Marker == nil {
		e.block.byAlias[alias.Key()] = append(e.block.byAlias[alias.Key()], it)
	} else {
		it.name = e.label(f.Expr, alias.Token)
	}
	e.addItem(it)
}

func (e *env) addItem(it *item) {
	if it.index = len(e.block.items); it.index == maxColumns {
		panic(it.at.Errorf("the select list has more than %d columns", maxColumns))
	}
	e.spend(it.at, 1)
	e.block.items = append(e.block.items, it)
}

// item binds a select item in e's clause.
func (e *env) item(it *item) ir.Expr {
	if it.node != nil {
		return e.expr(it.node)
	}
	e.block.uses = append(e.block.uses, use{it.field.column, it.field.name, it.at})
	return cmp.Or[ir.Expr](it.field.part, it.field.column)
}
