package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// This file estimates how many values a column has left after the filters below.

// learn notes what a filter does to the columns of its input.
func (e *estimator) learn(p *ir.Filter, rows float64) {
	terms := map[*ir.Column][]ir.Expr{}
	for _, term := range ir.Conjuncts(p.Predicate) {
		if c := comparedColumn(term); c != nil {
			terms[c] = append(terms[c], term)
		}
	}
	for c, own := range terms {
		stats := e.columns[c]
		stats.cut = max(stats.cut, 1-e.conjunction(own))
		e.columns[c] = stats
	}
	if scan, ok := p.Input.(*ir.Scan); ok {
		for _, c := range scan.Cols {
			stats := e.columns[c]
			stats.dropped = stats.originRows - rows
			e.columns[c] = stats
		}
	}
}

// values returns how many values the column has left.
func (s columnStats) values() float64 { return max(s.Distinct*(1-s.cut), 1) }

// passedOn describes a column of another operator that has the values that s has left.
func (s columnStats) passedOn() columnStats {
	s.Distinct = s.values()
	return columnStats{FieldStats: s.FieldStats, known: s.known}
}

// combined describes a column of a union. Its inputs are taken to draw on the same values,
// except where each has only one.
func (e *estimator) combined(p *ir.Union, column int) columnStats {
	var all columnStats
	constants := 0.0
	for i, sources := range p.Sources {
		stats := e.columns[sources[column]].passedOn()
		if i == 0 {
			all = stats
		}
		if stats.Distinct == 1 {
			constants++
		}
		all.known, all.Distinct, all.Nulls = all.known && stats.known, max(all.Distinct, stats.Distinct, constants), max(all.Nulls, stats.Nulls)
		if stats.Min < stats.Max {
			all.Min, all.Max = min(all.Min, stats.Min), max(all.Max, stats.Max)
		}
	}
	return all
}

// combinations estimates how many values the columns have together. Those of one table
// have no more than it has rows.
func (e *estimator) combinations(columns []*ir.Column) float64 {
	var tables []columnStats // with the product of their columns' values for Distinct
	for _, c := range columns {
		stats := e.columns[c]
		if i := slices.IndexFunc(tables, func(t columnStats) bool { return t.origin == stats.origin }); i >= 0 {
			tables[i].Distinct *= stats.values()
		} else {
			stats.Distinct = stats.values()
			tables = append(tables, stats)
		}
	}
	product := 1.0
	for _, t := range tables {
		product *= max(min(t.Distinct, t.originRows-t.dropped), 1)
	}
	return clampRows(product)
}

// A key whose range is at least this many times another's is much wider.
const muchWider = 4

// domain returns one over the share of pairs that agree on the key.
//
// A calendar has far more days than the sales that refer to it. A filter that leaves
// no more of them than the sales span is taken to pick among those, since people ask
// about the data that they have.
func (k keyStats) domain() float64 {
	wide, narrow := k.left, k.right
	if wide.Distinct < narrow.Distinct {
		wide, narrow = narrow, wide
	}
	domain := wide.Distinct
	if narrow.Min < narrow.Max && wide.Min < wide.Max {
		inRange := max(wide.Distinct*(narrow.Max-narrow.Min)/(wide.Max-wide.Min), narrow.Distinct)
		if inRange*muchWider <= wide.Distinct && wide.originRows-wide.dropped <= inRange {
			domain = inRange
		}
	}
	return max(domain*(1-min(wide.cut, narrow.cut)), 1) // a filter on both sides counts once
}
