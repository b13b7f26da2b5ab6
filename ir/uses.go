package ir

// Uses returns the columns that the expressions take from outside themselves.
func Uses(exprs ...Expr) ColumnSet {
	var columns []*Column
	var nested ColumnSet
	for _, e := range exprs {
		if e == nil {
			continue
		}
		Walk(e, func(x Expr) {
			switch x := x.(type) {
			case *Column:
				columns = append(columns, x)
			case *Subquery:
				nested = nested.Union(Free(x.Plan)).Union(Uses(x.Value).Minus(Gives(x.Plan)))
			}
		})
	}
	return SetOf(columns...).Union(nested)
}

// Gives returns the columns of p as a set.
func Gives(p Plan) ColumnSet { return SetOf(p.Columns()...) }

// Free returns the columns that p takes from enclosing queries.
func Free(p Plan) ColumnSet {
	var used ColumnSet
	var defined []*Column
	seen := map[*Shared]bool{}
	var visit func(Plan)
	visit = func(p Plan) {
		used, defined = used.Union(Uses(Exprs(p)...)), append(defined, Defines(p)...)
		if ref, ok := p.(*Ref); ok && !seen[ref.Shared] {
			seen[ref.Shared] = true
			WalkPlan(ref.Shared.Plan, visit)
		}
	}
	WalkPlan(p, visit)
	return used.Minus(SetOf(defined...))
}

// Defines returns the columns that the operator p itself brings into being.
func Defines(p Plan) []*Column {
	switch p := p.(type) {
	case *Scan, *Values, *Union, *Ref, *Recursion, *Frontier:
		return p.Columns()
	case *Window:
		return callColumns(p.Calls)
	case *Project:
		columns := make([]*Column, len(p.Defs))
		for i, def := range p.Defs {
			columns[i] = def.Column
		}
		return columns
	case *Aggregate:
		return p.Columns()[len(p.Keys):]
	case *Repeat:
		if p.Position != nil {
			return []*Column{p.Position}
		}
	case *Join:
		if p.Kind == Mark {
			return []*Column{p.Mark}
		}
	}
	return nil
}
