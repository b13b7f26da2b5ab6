package ir

import "slices"

// A Search narrows the rows that a probe tries, by inequalities of its residual. Each is
// a Compare of the stored side, on the left, with the probing side.
type Search struct {
	Low, High *Compare // bound one value from below and above; one may be nil
	Other     *Compare // of another value, or nil
}

// Bounds returns those that are set.
func (s *Search) Bounds() []*Compare {
	return slices.DeleteFunc([]*Compare{s.Low, s.High, s.Other}, func(c *Compare) bool { return c == nil })
}

// FindSearch returns the search that some terms allow, or nil. It prefers a value with two bounds.
func FindSearch(terms []Expr, stored, probing ColumnSet) *Search {
	var all []*Compare
	for _, term := range terms {
		if c, ok := SplitComparison(term, stored, probing); ok && Lt <= c.Op && c.Op <= Ge && !CallsGo(c) {
			all = append(all, c)
		}
	}
	var best *Search
	for _, first := range all {
		s := new(Search)
		for _, c := range slices.Backward(all) {
			switch {
			case !Equal(c.Left, first.Left):
				s.Other = c
			case c.Op == Gt || c.Op == Ge:
				s.Low = c
			default:
				s.High = c
			}
		}
		if best == nil || s.Low != nil && s.High != nil {
			best = s
		}
	}
	return best
}
