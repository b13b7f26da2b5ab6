package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A recursing CTE is one whose own query is being bound.
type recursing struct {
	recursion *ir.Recursion // nil where the CTE cannot read itself
	frontiers int
}

// recursive binds a CTE of WITH RECURSIVE. Its last UNION parts the anchor from the step.
// As in DuckDB, the anchor alone decides the types, even if the step does not read the CTE.
func (e *env) recursive(query *ast.SubqueryExpr, name lex.Token, columns []lex.Token) relation {
	union, isChain := query.Query.(*ast.SetOprStmt)
	if isChain {
		e = e.with(union.With)
	}
	self, inner := &cte{name: name, recursing: new(recursing), previous: e.ctes}, *e
	if inner.ctes = self; !isChain {
		return inner.query(query, name)
	}
	queries := union.SelectList.Selects
	last := len(queries) - 1
	for last > 0 && (operatorBefore(queries[last]) == ast.Intersect || operatorBefore(queries[last]) == ast.IntersectAll) {
		last--
	}
	if last == 0 || operatorBefore(queries[last]) != ast.Union && operatorBefore(queries[last]) != ast.UnionAll {
		return inner.sorted(inner.setOperations(queries, name), union.OrderBy, name)
	}
	if union.OrderBy != nil {
		panic(e.start(union.OrderBy.Items[0].Expr).Errorf("a recursive query cannot have ORDER BY, LIMIT or OFFSET").WithHint("put it in the query that reads " + name.Text))
	}

	anchor := renamed(inner.setOperations(queries[:last], name), name, columns)
	e.checkReadable(name, anchor.columns()...)
	r := &ir.Recursion{Distinct: operatorBefore(queries[last]) == ast.Union, Nullable: make([]bool, len(anchor.outputs))}
	var defs []ir.Def
	var types []ir.Type
	for i, out := range anchor.outputs {
		r.Seeds, r.Cols = append(r.Seeds, e.columns.New(out.Name, out.Column.T)), append(r.Cols, e.columns.New(out.Name, out.Column.T))
		defs, types = append(defs, ir.Def{Column: r.Seeds[i], Expr: out.Column}), append(types, out.Column.T)
		self.outputs = append(self.outputs, ir.Output{Name: out.Name, Column: r.Cols[i]})
	}
	r.Anchor, self.recursion = ir.Extend(anchor.plan, defs...), r

	at := e.queryStart(queries[last], name)
	step := inner.setOperations(queries[last:], at)
	if len(step.outputs) != len(types) {
		panic(at.Errorf("this query has %s, but the one before it has %d", count(len(step.outputs), "column"), len(types)))
	}
	e.checkReadable(at, step.columns()...)
	for i, out := range step.outputs {
		if types[i] == ir.Unknown && out.Column.T != ir.Unknown {
			panic(at.Errorf("column %q has no type before UNION", anchor.outputs[i].Name).WithHint("there write NULL::" + out.Column.T.String()))
		}
	}
	step = e.convert(at, step, types)
	switch {
	case self.frontiers == 0 && r.Distinct:
		return distinct(e.concatenate([]relation{anchor, step}))
	case self.frontiers == 0:
		return e.concatenate([]relation{anchor, step})
	}
	r.Step, r.Sources = step.plan, step.columns()
	findNullable(r)
	return relation{r, self.outputs}
}

// frontier returns a use of a CTE within its own query.
func (b *binder) frontier(c *cte, at lex.Token) relation {
	if c.recursion == nil {
		panic(at.Errorf("%s can read itself only after its last UNION", c.name.Text).
			WithHint("write first rows UNION ALL next rows, with parentheses around several queries for the next"))
	}
	c.frontiers++
	frontier, outputs := &ir.Frontier{Seeds: c.recursion.Seeds, Nullable: c.recursion.Nullable}, slices.Clone(c.outputs)
	for i, out := range outputs {
		outputs[i].Column = b.columns.Like(out.Column)
		frontier.Cols = append(frontier.Cols, outputs[i].Column)
	}
	return relation{frontier, outputs}
}

// findNullable starts from no column being NULL, and gives that up for each that then can be.
// The frontiers share the answer.
func findNullable(r *ir.Recursion) {
	for changed := true; changed; {
		changed = false
		nulls := ir.Nullability{}
		for i, nullable := range r.Nullable {
			if !nullable && (!nulls.NotNull(r.Anchor).Has(r.Seeds[i]) || !nulls.NotNull(r.Step).Has(r.Sources[i])) {
				r.Nullable[i], changed = true, true
			}
		}
	}
}
