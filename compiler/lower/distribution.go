package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// A distribution says that the rows of a plan lie in buckets by the hash of some values.
// For each of those in turn, it has the columns that hold it. It is nil for no buckets.
type distribution []ir.ColumnSet

// distribution returns how the one pipeline of p is divided, if it starts at a table
// that is cached with DISTRIBUTE BY.
func (l *lowerer) distribution(p ir.Plan) distribution {
	d, ok := l.distributions[p]
	if !ok {
		d = l.deriveDistribution(p)
		l.distributions[p] = d
	}
	return d
}

func (l *lowerer) deriveDistribution(p ir.Plan) (d distribution) {
	switch p := p.(type) {
	case *ir.Scan:
		for _, field := range p.Table.DistributeBy {
			i := slices.Index(p.Fields, field)
			if i < 0 || l.feeds[p.Table] != nil {
				return nil
			}
			d = append(d, ir.SetOf(p.Cols[i]))
		}
	case *ir.Filter:
		return l.distribution(p.Input)
	case *ir.Project:
		d = l.distribution(p.Input)
		for _, def := range p.Defs {
			d = d.equating(def.Expr, def.Column)
		}
	case *ir.Aggregate:
		for _, columns := range l.distribution(p.Input) {
			if d = append(d, columns.Intersect(ir.SetOf(p.Keys...))); d[len(d)-1].Empty() {
				return nil
			}
		}
	case *ir.Join:
		return l.joinDistribution(p)
	}
	return d
}

func (l *lowerer) joinDistribution(p *ir.Join) distribution {
	local := l.coPartitioned(p)
	switch {
	case p.Kind == ir.Full, p.BuildLeft && (p.Kind == ir.Left || !local), p.Open != nil && !local:
		return nil
	case p.Kind != ir.Inner:
		return l.distribution(p.Left)
	}
	d := l.distribution(p.Left)
	for _, key := range equalities(p) {
		d = d.equating(key.Left, key.Right)
	}
	return d
}

// coPartitioned reports whether rows can match only within a bucket. That is not enough
// for a mark join, which must know of a NULL in any.
func (l *lowerer) coPartitioned(p *ir.Join) bool {
	left, right := l.distribution(p.Left), l.distribution(p.Right)
	if left == nil || len(left) != len(right) || p.Kind == ir.Mark {
		return false
	}
	keys := equalities(p)
	for i := range left {
		if !slices.ContainsFunc(keys, func(key *ir.Compare) bool { return holds(left[i], key.Left) && holds(right[i], key.Right) }) {
			return false
		}
	}
	return true
}

func equalities(p *ir.Join) (keys []*ir.Compare) {
	left, right := ir.Gives(p.Left), ir.Gives(p.Right)
	for _, term := range ir.Conjuncts(p.On) {
		if key, ok := ir.SplitEquality(term, left, right); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

// equating adds the column behind to wherever d has the one behind from.
func (d distribution) equating(from, to ir.Expr) distribution {
	d = slices.Clone(d)
	for i, columns := range d {
		if c := storedAs(to); c != nil && holds(columns, from) {
			d[i] = columns.Union(ir.SetOf(c))
		}
	}
	return d
}

func holds(columns ir.ColumnSet, e ir.Expr) bool {
	c := storedAs(e)
	return c != nil && columns.Has(c)
}

// storedAs returns the column that is stored, and so hashed, just as e would be.
func storedAs(e ir.Expr) *ir.Column {
	if c, ok := e.(*ir.Column); ok {
		return c
	}
	return sievable(e)
}

// bucketsFor returns the buckets that an operator works in: those that the operators
// above it already do, or else new ones.
func (l *lowerer) bucketsFor(d demand) *ir.Buckets {
	if d.buckets != nil {
		return d.buckets
	}
	l.program.Buckets = append(l.program.Buckets, &ir.Buckets{ID: len(l.program.Buckets) + 1})
	return l.program.Buckets[len(l.program.Buckets)-1]
}

// within returns d for a plan that is to be read in the given buckets, or in none. The
// table of a join within other buckets cannot sieve it, since each task has only a part.
func (d demand) within(b *ir.Buckets) demand {
	d.buckets = b
	d.sieves = slices.DeleteFunc(slices.Clone(d.sieves), func(s ir.KeySieve) bool { return s.Table.Buckets != nil && s.Table.Buckets != b })
	return d
}
