package sql

import (
	"cmp"
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

const inUnnest clause = "the arguments of UNNEST"

// An unnesting is the lists that one select list or table function makes rows of. They are
// read side by side: each row is repeated once for each position in the longest, and
// unnest(list) is just list[position].
type unnesting struct {
	lists    []ir.Def
	starts   []lex.Token // of each list
	position *ir.Column  // nil until there is a list
	outer    bool
	busy     bool // an argument is being bound
}

// add returns the column that will hold a list or a map.
func (u *unnesting) add(list ir.Expr, columns *ir.Columns, at lex.Token) *ir.Column {
	if u.position == nil {
		u.position = columns.New("position", ir.BigInt)
	}
	i := slices.IndexFunc(u.lists, func(def ir.Def) bool { return ir.Equal(def.Expr, list) })
	if i < 0 {
		i = len(u.lists)
		u.lists, u.starts = append(u.lists, ir.Def{Column: columns.New("list", list.Type()), Expr: list}), append(u.starts, at)
	}
	return u.lists[i].Column
}

// over returns the input with a row for each position.
func (u *unnesting) over(input ir.Plan) ir.Plan {
	if u.position == nil {
		return input
	}
	var lengths []ir.Expr
	for _, list := range u.lists {
		lengths = append(lengths, ir.LengthOf(list.Column))
	}
	if u.outer {
		lengths = append(lengths, ir.Int(1))
	}
	return &ir.Repeat{Input: ir.Extend(input, u.lists...), Times: resolve(u.starts[0], "greatest", lengths...), Position: u.position}
}

// unnest returns the input with a row for each position in the lists of the select list.
func (blk *block) unnest(input ir.Plan, grouped bool) ir.Plan {
	u := &blk.unnested
	for i := 0; grouped && i < len(u.lists); i++ {
		u.lists[i].Expr = blk.overGroups(u.lists[i].Expr, u.starts[i])
	}
	plan := u.over(input)
	if u.position != nil && ir.Free(plan.(*ir.Repeat).Input).Has(u.position) {
		panic(misplacedUnnest(u.starts[0], "WHERE, GROUP BY, HAVING, QUALIFY, an aggregate, a window or another UNNEST"))
	}
	return plan
}

func misplacedUnnest(at lex.Token, c clause) *lex.Error {
	return at.Errorf("UNNEST is not allowed in %s", c).WithHint("unnest in a subquery, or in FROM")
}

// generate binds a call of a generator, and returns its columns.
func (e *env) generate(u *unnesting, how rewrite.Unnest, nodes []ast.ExprNode, at lex.Token) []*field {
	if u.busy {
		panic(at.Errorf("one UNNEST cannot be inside another").WithHint("write unnest(x, recursive := true), or use a subquery"))
	}
	u.busy, u.outer = true, u.outer || how.Outer
	args := e.exprs(nodes)
	u.busy = false
	if how.Function == "generate_subscripts" && len(args) == 2 && ir.IsConst(args[1], int32(1)) {
		args = args[:1]
	}
	if len(args) != 1 {
		panic(at.Errorf("%s takes one list here", how.Function))
	}
	x := args[0]
	if param, ok := x.(*ir.Param); ok && param.T == ir.Unknown {
		panic(untypedParam(at, param))
	}
	if x.Type() == ir.Unknown {
		x = ir.Null(value.ListOf(ir.Unknown))
	}
	for how.Recursive && x.Type().Kind == value.List && x.Type().Elem().Kind == value.List {
		x = resolve(at, "flatten", x)
	}
	switch kind := x.Type().Kind; {
	case kind == value.Struct && how.Function == "unnest":
		return flattened(&field{part: x}, how.Recursive)
	case kind != value.List && (kind != value.Map || how.Function != "explode" && how.Function != "posexplode"):
		panic(at.Errorf("%s cannot make rows of %.100s", how.Function, x.Type()))
	}
	return u.columnsOf(u.add(x, e.columns, at), how, at)
}

func (u *unnesting) columnsOf(list *ir.Column, how rewrite.Unnest, at lex.Token) []*field {
	element := &field{name: "col", part: ir.ElementOf(list, u.position)}
	position := ir.If(&ir.Compare{Op: ir.Le, Left: u.position, Right: ir.LengthOf(list)}, u.position, ir.Null(ir.BigInt))
	columns, isStruct := []*field{element}, element.part.Type().Kind == value.Struct
	switch {
	case how.Function == "generate_subscripts":
		return []*field{{name: how.Function, part: position}}
	case isStruct && (how.Recursive || how.Function == "inline" || list.T.Kind == value.Map):
		columns = flattened(element, how.Recursive)
	case how.Function == "inline":
		panic(at.Errorf("inline takes a list of structs, not %.100s", list.T))
	case how.Function == "unnest":
		element.name = how.Function
	}
	if how.Function == "posexplode" {
		fromZero := typed(ir.NewCast(resolve(at, "-", position, ir.Int(1)), ir.Integer)).at(at)
		columns = slices.Insert(columns, 0, &field{name: "pos", part: fromZero})
	}
	return columns
}

// flattened returns the fields of a struct and, if recursive, those of the structs in it.
func flattened(f *field, recursive bool) (leaves []*field) {
	for _, part := range partsOf(f.part, nil) {
		if recursive && part.part.Type().Kind == value.Struct {
			leaves = append(leaves, flattened(part, true)...)
		} else {
			leaves = append(leaves, part)
		}
	}
	return leaves
}

// unnest binds a generator within an expression.
func (e *env) unnest(how rewrite.Unnest, args []ast.ExprNode, at lex.Token) ir.Expr {
	if e.clause != inSelect && e.clause != inOrderBy {
		panic(misplacedUnnest(at, e.clause))
	}
	columns := e.generate(&e.block.unnested, how, args, at)
	if len(columns) != 1 {
		panic(at.Errorf("this %s gives %s, so it must be a whole item of the select list", how.Function, count(len(columns), "column")))
	}
	return columns[0].part
}

// addGenerated adds the columns of a select item that is a call of a generator.
func (e *env) addGenerated(how rewrite.Unnest, f *ast.SelectField, at lex.Token) {
	columns := e.in(inSelect, len(e.block.items)).generate(&e.block.unnested, how, f.Expr.(*ast.FuncCallExpr).Args, at)
	for _, column := range columns {
		it := &item{name: column.name, at: at, field: column}
		if alias := e.term(f.AsName); alias.Marker == nil && len(columns) == 1 {
			it.name, e.block.byAlias[alias.Key()] = alias.Text, append(e.block.byAlias[alias.Key()], it)
		} else if column.name == "unnest" {
			it.name = e.label(f.Expr, alias.Token)
		}
		e.addItem(it)
	}
}

// unnestTable binds a generator in FROM. The optimiser puts it in the loop of the tables that it uses.
func (e *env) unnestTable(n *ast.SelectStmt, how rewrite.UnnestTable) relation {
	call := n.Fields.Fields[0].Expr.(*ast.FuncCallExpr)
	at, size := e.start(call), len(call.Args)
	if how.Function == "unnest" { // of several lists, side by side
		size = 1
	}
	var u unnesting
	var columns []*field
	for args := range slices.Chunk(call.Args, size) {
		columns = append(columns, e.nested(nil, inUnnest).generate(&u, how.Unnest, args, at)...)
	}
	if len(columns) == 1 && columns[0].name == "unnest" {
		columns[0].name = cmp.Or(how.Alias, "unnest")
	}
	if how.Ordinality {
		if u.position == nil {
			panic(at.Errorf("WITH ORDINALITY needs a list"))
		}
		columns = append(columns, &field{name: "ordinality", part: u.position})
	}
	rows := e.project(u.over(ir.OneRow()))
	var r relation
	for _, column := range columns {
		r.outputs = append(r.outputs, ir.Output{Name: column.name, Column: rows.add(column.name, column.part, at)})
	}
	r.plan = rows.plan()
	return r
}
