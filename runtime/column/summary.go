package column

import "math"

// A Summary is what is known of a column of a batch without reading its values. The
// zero Summary knows nothing. It may be looser than the values, but never wrong.
type Summary struct {
	// Bounded says that every value which is not NULL lies within two ends.
	//
	// For Ints they are Min and Max. For Floats they are too, as key.Float numbers
	// them, so a source that cannot rule out NaN sets Max to math.MaxInt64. For
	// Strings they are Low and High, compared by bytes, which need not be values.
	// Wides are never bounded.
	Bounded   bool
	Min, Max  int64
	Low, High string

	AllNull bool
	NoNulls bool // matters only while the column is Pending

	// Values, unless nil, lists every value of an Ints column that is not NULL, and
	// perhaps others, in any order. It is worth setting only if it is short.
	Values []int64
}

func (s *Summary) bounds() (lo, hi int64) {
	if s.Bounded {
		return s.Min, s.Max
	}
	return math.MinInt64, math.MaxInt64
}

// judgeValues says how many of the Values pass a test, if they are known.
func (s *Summary) judgeValues(passes func(int64) bool) verdict {
	if s.Values == nil {
		return some
	}
	passed := 0
	for _, v := range s.Values {
		if passes(v) {
			passed++
		}
	}
	return verdictOf(passed > 0, passed < len(s.Values))
}
