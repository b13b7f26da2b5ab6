package fn

import "math"

// SeriesLength returns how many of start, start+step and so on come before stop, or up to it.
func SeriesLength(start, stop, step int64, inclusive bool) int64 {
	if step == 0 {
		Fail("the step of a series cannot be 0")
	}
	if step < 0 {
		start, stop, step = stop, start, -step
	}
	if start > stop || start == stop && !inclusive {
		return 0
	}
	span := uint64(stop - start)
	if !inclusive {
		span--
	}
	if span/uint64(step) >= math.MaxInt64 {
		Fail("the series is too long")
	}
	return int64(span/uint64(step)) + 1
}

// SeriesAt returns the number at a position of a series, counted from 1. The product may
// wrap around, but the result of a position within the series does not.
func SeriesAt(start, step, position int64) int64 { return start + (position-1)*step }
