package ir

// Coarser returns the aggregate that makes f's result for a group from its results for
// finer groups, or nil. It also combines its own results. Unlike Final, it may be used
// only where all of the finer groups count, since one of those may overflow.
func (f *AggFunc) Coarser() *AggFunc {
	if f == wideSum {
		return f
	}
	return f.Final()
}
