package sql

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// An operand is a query in a chain of set operations.
type operand struct {
	relation
	operator ast.SetOprType // the one before it
	byName   bool
	at       lex.Token
}

// setOperations binds a chain of queries, which the parser gives as a flat list.
// INTERSECT binds tighter than UNION and EXCEPT.
func (e *env) setOperations(queries []ast.Node, near lex.Token) relation {
	var terms []operand
	levels := 0 // of operators that the plan will stack
	for i, n := range queries {
		if e.queryMarker(n) == (rewrite.ByName{}) {
			continue
		}
		next := operand{at: e.queryStart(n, near), byName: i > 0 && e.queryMarker(queries[i-1]) == rewrite.ByName{}}
		next.relation = e.query(n, next.at)
		if i == 0 {
			terms = append(terms, next)
			continue
		}
		last := &terms[len(terms)-1]
		next.operator = operatorBefore(n)
		if next.byName || next.operator != last.operator || next.operator != ast.Union && next.operator != ast.UnionAll {
			levels++
			e.checkDepth(next.at, levels)
		}
		if next.operator == ast.Intersect || next.operator == ast.IntersectAll {
			last.relation = e.compareSets(*last, next)
		} else {
			terms = append(terms, next)
		}
	}
	result := terms[0]
	for rest := terms[1:]; len(rest) > 0; {
		n, operator := 1, rest[0].operator
		if operator == ast.Union || operator == ast.UnionAll {
			for n < len(rest) && rest[n].operator == operator && !rest[n].byName {
				n++
			}
			if rest[0].byName {
				e.alignByName(&result, &rest[0])
			}
			if result.relation = e.unionAll(append([]operand{result}, rest[:n]...)); operator == ast.Union {
				result.relation = distinct(result.relation)
			}
		} else {
			result.relation = e.compareSets(result, rest[0])
		}
		rest = rest[n:]
	}
	return result.relation
}

func operatorBefore(n ast.Node) ast.SetOprType {
	if list, ok := n.(*ast.SetOprSelectList); ok {
		return *list.AfterSetOperator
	}
	return *n.(*ast.SelectStmt).AfterSetOperator
}

// queryStart returns the first item of a query, or else near.
func (s *syntax) queryStart(n ast.Node, near lex.Token) lex.Token {
	switch n := n.(type) {
	case *ast.SetOprSelectList:
		return s.queryStart(n.Selects[0], near)
	case *ast.SelectStmt:
		if n.Kind == ast.SelectStmtKindValues {
			return s.start(n.Lists[0].Values[0])
		}
		return s.text.Source(n.Fields.Fields[0].Offset)
	}
	return near
}

// align converts the operands to the types that hold the values of them all.
func (b *binder) align(operands []operand) []relation {
	types := make([]ir.Type, len(operands[0].outputs))
	for _, op := range operands {
		if len(op.outputs) != len(types) {
			panic(op.at.Errorf("this query has %s, but the one before it has %d", count(len(op.outputs), "column"), len(types)))
		}
		b.checkReadable(op.at, op.columns()...)
		for i, out := range op.outputs {
			types[i] = typed(ir.UnionType(types[i], out.Column.T)).at(op.at)
		}
	}
	aligned := make([]relation, len(operands))
	for i, op := range operands {
		b.spend(op.at, len(types))
		aligned[i] = b.convert(op.at, op.relation, types)
	}
	return aligned
}

// alignByName gives both sides of a UNION BY NAME all the columns of either, in one
// order. A side that lacks a column gets NULLs.
func (b *binder) alignByName(left, right *operand) {
	var all []ir.Output
	positions := map[string]int{}
	for _, side := range []*operand{left, right} {
		seen := map[string]bool{}
		for _, out := range side.outputs {
			key := strings.ToLower(out.Name)
			if seen[key] {
				panic(side.at.Errorf("UNION BY NAME cannot take two columns named %q", out.Name).WithHint("rename one with AS"))
			}
			seen[key] = true
			if _, ok := positions[key]; !ok {
				positions[key], all = len(all), append(all, ir.Output{Name: out.Name})
			}
		}
	}
	for _, side := range []*operand{left, right} {
		outputs := slices.Clone(all)
		for _, out := range side.outputs {
			outputs[positions[strings.ToLower(out.Name)]].Column = out.Column
		}
		var padding []ir.Def
		for i, out := range outputs {
			if out.Column == nil {
				outputs[i].Column = b.columns.New(out.Name, ir.Unknown)
				padding = append(padding, ir.Def{Column: outputs[i].Column, Expr: ir.Null(ir.Unknown)})
			}
		}
		side.relation = relation{ir.Extend(side.plan, padding...), outputs}
	}
}

func (b *binder) unionAll(operands []operand) relation { return b.concatenate(b.align(operands)) }

// concatenate returns the rows of relations that have the same types.
func (b *binder) concatenate(inputs []relation) relation {
	union := new(ir.Union)
	for _, input := range inputs {
		union.Inputs, union.Sources = append(union.Inputs, input.plan), append(union.Sources, input.columns())
	}
	r := relation{union, slices.Clone(inputs[0].outputs)}
	for i, out := range r.outputs {
		r.outputs[i].Column = b.columns.New(out.Name, out.Column.T)
	}
	union.Cols = r.columns()
	return r
}

func distinct(r relation) relation {
	return relation{&ir.Aggregate{Input: r.plan, Keys: withoutRepeats(r.columns())}, r.outputs}
}

func withoutRepeats(columns []*ir.Column) []*ir.Column {
	seen := map[*ir.Column]bool{}
	return slices.DeleteFunc(columns, func(c *ir.Column) bool {
		repeated := seen[c]
		seen[c] = true
		return repeated
	})
}

// compareSets binds left INTERSECT or EXCEPT right.
func (b *binder) compareSets(left, right operand) relation {
	sides := b.align([]operand{left, right})
	if right.operator == ast.IntersectAll || right.operator == ast.ExceptAll {
		return b.compareBags(sides, right.operator, right.at)
	}
	join := &ir.Join{Kind: ir.Semi, Left: sides[0].plan, Right: sides[1].plan}
	if right.operator == ast.Except {
		join.Kind = ir.Anti
	}
	var same []ir.Expr
	for i, out := range sides[0].outputs {
		if out.Column.T != ir.Unknown { // else both sides have only NULLs
			same = append(same, &ir.Compare{Op: ir.Same, Left: out.Column, Right: sides[1].outputs[i].Column})
		}
	}
	join.On = ir.AllOf(same...)
	return distinct(relation{join, sides[0].outputs})
}

// compareBags binds the ALL forms. It counts each row on both sides, then gives
// it min(left, right) times for INTERSECT, and left - right times for EXCEPT.
func (b *binder) compareBags(sides []relation, operator ast.SetOprType, at lex.Token) relation {
	for i, tag := range []ir.Expr{ir.True, ir.False} {
		column := b.columns.New("is_left", ir.Boolean)
		sides[i].plan = ir.Extend(sides[i].plan, ir.Def{Column: column, Expr: tag})
		sides[i].outputs = append(sides[i].outputs, ir.Output{Name: column.Name, Column: column})
	}
	both := b.concatenate(sides)
	width := len(both.outputs) - 1
	isLeft := both.outputs[width].Column
	both.outputs = both.outputs[:width]

	left, right := b.columns.New("left_rows", ir.BigInt), b.columns.New("right_rows", ir.BigInt)
	counted := &ir.Aggregate{Input: both.plan, Keys: both.columns(), Aggs: []ir.Agg{
		{Column: left, Func: ir.Count, Filter: isLeft},
		{Column: right, Func: ir.Count, Filter: &ir.Not{X: isLeft}},
	}}
	fewer := &ir.Compare{Op: ir.Lt, Left: left, Right: right}
	times := ir.If(fewer, left, right)
	if operator == ast.ExceptAll {
		times = ir.If(fewer, ir.Int(0), typed(ir.Resolve("-", []ir.Expr{left, right})).at(at))
	}
	return relation{&ir.Repeat{Input: counted, Times: times}, both.outputs}
}
