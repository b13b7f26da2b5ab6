package sql

import (
	"fmt"
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// query binds a query of any shape. The parser keeps no position for one, so
// errors about the whole of it are reported at a token nearby.
func (e *env) query(n ast.Node, near lex.Token) relation {
	defer e.descend(near)()
	switch n := n.(type) {
	case *ast.SubqueryExpr:
		return e.query(n.Query, near)
	case *ast.SelectStmt:
		e = e.with(n.With)
		if n.Kind == ast.SelectStmtKindValues {
			return e.sorted(e.values(n.Lists), n.OrderBy, near)
		}
		switch marker := e.queryMarker(n).(type) {
		case rewrite.UnnestTable:
			return e.unnestTable(n, marker)
		case rewrite.Series:
			return e.series(n, marker)
		case rewrite.Pivot:
			return e.pivot(n, marker, near)
		case rewrite.Unpivot:
			return e.unpivot(n, marker, near)
		}
		return e.selectBlock(n)
	case *ast.SetOprStmt:
		e = e.with(n.With)
		return e.sorted(e.setOperations(n.SelectList.Selects, near), n.OrderBy, near)
	case *ast.SetOprSelectList:
		// The parser sometimes copies the WITH of a lone SELECT to the list around it.
		if lone, ok := n.Selects[0].(*ast.SelectStmt); !ok || lone.With != n.With {
			e = e.with(n.With)
		}
		return e.sorted(e.setOperations(n.Selects, near), n.OrderBy, near)
	}
	panic(near.Unexpected())
}

// queryMarker returns the marker of a query's first item, by which the rewrite pass spells
// what is no SELECT.
func (s *syntax) queryMarker(n ast.Node) rewrite.Marker {
	if n, ok := n.(*ast.SelectStmt); ok && n.Kind == ast.SelectStmtKindSelect {
		return s.marker(n.Fields.Fields[0].Expr)
	}
	return nil
}

// A cte is a common table expression, in a list from the innermost out.
type cte struct {
	name       lex.Token
	shared     *ir.Shared
	outputs    []ir.Output
	previous   *cte
	*recursing // nil once it is bound
}

// with returns e with the CTEs of a WITH clause, each bound once.
func (e *env) with(clause *ast.WithClause) *env {
	if clause == nil {
		return e
	}
	seen := map[string]bool{}
	for _, def := range clause.CTEs {
		name, columns := e.tableAlias(def.Name)
		if seen[name.Key()] {
			panic(name.Errorf("this WITH defines %q twice", name.Text))
		}
		seen[name.Key()] = true
		var r relation
		if clause.IsRecursive {
			r = e.recursive(def.Query, name, columns)
		} else {
			r = e.query(def.Query, name)
		}
		r = renamed(r, name, columns)
		wider := *e
		wider.ctes = &cte{name, &ir.Shared{Name: name.Text, Plan: r.plan}, r.outputs, e.ctes, nil}
		e = &wider
	}
	return e
}

func (e *env) tableAlias(name ast.CIStr) (lex.Token, []lex.Token) {
	term := e.term(name)
	alias, _ := term.Marker.(rewrite.Alias)
	return term.Token, alias.Columns
}

// ref returns a new use of a CTE.
func (b *binder) ref(c *cte) relation {
	if c.recursing != nil {
		return b.frontier(c, c.name)
	}
	ref := &ir.Ref{Shared: c.shared}
	outputs := slices.Clone(c.outputs)
	for i, out := range c.outputs {
		column := b.columns.New(out.Name, out.Column.T)
		if typeName, ok := b.unreadable[out.Column]; ok {
			b.unreadable[column] = typeName
		}
		ref.Sources, ref.Cols, outputs[i].Column = append(ref.Sources, out.Column), append(ref.Cols, column), column
	}
	return relation{ref, outputs}
}

func (e *env) values(lists []*ast.RowExpr) relation {
	e = e.nested(nil, inValues)
	first := lists[0].Values
	rows := make([][]ir.Expr, len(lists))
	for i, list := range lists {
		if len(list.Values) != len(first) {
			panic(e.start(list.Values[0]).Errorf("this row has %s, but the first has %d", count(len(list.Values), "value"), len(first)))
		}
		rows[i] = e.exprs(list.Values)
	}
	var r relation
	for j := range first {
		at := e.start(first[j])
		cells := make([]ir.Expr, len(rows))
		for i, row := range rows {
			cells[i] = row[j]
		}
		for i, cell := range typed(ir.Unify(cells)).at(at) {
			rows[i][j] = cell
		}
		name := fmt.Sprint("col", j)
		r.outputs = append(r.outputs, ir.Output{Name: name, Column: e.columns.New(name, rows[0][j].Type())})
	}
	values := &ir.Values{Cols: r.columns(), Rows: rows}
	if r.plan = values; len(ir.Subqueries(ir.Exprs(values)...)) > 0 { // which Values cannot hold
		r.plan = values.AsUnion(e.columns)
	}
	return r
}
