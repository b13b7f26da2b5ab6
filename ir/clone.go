package ir

// Clone returns a copy of p that defines columns of its own. It adds each
// column's replacement to renamed, and keeps to those that are there already.
// The copy reads the same Shared plans. p must hold no Subquery.
func Clone(p Plan, columns *Columns, renamed map[*Column]*Column) Plan {
	one := func(c *Column) *Column {
		if replacement, ok := renamed[c]; ok {
			return replacement
		}
		return c
	}
	all := func(cs []*Column) []*Column {
		cs, _ = mapSlice(cs, one)
		return cs
	}
	keys := func(ks []SortKey) []SortKey {
		ks, _ = mapSlice(ks, func(k SortKey) SortKey { k.Column = one(k.Column); return k })
		return ks
	}
	return RewritePlan(p, func(p Plan) Plan {
		for _, c := range Defines(p) {
			if renamed[c] == nil {
				renamed[c] = columns.Like(c)
			}
		}
		p = MapExprs(p, func(e Expr) Expr { return Substitute(e, renamed) })
		switch p := p.(type) { // where MapExprs made a copy, it is ours to change
		case *Scan:
			return &Scan{Table: p.Table, Cols: all(p.Cols), Fields: p.Fields}
		case *Ref:
			return &Ref{Shared: p.Shared, Sources: p.Sources, Cols: all(p.Cols)}
		case *Union:
			sources := make([][]*Column, len(p.Sources))
			for i := range sources {
				sources[i] = all(p.Sources[i])
			}
			return &Union{Inputs: p.Inputs, Sources: sources, Cols: all(p.Cols)}
		case *Values:
			p.Cols = all(p.Cols)
		case *Project:
			p.Defs, _ = mapSlice(p.Defs, func(d Def) Def { return Def{one(d.Column), d.Expr} })
		case *Join:
			p.Mark = one(p.Mark)
		case *Repeat:
			p.Position = one(p.Position)
		case *Aggregate:
			p.Keys = all(p.Keys)
			p.Aggs, _ = mapSlice(p.Aggs, func(a Agg) Agg { a.Column = one(a.Column); return a })
		case *Order:
			p.Keys = keys(p.Keys)
		case *Window:
			p.Keys = keys(p.Keys)
			p.Calls, _ = mapSlice(p.Calls, func(c WindowCall) WindowCall { c.Column = one(c.Column); return c })
		case *Recursion:
			p.Seeds, p.Sources, p.Cols = all(p.Seeds), all(p.Sources), all(p.Cols)
		case *Frontier:
			return &Frontier{Seeds: all(p.Seeds), Cols: all(p.Cols), Nullable: p.Nullable}
		}
		return p
	})
}
