package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// A distribution says that the rows of a plan lie in buckets by some values.
type distribution struct {
	values []ir.ColumnSet // for each in turn, the columns that hold it; nil for no buckets
	ranges bool           // of one value, and otherwise by the hash of all
	rows   float64        // in the table, if known
}

// A table this many times smaller than another is broadcast, not read by ranges.
const lopsided = 16

// distribution returns how the one pipeline of p is divided, if it starts at a table
// that is cached with DISTRIBUTE BY or in the order of a key.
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
		if l.feeds[p.Table] == nil {
			return scanDistribution(p)
		}
	case *ir.Filter:
		return l.distribution(p.Input)
	case *ir.Project:
		d = l.distribution(p.Input)
		for _, def := range p.Defs {
			d = d.equating(def.Expr, def.Column)
		}
	case *ir.Aggregate:
		d = l.distribution(p.Input)
		d.values = slices.Clone(d.values)
		for i := range d.values {
			if d.values[i] = d.values[i].Intersect(ir.SetOf(p.Keys...)); d.values[i].Empty() {
				return distribution{}
			}
		}
	case *ir.Join:
		return l.joinDistribution(p)
	}
	return d
}

func scanDistribution(p *ir.Scan) (d distribution) {
	if key := p.Ascending(); key != nil {
		if stats := p.Table.Stats(); stats != nil {
			d.rows = stats.Rows
		}
		return distribution{[]ir.ColumnSet{ir.SetOf(key)}, true, d.rows}
	}
	for _, field := range p.Table.DistributeBy {
		i := slices.Index(p.Fields, field)
		if i < 0 {
			return distribution{}
		}
		d.values = append(d.values, ir.SetOf(p.Cols[i]))
	}
	return d
}

func (l *lowerer) joinDistribution(p *ir.Join) distribution {
	local := l.coPartitioned(p)
	switch {
	case p.Kind == ir.Full, !local && (p.BuildLeft || p.Open != nil):
		return distribution{}
	case p.Kind != ir.Inner:
		return l.distribution(p.Left)
	}
	d := l.distribution(p.Left)
	for _, key := range p.Equalities() {
		d = d.equating(key.Left, key.Right)
	}
	return d
}

// coPartitioned reports whether rows can match only within a bucket. That is not enough
// for a mark join, which must know of a NULL in any.
func (l *lowerer) coPartitioned(p *ir.Join) bool {
	left, right := l.distribution(p.Left), l.distribution(p.Right)
	if left.values == nil || len(left.values) != len(right.values) || left.ranges != right.ranges || p.Kind == ir.Mark {
		return false
	}
	if least := min(left.rows, right.rows); least > 0 && least*lopsided < max(left.rows, right.rows) {
		return false
	}
	keys := p.Equalities()
	for i := range left.values {
		if !slices.ContainsFunc(keys, func(key *ir.Compare) bool {
			return holds(left.values[i], key.Left) && holds(right.values[i], key.Right)
		}) {
			return false
		}
	}
	return true
}

// equating adds the column behind to wherever d has the one behind from.
func (d distribution) equating(from, to ir.Expr) distribution {
	d.values = slices.Clone(d.values)
	for i, columns := range d.values {
		if c := storedAs(to); c != nil && holds(columns, from) {
			d.values[i] = columns.Union(ir.SetOf(c))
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

// bucketsFor returns the buckets in which an operator takes its input: those that the
// operators above it already work in, or else new ones.
func (l *lowerer) bucketsFor(input ir.Plan, d demand) *ir.Buckets {
	if d.buckets != nil {
		return d.buckets
	}
	l.program.Buckets = append(l.program.Buckets, &ir.Buckets{ID: len(l.program.Buckets) + 1, Ranges: l.distribution(input).ranges})
	return l.program.Buckets[len(l.program.Buckets)-1]
}

// within returns d for a plan that is to be read in the given buckets, or in none. The
// table of a join within other buckets cannot sieve it, since each task has only a part.
func (d demand) within(b *ir.Buckets) demand {
	d.buckets = b
	d.sieves = slices.DeleteFunc(slices.Clone(d.sieves), func(s ir.KeySieve) bool { return s.Table.Buckets != nil && s.Table.Buckets != b })
	return d
}
