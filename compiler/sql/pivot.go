package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// pivot binds a PIVOT: each of its aggregates is repeated, with a filter, for each value.
func (e *env) pivot(n *ast.SelectStmt, spec rewrite.Pivot, at lex.Token) relation {
	from := e.from(n.From.TableRefs, at)
	e = e.inBlock(from)
	blk := e.block
	blk.keys = e.project(from.plan)
	for _, f := range n.Fields.Fields[1:] {
		e.addItems(f)
	}
	for _, it := range blk.items {
		it.value = e.item(it)
		if uses := ir.Uses(it.value); uses.Empty() || !uses.Within(ir.Gives(&ir.Aggregate{Aggs: blk.aggs})) || len(ir.Subqueries(it.value)) > 0 {
			panic(it.at.Errorf("a PIVOT takes aggregates, such as sum(x)"))
		}
	}
	groups := &ir.Aggregate{Input: from.plan}
	var r relation
	var defs []ir.Def
	for i, node := range n.Fields.Fields[0].Expr.(*ast.FuncCallExpr).Args {
		condition, renamed := e.in(inPivot, 0).condition(node), map[*ir.Column]*ir.Column{}
		for _, agg := range blk.aggs {
			e.spend(at, e.measure(condition))
			renamed[agg.Column] = e.columns.Like(agg.Column)
			agg.Column, agg.Filter = renamed[agg.Column], ir.AllOf(append(ir.Conjuncts(agg.Filter), condition)...)
			groups.Aggs = append(groups.Aggs, agg)
		}
		for _, it := range blk.items {
			name := spec.Names[i]
			if len(blk.items) > 1 || len(blk.byAlias) > 0 {
				name += "_" + it.name
			}
			e.spend(at, e.measure(it.value))
			def := ir.Def{Column: e.columns.New(name, it.value.Type()), Expr: ir.Substitute(it.value, renamed)}
			defs, r.outputs = append(defs, def), append(r.outputs, ir.Output{Name: name, Column: def.Column})
		}
	}
	keys := otherOutputs(from.scope, ir.Uses(ir.Exprs(groups)...))
	if spec.GroupBy != nil {
		keys = nil
		for _, name := range spec.GroupBy {
			f := e.field(name)
			keys = append(keys, ir.Output{Name: f.name, Column: f.column})
		}
	}
	groups.Keys = withoutRepeats(relation{outputs: keys}.columns())
	e.checkReadable(at, groups.Keys...)
	return relation{ir.Extend(groups, defs...), append(keys, r.outputs...)}
}

// unpivot binds an UNPIVOT: each row is repeated for each label, and picks its values.
func (e *env) unpivot(n *ast.SelectStmt, spec rewrite.Unpivot, at lex.Token) relation {
	from := e.from(n.From.TableRefs, at)
	e = e.nested(from.scope, inPivot)
	index, label := e.columns.New("index", ir.BigInt), e.columns.New(spec.Name.Text, ir.Varchar)
	labels := &ir.Values{Cols: []*ir.Column{index, label}}
	choices := make([][]ir.Expr, len(spec.Values))
	for i, columns := range spec.Columns {
		var names []string
		for j, name := range columns {
			f := e.field(name)
			choices[j], names = append(choices[j], e.use(f, name)), append(names, f.name)
		}
		if spec.Labels[i] != "" {
			names = spec.Labels[i : i+1]
		}
		labels.Rows = append(labels.Rows, []ir.Expr{ir.Int(int64(i)), &ir.Const{T: ir.Varchar, Value: strings.Join(names, "_")}})
	}
	outputs := append(otherOutputs(from.scope, ir.Uses(slices.Concat(choices...)...)), ir.Output{Name: label.Name, Column: label})
	var defs []ir.Def
	var present []ir.Expr
	for j, name := range spec.Values {
		values := typed(ir.Unify(choices[j])).at(name)
		picked := &ir.Case{Else: values[0]}
		for i := 1; i < len(values); i++ {
			picked.Whens = append(picked.Whens, ir.When{If: &ir.Compare{Op: ir.Eq, Left: index, Right: ir.Int(int64(i))}, Then: values[i]})
		}
		column := e.columns.New(name.Text, picked.Type())
		defs, outputs = append(defs, ir.Def{Column: column, Expr: picked}), append(outputs, ir.Output{Name: name.Text, Column: column})
		if !spec.IncludeNulls {
			present = append(present, &ir.Not{X: isNull(column)})
		}
	}
	repeated := &ir.Join{Kind: ir.Inner, Left: from.plan, Right: labels, On: ir.True}
	return relation{ir.Where(ir.Extend(repeated, defs...), present...), outputs}
}

// field returns the field of e's own scope that a name means.
func (e *env) field(name lex.Token) *field {
	fields := e.scope.find(name.Text)
	if fields == nil {
		panic(e.noSuchColumn(name))
	}
	return only(fields, name)
}

// otherOutputs returns the fields of a scope, apart from some.
func otherOutputs(s *scope, except ir.ColumnSet) (outputs []ir.Output) {
	for _, f := range s.fields {
		if !except.Has(f.column) {
			outputs = append(outputs, ir.Output{Name: f.name, Column: f.column})
		}
	}
	return outputs
}
