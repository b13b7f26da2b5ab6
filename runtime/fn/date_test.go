package fn

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/value"
)

func TestWeeksAgreeWithPackageTime(t *testing.T) {
	for _, first := range []value.Days{value.MinDays, -720_000, 10_000, value.MaxDays - 2999} {
		for i := range value.Days(3000) {
			d := first + i
			year, week := d.Time().ISOWeek()
			require.Equal(t, [3]int64{int64(year), int64(week), int64(d.Time().YearDay())}, [3]int64{ISOYear(d), Week(d), DayOfYear(d)}, d)
		}
	}
}
