package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// scan turns a filter's terms, and the joins above, into the sieves of a scan.
// They go from cheap to dear. Terms that can fail come last and in their own
// order, so that they see only rows that all the others have passed.
func (l *lowerer) scan(scan *ir.Scan, terms []ir.Expr, d demand) []pipeline {
	if chain := l.feeds[scan.Table]; chain != nil {
		return feed(chain, scan, terms)
	}
	if b := d.buckets; b != nil && !slices.Contains(b.Tables, scan.Table) {
		b.Tables = append(b.Tables, scan.Table)
	}
	var ranges, lookups, keys, tests, patterns, fallible []ir.Sieve
	var sieved ir.ColumnSet // by a sieve that drops NULLs itself
	rangeOf := map[*ir.Column]*ir.RangeSieve{}
	for _, term := range terms {
		column, bound := asBound(term)
		switch text := soleString(term, scan); {
		case ir.TestedNotNull(term) != nil: // covered below
		case !ir.Total(term):
			fallible = append(fallible, &ir.ExprSieve{Predicate: term})
		case bound != nil:
			if rangeOf[column] == nil {
				rangeOf[column] = &ir.RangeSieve{Column: column}
				ranges, sieved = append(ranges, rangeOf[column]), sieved.Union(ir.SetOf(column))
			}
			rangeOf[column].Bounds = append(rangeOf[column].Bounds, bound)
		case text == nil:
			tests = append(tests, &ir.ExprSieve{Predicate: term})
		case hasCall(term):
			patterns, sieved = append(patterns, &ir.TextSieve{Column: text, Predicate: term}), sieved.Union(ir.SetOf(text))
		default:
			lookups, sieved = append(lookups, &ir.TextSieve{Column: text, Predicate: term}), sieved.Union(ir.SetOf(text))
		}
	}
	for _, sieve := range slices.Backward(d.sievesOn(ir.Gives(scan))) { // the nearest join first
		sieve.Table.Layout.(*ir.JoinTable).Keys[sieve.Key].Sieved = true
		keys, sieved = append(keys, &sieve), sieved.Union(ir.SetOf(sieve.Column))
	}
	var notNull []ir.Sieve
	for _, c := range ir.NotNullIf(ir.AllOf(terms...), true).Minus(sieved).Minus(l.nulls.NotNull(scan)).Select(scan.Cols) {
		notNull = append(notNull, &ir.NotNullSieve{Column: c})
	}
	sieves := slices.Concat(ranges, lookups, keys, notNull, tests, patterns, fallible)
	return []pipeline{{Source: &ir.TableSource{Scan: scan, Sieves: sieves, Buckets: d.buckets}}}
}

// asBound returns term if it bounds an integer column alike for all rows.
func asBound(term ir.Expr) (*ir.Column, *ir.Compare) {
	compare, ok := term.(*ir.Compare)
	if !ok || compare.Op == ir.Ne || compare.Op == ir.Same {
		return nil, nil
	}
	column := sievable(compare.Left)
	if column == nil || !ir.Uses(compare.Right).Empty() || ir.MayBeNull(compare.Right, ir.ColumnSet{}) {
		return nil, nil
	}
	return column, compare
}

// sievable returns the column that is stored as the same integer as e, if any is.
func sievable(e ir.Expr) *ir.Column {
	switch e := e.(type) {
	case *ir.Column:
		if e.T.Layout() == value.Ints {
			return e
		}
	case *ir.Cast:
		if e.T.IsInteger() && e.X.Type().IsInteger() && e.Total() {
			return sievable(e.X)
		}
	}
	return nil
}

// soleString returns the one column that term uses, if it is a string and the term
// is not true for NULL.
func soleString(term ir.Expr, scan *ir.Scan) *ir.Column {
	used := ir.Uses(term).Select(scan.Cols)
	if len(used) == 1 && used[0].T.Layout() == value.Strings && ir.NotNullIf(term, true).Has(used[0]) {
		return used[0]
	}
	return nil
}

func hasCall(e ir.Expr) bool {
	_, ok := e.(*ir.Call)
	return ok || slices.ContainsFunc(ir.Operands(e), hasCall)
}
