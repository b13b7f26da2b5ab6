package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/runtime/value"
)

// star returns the fields that * stands for, or table.* if the token is a table's name.
func (e *env) star(at lex.Token) []*field {
	if e.scope == nil {
		panic(at.Errorf("* needs a FROM clause"))
	}
	if !at.IsName() {
		return e.scope.fields
	}
	tables := e.scope.tablesNamed(at)
	if columns := e.scope.find(at.Text); len(tables) == 0 && columns != nil && only(columns, at).column.T.Kind == value.Struct {
		return partsOf(columns[0].column, columns[0].column)
	}
	if len(tables) == 0 {
		local := env{scope: e.scope}
		panic(local.noSuchQualifier(at))
	}
	if len(tables) > 1 {
		panic(at.Errorf("table %q is ambiguous", at.Text).WithHint("give each table an alias of its own"))
	}
	fields := make([]*field, len(tables[0].fields))
	for i := range fields {
		fields[i] = &tables[0].fields[i]
	}
	return fields
}

// addModifiedStar adds the items of a star with EXCLUDE, REPLACE or RENAME.
func (e *env) addModifiedStar(star rewrite.Star, replacements []ast.ExprNode, at lex.Token) {
	fields := e.star(at)
	items, byName := make([]*item, len(fields)), map[string][]int{}
	for i, f := range fields {
		items[i] = &item{name: f.name, at: at, field: f}
		byName[strings.ToLower(f.name)] = append(byName[strings.ToLower(f.name)], i)
	}
	modified := map[int]bool{}
	modify := func(column rewrite.StarColumn, change func(i int)) {
		found := slices.DeleteFunc(slices.Clone(byName[column.Name.Key()]), func(i int) bool {
			return column.Table != nil && !strings.EqualFold(fields[i].table, column.Table.Text)
		})
		if len(found) == 0 {
			panic(column.Name.Errorf("the star has no column %q", column.Name.Text).WithHint(diag.DidYouMean(column.Name.Text, fieldNames(fields))))
		}
		for _, i := range found {
			if modified[i] {
				panic(column.Name.Errorf("column %q is named twice", column.Name.Text))
			}
			modified[i] = true
			change(i)
		}
	}
	for _, column := range star.Exclude {
		modify(column, func(i int) { items[i] = nil })
	}
	for j, column := range star.Replace {
		if len(byName[column.Name.Key()]) > 1 {
			panic(column.Name.Errorf("column %q is ambiguous", column.Name.Text).WithHint("write table.* REPLACE"))
		}
		modify(column, func(i int) {
			items[i] = &item{name: column.Name.Text, at: e.start(replacements[j]), node: replacements[j]}
		})
	}
	for _, column := range star.Rename {
		modify(column, func(i int) { items[i].name = column.As.Text })
	}
	for i, it := range items {
		if it == nil {
			continue
		}
		if e.addItem(it); modified[i] {
			e.block.byAlias[strings.ToLower(it.name)] = append(e.block.byAlias[strings.ToLower(it.name)], it)
		}
	}
}
