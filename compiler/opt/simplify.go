package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// simplifyPlan simplifies every expression, and merges a LIMIT into the sort below.
func simplifyPlan(plan ir.Plan, _ *ir.Columns) ir.Plan {
	return ir.RewritePlan(plan, func(p ir.Plan) ir.Plan {
		p = ir.MapExprs(p, simplify)
		if limit, ok := p.(*ir.Order); ok && len(limit.Keys) == 0 {
			if sort, ok := limit.Input.(*ir.Order); ok && !limits(sort) {
				return &ir.Order{Input: sort.Input, Keys: sort.Keys, Limit: limit.Limit, Offset: limit.Offset}
			}
		}
		return p
	})
}

func limits(p *ir.Order) bool { return p.Limit != nil || p.Offset != nil }

// simplify folds constants and puts logic in a normal form: NOT innermost, AND and
// OR flat, constants on the right of comparisons.
func simplify(e ir.Expr) ir.Expr { return ir.Rewrite(e, simplifyNode) }

func simplifyNode(e ir.Expr) ir.Expr {
	switch e := ir.Fold(e).(type) {
	case *ir.Compare:
		return simplifyCompare(e)
	case *ir.Not:
		return negate(e.X)
	case *ir.And:
		return allOf(e.Terms)
	case *ir.Or:
		return anyOf(e.Terms)
	case *ir.IsNull:
		if c, ok := e.X.(*ir.Const); ok {
			return ir.Bool(c.Value == nil)
		}
		return e
	case *ir.Case:
		return simplifyCase(e)
	case *ir.Coalesce:
		return simplifyCoalesce(e)
	default:
		return e
	}
}

func isConst(e ir.Expr) bool {
	_, ok := e.(*ir.Const)
	return ok
}

// negate returns NOT e for a simplified e.
func negate(e ir.Expr) ir.Expr {
	each := func(terms []ir.Expr) []ir.Expr {
		negated := make([]ir.Expr, len(terms))
		for i, term := range terms {
			negated[i] = negate(term)
		}
		return negated
	}
	switch e := e.(type) {
	case *ir.Const:
		if b, ok := e.Value.(bool); ok {
			return ir.Bool(!b)
		}
		return e
	case *ir.Not:
		return e.X
	case *ir.And:
		return anyOf(each(e.Terms))
	case *ir.Or:
		return allOf(each(e.Terms))
	case *ir.Compare:
		if e.Op != ir.Same {
			return &ir.Compare{Op: e.Op.Negate(), Left: e.Left, Right: e.Right}
		}
	}
	return &ir.Not{X: e}
}

func allOf(terms []ir.Expr) ir.Expr {
	terms = ir.Conjuncts(&ir.And{Terms: terms})
	if ir.Contains(terms, ir.False) {
		return ir.False
	}
	return ir.AllOf(unique(terms)...)
}

// anyOf also takes out what all branches have in common, which may be a join's key.
//
//	(a AND b) OR (a AND c)  →  a AND (b OR c)
func anyOf(terms []ir.Expr) ir.Expr {
	var branches []ir.Expr
	for _, term := range terms {
		switch or, nested := term.(*ir.Or); {
		case nested:
			branches = append(branches, or.Terms...)
		case ir.IsConst(term, true):
			return term
		case !ir.IsConst(term, false):
			branches = append(branches, term)
		}
	}
	if branches = unique(branches); len(branches) < 2 {
		return ir.AnyOf(branches...)
	}
	common := ir.Conjuncts(branches[0])
	for _, branch := range branches[1:] {
		common, _ = partition(common, among(ir.Conjuncts(branch)))
	}
	if len(common) == 0 {
		return ir.AnyOf(branches...)
	}
	for i, branch := range branches {
		_, own := partition(ir.Conjuncts(branch), among(common))
		branches[i] = ir.AllOf(own...)
	}
	return allOf(append(common, anyOf(branches)))
}

func among(exprs []ir.Expr) func(ir.Expr) bool {
	return func(e ir.Expr) bool { return ir.Contains(exprs, e) }
}

// unique drops repeats. It compares only expressions that print alike, so that a
// long list takes linear time.
func unique(exprs []ir.Expr) []ir.Expr {
	var kept []ir.Expr
	alike := map[string][]ir.Expr{}
	for _, e := range exprs {
		if text := ir.FormatExpr(e); !ir.Contains(alike[text], e) {
			kept, alike[text] = append(kept, e), append(alike[text], e)
		}
	}
	return kept
}

func simplifyCase(e *ir.Case) ir.Expr {
	simple := &ir.Case{Else: e.Else}
	for _, when := range e.Whens {
		if ir.IsConst(when.If, true) {
			simple.Else = when.Then
			break
		}
		if !isConst(when.If) {
			simple.Whens = append(simple.Whens, when)
		}
	}
	if len(simple.Whens) == 0 {
		return simple.Else
	}
	return simple
}

func simplifyCoalesce(e *ir.Coalesce) ir.Expr {
	args := slices.DeleteFunc(slices.Clone(e.Args), func(arg ir.Expr) bool { return ir.IsConst(arg, nil) })
	if last := slices.IndexFunc(args, func(arg ir.Expr) bool { return !ir.MayBeNull(arg, ir.ColumnSet{}) }); last >= 0 {
		args = args[:last+1]
	}
	switch len(args) {
	case 0:
		return ir.Null(e.Type())
	case 1:
		return args[0]
	}
	return &ir.Coalesce{Args: args}
}
