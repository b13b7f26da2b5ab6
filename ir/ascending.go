package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// Below these, reading a table by ranges of keys gains nothing.
const leastRangedRows, leastRangedKeys = 1 << 19, 1 << 10

// Ascending returns a column of integers in whose order a cached table likely lies, or nil.
func (s *Scan) Ascending() (found *Column) {
	t := s.Table
	if !t.Cached || len(t.DistributeBy) > 0 {
		return nil
	}
	if len(t.SortBy) > 0 {
		if i := slices.Index(s.Fields, t.SortBy[0].Field); i >= 0 && !t.SortBy[0].Descending && s.Cols[i].T.Layout() == value.Ints {
			return s.Cols[i]
		}
		return nil
	}
	stats, most := t.Stats(), float64(leastRangedKeys)
	for i, field := range s.Fields {
		if stats != nil && stats.Rows >= leastRangedRows && stats.Fields[field].Ascends && stats.Fields[field].Distinct > most {
			found, most = s.Cols[i], stats.Fields[field].Distinct
		}
	}
	return found
}
