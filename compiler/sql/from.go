package sql

import (
	"path"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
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

var joinKinds = map[rewrite.JoinKind]ir.JoinKind{
	rewrite.Inner: ir.Inner, rewrite.Cross: ir.Inner, rewrite.Left: ir.Left, rewrite.Right: ir.Left,
	rewrite.Full: ir.Full, rewrite.Semi: ir.Semi, rewrite.Anti: ir.Anti,
	rewrite.AsOf: ir.Inner, rewrite.AsOfLeft: ir.Left,
}

// join binds the right side of n and joins it to left, whose scope it takes over.
func (e *env) join(left source, n *ast.Join, near lex.Token) source {
	spec := rewrite.Join{Kind: rewrite.Cross} // a comma
	var condition []ast.ExprNode
	if n.On != nil {
		call := n.On.Expr.(*ast.FuncCallExpr)
		spec, condition, near = e.marker(call).(rewrite.Join), call.Args, e.start(call)
	}
	lateral := e.nested(left.scope, inOn)
	lateral.sealed = spec.Kind == rewrite.Right || spec.Kind == rewrite.Full || spec.Kind.Nearest()
	right := lateral.from(n.Right, near)

	join := &ir.Join{Kind: joinKinds[spec.Kind], Left: left.plan, Right: right.plan}
	if spec.Kind == rewrite.Right {
		join.Left, join.Right = right.plan, left.plan
	}
	if spec.Natural {
		spec.Using = commonNames(left.scope, right.scope, near)
	}
	using := e.using(spec, left.scope, right.scope)
	both := left.scope
	if !join.Kind.KeepsRight() {
		both = &scope{byName: map[string][]*field{}}
		both.absorb(left.scope, nil)
	}
	both.absorb(right.scope, using.hidden)

	join.On = ir.AllOf(using.equalities...)
	if len(condition) > 0 {
		join.On = e.nested(both, inOn).condition(condition[0])
	}
	if spec.Kind.Nearest() {
		return source{e.asOf(join, near), left.scope}
	}
	if join.Kind == ir.Full {
		checkFullJoin(join, near)
	}
	return source{ir.Extend(join, using.defs...), left.scope}
}

// commonNames returns the columns that a NATURAL join equates.
func commonNames(left, right *scope, at lex.Token) []lex.Token {
	var names []lex.Token
	for _, f := range left.fields {
		if right.find(f.name) != nil {
			names = append(names, lex.Token{Text: f.name, Start: at.Start})
		}
	}
	if names == nil {
		panic(at.Errorf("the sides of this NATURAL join have no column name in common").WithHint("use ON, or CROSS JOIN"))
	}
	return names
}

// A usingList is a bound USING clause.
type usingList struct {
	equalities []ir.Expr
	hidden     map[*field]bool // of the right side
	defs       []ir.Def        // to compute above the join
}

// using binds a join's USING clause. Each pair of fields becomes one, in the left
// one's place, whose value comes from the side that the join keeps.
func (b *binder) using(spec rewrite.Join, left, right *scope) usingList {
	list := usingList{hidden: map[*field]bool{}}
	for i, name := range spec.Using {
		l, r := b.usingField(left, name, "left"), b.usingField(right, name, "right")
		if list.hidden[r] {
			continue
		}
		list.hidden[r] = true
		pair := []ir.Expr{l.column, r.column}
		op := ir.Eq
		if spec.Kind.Nearest() && i == len(spec.Using)-1 {
			op = ir.Ge
		}
		list.equalities = append(list.equalities, typed(ir.NewCompare(op, pair[0], pair[1])).at(name))
		switch spec.Kind {
		case rewrite.Right:
			l.column = r.column
		case rewrite.Full:
			either := typed(ir.Resolve("coalesce", pair)).at(name)
			l.column = b.columns.New(l.name, either.Type())
			list.defs = append(list.defs, ir.Def{Column: l.column, Expr: either})
		}
	}
	return list
}

func (b *binder) usingField(s *scope, name lex.Token, side string) *field {
	fields := s.find(name.Text)
	if fields == nil {
		var names []string
		for _, f := range s.fields {
			names = append(names, f.name)
		}
		panic(name.Errorf("the %s side of the join has no column %q", side, name.Text).WithHint(diag.DidYouMean(name.Text, names)))
	}
	f := only(fields, name)
	b.checkReadable(name, f.column)
	return f
}

// checkFullJoin refuses a subquery that neither side could compute before the join.
func checkFullJoin(join *ir.Join, at lex.Token) {
	for _, sub := range subqueries(join.On) {
		if uses := ir.Uses(sub); uses.Overlaps(ir.Gives(join.Left)) && uses.Overlaps(ir.Gives(join.Right)) {
			panic(at.Unsupported("a FULL JOIN on a subquery that uses both sides"))
		}
	}
}
