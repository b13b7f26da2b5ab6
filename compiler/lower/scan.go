package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// scan turns a filter's terms, and the joins above, into the sieves of a scan.
// They start from cheap to dear. Terms that can fail come last and in their own
// order, so that they see only rows that all the others have passed.
func (l *lowerer) scan(scan *ir.Scan, terms []ir.Expr, d demand) []pipeline {
	if chain := l.feeds[scan.Table]; chain != nil {
		return feed(chain, scan, terms)
	}
	if b := d.buckets; b != nil && !slices.Contains(b.Tables, scan.Table) {
		b.Tables = append(b.Tables, scan.Table)
	}
	var s sieves
	for _, term := range terms {
		s.add(term, scan)
	}
	for _, sieve := range slices.Backward(d.sievesOn(ir.Gives(scan))) { // the nearest join first
		sieve.Table.Layout.(*ir.JoinTable).Keys[sieve.Key].Sieved = true
		s.keys = append(s.keys, &sieve)
	}
	first, notNull := slices.Concat(s.ranges, s.lookups, s.keys), l.nulls.NotNull(scan)
	for _, sieve := range slices.Concat(first, s.patterns) {
		notNull = notNull.Union(sieve.DropsNulls())
	}
	for _, c := range ir.NotNullIf(ir.AllOf(terms...), true).Minus(notNull).Select(scan.Cols) {
		first = append(first, &ir.NullSieve{Column: c})
	}
	all := slices.Concat(first, s.tests, s.patterns, s.fallible)
	return []pipeline{{Source: &ir.TableSource{Scan: scan, Sieves: all, Buckets: d.buckets}}}
}

// sieves are those of one scan, by what they are likely to cost.
type sieves struct {
	ranges, lookups, keys, tests, patterns, fallible []ir.Sieve
}

func (s *sieves) add(term ir.Expr, scan *ir.Scan) {
	switch ranged, text, simple := ir.RangeColumn(term), soleString(term, scan), simpleSieve(term); {
	case ir.TestedNotNull(term) != nil: // the scan adds all such at once
	case !ir.Total(term):
		s.fallible = append(s.fallible, &ir.ExprSieve{Predicate: term})
	case ranged != nil && (ranged.T.Layout() == value.Ints || ranged.T.IsFloat()):
		s.addRange(ranged, term)
	case simple != nil:
		s.lookups = append(s.lookups, simple)
	case text == nil:
		s.tests = append(s.tests, &ir.ExprSieve{Predicate: term})
		if or, ok := term.(*ir.Or); ok && ranged == nil {
			s.addImplied(or, scan)
		}
	case hasCall(term):
		s.patterns = append(s.patterns, &ir.TextSieve{Column: text, Predicate: term})
	default:
		s.lookups = append(s.lookups, &ir.TextSieve{Column: text, Predicate: term})
	}
}

// addImplied adds what a disjunction says about each column alone, which can skip blocks
// and be tested on codes.
//
//	(a = 1 AND b < 2) OR (a = 3 AND c)  →  a = 1 OR a = 3
func (s *sieves) addImplied(or *ir.Or, scan *ir.Scan) {
	for _, c := range ir.Uses(or.Terms[0]).Select(scan.Cols) {
		branches := or.Weakened(func(e ir.Expr) bool { return ir.RangeColumn(e) == c })
		if !ir.Contains(branches, ir.True) && c.T.Layout() != value.Wides {
			s.add(ir.AnyOf(branches...), scan)
		}
	}
}

func (s *sieves) addRange(column *ir.Column, term ir.Expr) {
	for _, sieve := range s.ranges {
		if r := sieve.(*ir.RangeSieve); r.Column == column {
			r.Terms = append(r.Terms, term)
			return
		}
	}
	s.ranges = append(s.ranges, &ir.RangeSieve{Column: column, Terms: []ir.Expr{term}})
}

// simpleSieve returns the sieve for IS NULL or a comparison of two columns of integers,
// or else nil.
func simpleSieve(term ir.Expr) ir.Sieve {
	switch e := term.(type) {
	case *ir.IsNull:
		if c, ok := e.X.(*ir.Column); ok {
			return &ir.NullSieve{Column: c, Null: true}
		}
	case *ir.Compare:
		if left, right := sievable(e.Left), sievable(e.Right); left != nil && right != nil && e.Op != ir.Same {
			return &ir.CompareSieve{Op: e.Op, Left: left, Right: right}
		}
	}
	return nil
}

// sievable returns the column that is stored as the same integer as e, if any is.
func sievable(e ir.Expr) *ir.Column {
	if c := ir.StoredAs(e); c != nil && c.T.Layout() == value.Ints {
		return c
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
