package fn

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSeriesAtTheEndsOfTheRange(t *testing.T) {
	assert.EqualValues(t, 3, SeriesLength(math.MinInt64, math.MaxInt64, math.MaxInt64, false))
	assert.EqualValues(t, math.MaxInt64-1, SeriesAt(math.MinInt64, math.MaxInt64, 3))
	assert.EqualValues(t, 2, SeriesLength(math.MaxInt64, -1, math.MinInt64, true))
	assert.Panics(t, func() { SeriesLength(math.MinInt64, math.MaxInt64, 1, true) })
	assert.Panics(t, func() { SeriesLength(0, 1, 0, true) })
}
