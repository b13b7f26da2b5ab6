package sql

import (
	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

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
		panic(name.Errorf("the %s side of the join has no column %q", side, name.Text).WithHint(diag.DidYouMean(name.Text, fieldNames(s.fields))))
	}
	f := only(fields, name)
	b.checkReadable(name, f.column)
	return f
}

// checkFullJoin refuses a subquery that neither side could compute before the join.
func checkFullJoin(join *ir.Join, at lex.Token) {
	for _, sub := range ir.Subqueries(join.On) {
		if uses := ir.Uses(sub); uses.Overlaps(ir.Gives(join.Left)) && uses.Overlaps(ir.Gives(join.Right)) {
			panic(at.Unsupported("a FULL JOIN on a subquery that uses both sides"))
		}
	}
}
