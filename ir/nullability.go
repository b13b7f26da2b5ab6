package ir

import "slices"

// MayBeNull reports whether e can be NULL, given the columns that cannot.
func MayBeNull(e Expr, notNull ColumnSet) bool {
	may := func(e Expr) bool { return MayBeNull(e, notNull) }
	switch e := e.(type) {
	case *Column:
		return !notNull.Has(e)
	case *Const:
		return e.Value == nil
	case *Subquery:
		return e.Kind != Exists
	case *Coalesce:
		return !slices.ContainsFunc(e.Args, func(arg Expr) bool { return !may(arg) })
	case *Case:
		for _, when := range e.Whens {
			if MayBeNull(when.Then, notNull.Union(NotNullIf(when.If, true))) {
				return true
			}
			if test, ok := when.If.(*IsNull); ok {
				notNull = notNull.Union(NotNullIf(test, false))
			}
		}
		return may(e.Else)
	case *Call:
		if e.Func.Partial {
			return true
		}
	case *And, *Or:
	default:
		if !strict(e) {
			return false
		}
	}
	return slices.ContainsFunc(Operands(e), may)
}

// NotNullIf returns columns that cannot be NULL in a row for which the predicate
// has the given outcome.
func NotNullIf(predicate Expr, outcome bool) ColumnSet {
	switch e := predicate.(type) {
	case *Not:
		return NotNullIf(e.X, !outcome)
	case *IsNull:
		if outcome {
			return ColumnSet{}
		}
		return nullMakers(e.X)
	case *And, *Or:
		_, isAnd := e.(*And)
		var set ColumnSet
		for i, term := range Operands(e) {
			if isAnd == outcome || i == 0 { // every term has the outcome
				set = set.Union(NotNullIf(term, outcome))
			} else {
				set = set.Intersect(NotNullIf(term, outcome))
			}
		}
		return set
	}
	return nullMakers(predicate)
}

// nullMakers returns columns that make e NULL whenever one of them is.
func nullMakers(e Expr) ColumnSet {
	if c, ok := e.(*Column); ok {
		return SetOf(c)
	}
	var set ColumnSet
	if strict(e) {
		for _, x := range Operands(e) {
			set = set.Union(nullMakers(x))
		}
	}
	return set
}

// Nullability works out which columns are never NULL, and remembers its answers.
type Nullability map[Plan]ColumnSet

// NotNull returns the columns of p that are never NULL.
func (n Nullability) NotNull(p Plan) ColumnSet {
	set, ok := n[p]
	if !ok {
		set = n.derive(p)
		n[p] = set
	}
	return set
}

func (n Nullability) derive(p Plan) ColumnSet {
	var known ColumnSet
	var more []*Column
	add := func(c *Column, notNull bool) {
		if notNull {
			more = append(more, c)
		}
	}
	switch p := p.(type) {
	case *Scan:
		for i, c := range p.Cols {
			add(c, p.Part(i).NotNull)
		}
	case *Values:
		for i, c := range p.Cols {
			add(c, !slices.ContainsFunc(p.Rows, func(row []Expr) bool { return MayBeNull(row[i], known) }))
		}
	case *Filter:
		known = n.NotNull(p.Input).Union(NotNullIf(p.Predicate, true).Intersect(Gives(p)))
	case *Project:
		known = n.NotNull(p.Input)
		for _, def := range p.Defs {
			add(def.Column, !MayBeNull(def.Expr, known))
		}
	case *Join:
		return n.join(p)
	case *Aggregate:
		input := n.NotNull(p.Input)
		known = input.Intersect(SetOf(p.Keys...))
		for _, agg := range p.Aggs {
			add(agg.Column, agg.Func.Kind == Counts ||
				len(p.Keys) > 0 && IsConst(agg.Filter, true) && !MayBeNull(agg.Arg, input) && !MayBeNull(agg.With, input))
		}
	case *Union:
		for j, c := range p.Cols {
			notNull := true
			for i, input := range p.Inputs {
				notNull = notNull && n.NotNull(input).Has(p.Sources[i][j])
			}
			add(c, notNull)
		}
	case *Ref:
		for i, c := range p.Cols {
			add(c, n.NotNull(p.Shared.Plan).Has(p.Sources[i]))
		}
	case *Window:
		return n.window(p)
	case *Recursion:
		return notNullAmong(p.Cols, p.Nullable)
	case *Frontier:
		return notNullAmong(p.Cols, p.Nullable)
	case *Order, *Repeat:
		known, more = n.NotNull(Inputs(p)[0]), Defines(p)
	}
	return known.Union(SetOf(more...))
}

func (n Nullability) join(p *Join) ColumnSet {
	left := n.NotNull(p.Left)
	matched := left.Union(n.NotNull(p.Right)).Union(NotNullIf(p.On, true))
	switch p.Kind {
	case Inner, Semi:
		return matched.Intersect(Gives(p))
	case Full:
		return ColumnSet{}
	case Mark:
		if !MayBeNull(p.Test, matched) {
			return left.Union(SetOf(p.Mark))
		}
	}
	return left
}

func (n Nullability) window(p *Window) ColumnSet {
	known := n.NotNull(p.Input)
	present := func(exprs ...Expr) bool {
		return !slices.ContainsFunc(exprs, func(e Expr) bool { return e != nil && MayBeNull(e, known) })
	}
	var more []*Column
	for _, c := range p.Calls {
		var notNull bool
		switch c.Kind {
		case FirstValue, LastValue:
			notNull = c.Frame.holdsCurrent() && IsConst(c.Filter, true) && present(c.Arg)
		case NthValue:
		case Aggregated:
			group := &Aggregate{Input: p.Input, Aggs: []Agg{c.Agg}}
			if c.Frame.holdsCurrent() { // like a group with keys, it is never empty
				group.Keys = []*Column{c.Column}
			}
			read, _ := c.Read.(*Call)
			notNull = n.derive(group).Has(c.Column) && (read == nil || !read.Func.Partial && present(read.Args[1:]...))
		default:
			notNull = present(c.Arg, c.N, c.Default)
		}
		if notNull {
			more = append(more, c.Column)
		}
	}
	return known.Union(SetOf(more...))
}

func notNullAmong(columns []*Column, nullable []bool) ColumnSet {
	var never []*Column
	for i, c := range columns {
		if !nullable[i] {
			never = append(never, c)
		}
	}
	return SetOf(never...)
}
