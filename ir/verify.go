package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks what every phase relies on: each column is defined once and used
// only where it is in scope, and each operand has the type that its operator takes.
func Verify(p Plan) error {
	v := &verifier{defined: map[*Column]bool{}, shared: map[*Shared]bool{}, subqueries: map[*Subquery]bool{}}
	v.plan(p, ColumnSet{})
	return errors.Join(v.errs...)
}

type verifier struct {
	defined    map[*Column]bool
	shared     map[*Shared]bool
	subqueries map[*Subquery]bool
	errs       []error
}

func (v *verifier) require(ok bool, format string, args ...any) {
	if !ok {
		v.errs = append(v.errs, fmt.Errorf(format, args...))
	}
}

func (v *verifier) hasType(e Expr, t Type) {
	if e != nil && e.Type() != t {
		v.require(false, "%s is %s, not %s", FormatExpr(e), e.Type(), t)
	}
}

func (v *verifier) plan(p Plan, outer ColumnSet) {
	scope := outer
	for _, input := range Inputs(p) {
		_, isRecursion := p.(*Recursion)
		if join, ok := p.(*Join); ok && join.Kind != Full || isRecursion {
			v.plan(input, scope)
		} else {
			v.plan(input, outer)
		}
		scope = scope.Union(Gives(input))
	}
	for _, e := range Exprs(p) {
		v.expr(e, scope)
	}
	for _, c := range Defines(p) {
		v.require(!v.defined[c], "%s is defined twice", FormatExpr(c))
		v.defined[c] = true
	}
	v.operator(p, outer)
}

func (v *verifier) operator(p Plan, outer ColumnSet) {
	switch p := p.(type) {
	case *Scan:
		for i, c := range p.Cols {
			v.hasType(c, p.Part(i).Type)
		}
	case *Values:
		for _, row := range p.Rows {
			for i, e := range row {
				v.hasType(e, p.Cols[i].T)
			}
		}
	case *Filter:
		v.hasType(p.Predicate, Boolean)
	case *Project:
		for _, def := range p.Defs {
			v.hasType(def.Expr, def.Column.T)
		}
	case *Join:
		v.hasType(p.On, Boolean)
		v.hasType(p.Test, Boolean)
		v.require((p.Kind == Mark) == (p.Mark != nil && p.Test != nil), "a mark join, and no other, has a mark and a test")
	case *Aggregate:
		v.require(SetOf(p.Keys...).Within(Gives(p.Input)), "a group key is not a column of the input")
		for i, key := range p.Keys {
			v.require(!slices.Contains(p.Keys[:i], key), "group key %s is repeated", FormatExpr(key))
		}
		for _, agg := range p.Aggs {
			v.hasType(agg.Filter, Boolean)
		}
	case *Order:
		v.hasType(p.Limit, BigInt)
		v.hasType(p.Offset, BigInt)
		v.require(Uses(p.Limit, p.Offset).Empty(), "a limit uses a column")
	case *Union:
		for i, sources := range p.Sources {
			v.sources(p.Cols, sources, p.Inputs[i])
		}
	case *Repeat:
		v.hasType(p.Times, BigInt)
	case *Window:
		v.require(SetOf(KeyColumns(p.Keys)...).Within(Gives(p.Input)), "a window's key is not a column of the input")
	case *Recursion:
		v.sources(p.Cols, p.Seeds, p.Anchor)
		v.sources(p.Cols, p.Sources, p.Step)
	case *Ref:
		v.sources(p.Cols, p.Sources, p.Shared.Plan)
		if !v.shared[p.Shared] {
			v.shared[p.Shared] = true
			v.plan(p.Shared.Plan, outer)
		}
	}
}

func (v *verifier) sources(columns, sources []*Column, input Plan) {
	v.require(SetOf(sources...).Within(Gives(input)), "a source is not a column of the input")
	for i, c := range columns {
		v.hasType(sources[i], c.T)
	}
}

func (v *verifier) expr(e Expr, scope ColumnSet) {
	Walk(e, func(e Expr) {
		operands := Operands(e)
		switch e := e.(type) {
		case *Column:
			v.require(scope.Has(e), "%s#%d is out of scope", e.Name, e.ID)
		case *Param:
			v.require(e.T != Unknown, "@%s has no type", e.Name)
		case *Compare:
			v.hasType(e.Right, e.Left.Type())
		case *In:
			for _, item := range e.List {
				v.hasType(item, e.X.Type())
				v.require(item.Value != nil, "an IN list holds NULL")
			}
		case *And, *Or, *Not:
			for _, x := range operands {
				v.hasType(x, Boolean)
			}
		case *Case:
			for _, when := range e.Whens {
				v.hasType(when.If, Boolean)
				v.hasType(when.Then, e.Type())
			}
		case *Coalesce:
			for _, x := range operands {
				v.hasType(x, e.Type())
			}
		case *Subquery:
			if !v.subqueries[e] {
				v.subqueries[e] = true
				v.plan(e.Plan, scope)
				if e.Value != nil {
					v.expr(e.Value, scope.Union(Gives(e.Plan)))
				}
			}
		}
	})
}
