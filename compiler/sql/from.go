package sql

import (
	"path"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/output"
)

// A source is a bound FROM clause, or part of one.
type source struct {
	plan  ir.Plan
	scope *scope
}

func (e *env) from(n ast.ResultSetNode, near lex.Token) source {
	defer e.descend(near)()
	var joins []*ast.Join // a chain leans left; walking down it saves recursion
	for join, ok := n.(*ast.Join); ok; join, ok = n.(*ast.Join) {
		if n = join.Left; join.Right != nil {
			joins = append(joins, join)
		}
	}
	result := e.tableSource(n.(*ast.TableSource), near)
	for _, join := range slices.Backward(joins) {
		result = e.join(result, join, near)
	}
	return result
}

func (e *env) tableSource(n *ast.TableSource, near lex.Token) source {
	var r relation
	var name string
	if table, ok := n.Source.(*ast.TableName); ok {
		near = e.term(table.Name).Token
		if files, ok := e.term(table.Name).Marker.(rewrite.Files); ok {
			r, name = e.scan(e.script.fileTable(files.CreateTable)), near.Text
		} else {
			r, name = e.table(near)
		}
	} else {
		r = e.query(n.Source, e.queryStart(n.Source, near))
	}
	if n.AsName.O != "" {
		alias, columns := e.tableAlias(n.AsName)
		r, name = renamed(r, alias, columns), alias.Text
	}
	e.countTable(near)
	e.spend(near, len(r.outputs))
	r = e.apart(r)
	return source{r.plan, newScope(name, r.outputs)}
}

// apart gives each output a column of its own. Otherwise a ROLLUP or a PIVOT that names one
// would act on all that have the same value.
func (b *binder) apart(r relation) relation {
	var copies []ir.Def
	outputs, seen := slices.Clone(r.outputs), map[*ir.Column]bool{}
	for i, out := range r.outputs {
		if _, unreadable := b.unreadable[out.Column]; seen[out.Column] && !unreadable {
			outputs[i].Column = b.columns.New(out.Name, out.Column.T)
			copies = append(copies, ir.Def{Column: outputs[i].Column, Expr: out.Column})
		}
		seen[out.Column] = true
	}
	return relation{ir.Extend(r.plan, copies...), outputs}
}

// table binds the name of a CTE, table, view or file. It also returns the name
// that qualifies the columns.
func (e *env) table(name lex.Token) (relation, string) {
	for c := e.ctes; c != nil; c = c.previous {
		if strings.EqualFold(c.name.Text, name.Text) {
			return e.ref(c), c.name.Text
		}
	}
	switch d := e.script.lookup(name, e.declarations); {
	case d != nil && d.table != nil:
		d.checkPresent(name)
		return e.scan(d.table), d.qualifier()
	case d != nil && d.view != nil:
		d.checkPresent(name)
		return e.expandView(d, name), d.qualifier()
	case d != nil:
		panic(errFollowOn)
	case name.Kind == lex.String, output.FormatOf(name.Text) != "":
		stem, _, _ := strings.Cut(path.Base(name.Text), ".")
		return e.scan(e.script.fileTable(&command.CreateTable{Name: name, Location: &name})), stem
	}
	var ctes []string
	for c := e.ctes; c != nil; c = c.previous {
		ctes = append(ctes, c.name.Text)
	}
	panic(e.script.noSuchTable(name, ctes))
}

func (b *binder) scan(t *ir.Table) relation {
	if !slices.Contains(b.tables, t) {
		b.tables = append(b.tables, t)
	}
	scan := &ir.Scan{Table: t}
	r := relation{plan: scan}
	for i, f := range t.Fields {
		column := b.columns.New(f.Name, f.Type)
		if f.Unsupported != "" {
			b.unreadable[column] = f.Unsupported
		}
		scan.Cols, scan.Fields = append(scan.Cols, column), append(scan.Fields, i)
		r.outputs = append(r.outputs, ir.Output{Name: f.Name, Column: column})
	}
	return r
}

// expandView binds a use of a view. The view was checked when declared, so only a
// limit or a table that has gone can fail; that is reported at the use, since the view
// may be in another file.
func (b *binder) expandView(d *declaration, name lex.Token) (r relation) {
	if err := lex.Try(func() { r = b.view(d.view, name, d.number) }); err != nil {
		hint := "each use of a view counts in full"
		if err.Hint == goneHint {
			hint = "this view reads it"
		}
		panic(name.Errorf("%s", err.Message).WithHint(hint))
	}
	return r
}
