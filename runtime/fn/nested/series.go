package nested

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// maxSeries keeps a series within the size of the largest value.
const maxSeries = 1 << 26

// series returns the values from start on, in the direction of a sign, until stop.
func series(b *fn.Buffer, start, stop int64, sign int, inclusive bool, next func(int64) (int64, bool)) string {
	out := open(b, 0, 0)
	for n, ok, count := start, true, 0; ok && (sign > 0 && n < stop || sign < 0 && n > stop || sign != 0 && inclusive && n == stop); n, ok = next(n) {
		count++
		checkSeries(uint64(count))
		out.Int(n)
	}
	return finish(b, out)
}

func checkSeries(count uint64) {
	if count > maxSeries {
		fn.Failf("a series in a list has at most %d elements; for more, use range in FROM", maxSeries)
	}
}

// Series returns start, start+step and so on, up to stop. It is empty if step is zero.
func Series(b *fn.Buffer, start, stop, step int64, inclusive bool) string {
	switch {
	case step > 0 && start < stop:
		checkSeries(uint64(stop-start) / uint64(step))
	case step < 0 && start > stop:
		checkSeries(uint64(start-stop) / uint64(-step))
	}
	return series(b, start, stop, value.Widen(step).Compare(value.Int128{}), inclusive, func(n int64) (int64, bool) {
		return n + step, n+step > n == (step > 0)
	})
}

// TimeSeries is [Series] for timestamps. Each is the one before plus the step.
func TimeSeries(b *fn.Buffer, start, stop value.Micros, step value.Span, inclusive bool) string {
	if min(int64(step.Months), int64(step.Days), step.Micros) < 0 && max(int64(step.Months), int64(step.Days), step.Micros) > 0 {
		fn.Fail("the step of a series cannot have both positive and negative parts")
	}
	return series(b, int64(start), int64(stop), step.Normal().Compare(value.Int128{}), inclusive, func(n int64) (int64, bool) {
		return int64(fn.AddInterval(value.Micros(n), step)), true
	})
}
