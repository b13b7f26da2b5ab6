package value

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestCalendarAgreesWithTime(t *testing.T) {
	for _, first := range []Days{MinDays, -800_000, -70_000, MaxDays - daysPerEra} {
		for d := first; d <= first+daysPerEra; d++ {
			wantYear, wantMonth, wantDay := d.Time().Date()
			year, month, day := d.Civil()
			back, err := DateOf(year, month, day)
			if year != wantYear || month != int(wantMonth) || day != wantDay || d.Year() != year || back != d || err != nil {
				require.Failf(t, "wrong date", "day %d gives %d-%d-%d, year %d, and back %d, %v", d, year, month, day, d.Year(), back, err)
			}
		}
	}
}

func TestGoTimes(t *testing.T) {
	evening := time.Date(1969, 12, 30, 23, 0, 0, 1999, time.FixedZone("", -2*3600))
	day, err := DaysOf(evening)
	require.NoError(t, err)
	require.Equal(t, "1969-12-30", Format(day, Type{}))
	instant, err := MicrosOf(evening)
	require.NoError(t, err)
	require.Equal(t, "1969-12-31 01:00:00.000001", Format(instant, Type{}))

	for edge, beyond := range map[Micros]time.Duration{MinMicros: -time.Microsecond, MaxMicros: time.Microsecond} {
		m, err := MicrosOf(edge.Time())
		require.NoError(t, err)
		require.Equal(t, edge, m)
		_, err = MicrosOf(edge.Time().Add(beyond))
		require.ErrorIs(t, err, ErrRange)
	}
	_, err = DaysOf(Days(MaxDays).Time().AddDate(0, 0, 1))
	require.ErrorIs(t, err, ErrRange)
}

func TestIntervalsCompareByLength(t *testing.T) {
	require.Equal(t, Span{Days: 29}.Normal(), Span{Months: 1, Days: -1}.Normal())
	require.Equal(t, Span{Micros: -23 * MicrosPerHour}.Normal(), Span{Days: -1, Micros: MicrosPerHour}.Normal())
	require.True(t, Span{Micros: MaxMicros}.Normal().Less(Span{Months: 1 << 30}.Normal()))
}
