package column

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

func (s *Summary) bounds() Bounds {
	if s.Bounded {
		return Bounds{s.Min, s.Max}
	}
	return Any()
}
