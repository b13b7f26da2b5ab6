package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// An env is a place in a query: what names mean there, and what is allowed. It
// does not change once made.
type env struct {
	*binder
	*syntax
	declarations int // how many of the script's it sees
	ctes         *cte

	outer   *env // where to look for the names that are not found here
	scope   *scope
	sealed  bool   // scope is the left side of a join whose right side cannot use it
	block   *block // nil within FROM
	aliases int    // how many of the block's items may be used by their alias
	clause  clause
}

// A clause is a part of a query, as errors name it.
type clause string

const (
	inOn        clause = "a join condition"
	inWhere     clause = "WHERE"
	inGroupBy   clause = "GROUP BY"
	inAggregate clause = "another aggregate"
	inSelect    clause = "SELECT"
	inHaving    clause = "HAVING"
	inOrderBy   clause = "ORDER BY"
	inSetOrder  clause = "the ORDER BY of a whole result"
	inLimit     clause = "LIMIT or OFFSET"
	inPivot     clause = "PIVOT"
	inValues    clause = "VALUES"
)

// overGroups reports whether the clause is evaluated after grouping.
func (c clause) overGroups() bool { return c == inSelect || c == inHaving || c == inOrderBy }

// nested returns an env that sees the names of s, and then those of e.
func (e *env) nested(s *scope, c clause) *env {
	return &env{binder: e.binder, syntax: e.syntax, declarations: e.declarations, ctes: e.ctes, outer: e, scope: s, clause: c}
}

// in returns the env for another clause of the same block.
func (e *env) in(c clause, aliases int) *env {
	moved := *e
	moved.clause, moved.aliases = c, aliases
	return &moved
}

// name binds an unqualified name. Each query, from the innermost out, offers its
// columns and then its aliases.
func (e *env) name(name lex.Token) ir.Expr {
	for level := e; level != nil; level = level.outer {
		fields, item := level.scope.find(name.Text), level.alias(name)
		switch {
		case item != nil && (fields == nil || level.clause == inHaving && !level.block.groupsBy(fields)):
			return level.reuse(item)
		case fields != nil:
			return level.use(only(fields, name), name)
		}
	}
	if tables := e.scope.tablesNamed(name); len(tables) == 1 {
		return e.rowOf(tables[0], name)
	}
	if name.Is("current_time") || name.Is("localtime") {
		panic(name.Unsupported(strings.ToUpper(name.Text)).WithHint("write now()::TIME"))
	}
	panic(e.noSuchColumn(name))
}

func (e *env) qualifiedName(n *ast.ColumnName) ir.Expr {
	table, name := e.term(n.Table).Token, e.term(n.Name).Token
	var nearest []*namedTable
	for level := e; level != nil; level = level.outer {
		if fields := level.scope.findIn(table, name); fields != nil {
			return level.use(only(fields, name), table)
		}
		if level.scope.find(table.Text) != nil || level.alias(table) != nil {
			if x := e.name(table); x.Type().IsNested() || x.Type() == ir.JSON {
				return fieldOf(x, name)
			}
		}
		if nearest == nil {
			nearest = level.scope.tablesNamed(table)
		}
	}
	if nearest == nil {
		panic(e.noSuchQualifier(table))
	}
	var names []string
	for _, f := range nearest[0].fields {
		names = append(names, f.name)
	}
	panic(name.Errorf("%s has no column %q", nearest[0].name, name.Text).WithHint(diag.DidYouMean(name.Text, names)))
}

// use returns the value of a field of e's scope.
func (e *env) use(f *field, at lex.Token) ir.Expr {
	if e.sealed {
		panic(at.Errorf("the right side of a RIGHT or FULL JOIN cannot use column %q of the left side", f.name))
	}
	e.checkReadable(at, f.column)
	if e.clause.overGroups() {
		e.block.uses = append(e.block.uses, use{f.column, f.name, at})
	}
	return f.column
}

// alias returns the last select item in sight that has the given alias, or nil.
func (e *env) alias(name lex.Token) *item {
	if e.block == nil {
		return nil
	}
	for _, it := range slices.Backward(e.block.byAlias[name.Key()]) {
		if it.index < e.aliases {
			return it
		}
	}
	return nil
}

// reuse binds a select item again for a use of its alias. Binding anew keeps a
// subquery in it from being shared between operators.
func (e *env) reuse(it *item) ir.Expr {
	if !e.clause.overGroups() {
		return e.in(e.clause, it.index).item(it)
	}
	if it.key != nil {
		return it.key
	}
	return e.in(inSelect, it.index).item(it)
}

func (e *env) noSuchColumn(name lex.Token) *lex.Error {
	var names []string
	var tables []*namedTable
	hint := ""
	for level := e; level != nil; level = level.outer {
		if level.scope != nil {
			if tables == nil {
				tables = level.scope.tables
			}
			for _, f := range level.scope.fields {
				names = append(names, f.name)
			}
		}
		if level.block != nil {
			for _, it := range level.block.items[:level.aliases] {
				names = append(names, it.name)
			}
			if level.block.byAlias[name.Key()] != nil {
				hint = "an alias can be used in later items, WHERE, HAVING and ORDER BY, or alone in GROUP BY"
			}
		}
	}
	if hint = cmp.Or(hint, diag.DidYouMean(name.Text, names)); hint == "" && e.file[name.Start] == '"' {
		hint = "a string takes single quotes"
	}
	if len(tables) == 1 && tables[0].name != "" {
		return name.Errorf("%s has no column %q", tables[0].name, name.Text).WithHint(hint)
	}
	return name.Errorf("there is no column %q", name.Text).WithHint(hint)
}

func (e *env) noSuchQualifier(table lex.Token) *lex.Error {
	var names []string
	for level := e; level != nil; level = level.outer {
		if level.scope != nil {
			for _, t := range level.scope.tables {
				if t.name != "" {
					names = append(names, t.name)
				}
			}
		}
	}
	hint := diag.DidYouMean(table.Text, names)
	if hint == "" && len(names) > 0 {
		hint = "the tables here are " + strings.Join(names[:min(len(names), 8)], ", ")
	}
	return table.Errorf("there is no table %q here", table.Text).WithHint(hint)
}
