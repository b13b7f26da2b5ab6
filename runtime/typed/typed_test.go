package typed

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

var numbers = &table.Table{Fields: []table.Field{{NotNull: true}}}

var allNumbers = Query[int64, int64]{
	Row: func(_ *Texts, n *int64) int64 { return *n },
	Plan: func(run *exec.Run) exec.Rows[int64] {
		return exec.NewRows[int64](exec.NewStage("stage", run.Scan(numbers, 0), func(t *exec.Task) {
			for w := exec.NewWriter[int64](t); t.Scan().Next(); w.Flush() {
				w.Rows = append(w.Rows, t.Scan().Ints(0)...)
			}
		}))
	},
}

func sessionOf(n int) (*rdd.Session, []int64) {
	var rows []int64
	for i := range n {
		rows = append(rows, int64(i))
	}
	return rdd.NewSession(Bind(numbers, rows, func(v *column.Vector, _ int, rows []int64) { v.Ints = append(v.Ints, rows...) })), rows
}

func TestSlicesOfAwkwardLengths(t *testing.T) {
	for _, n := range []int{0, 1, column.Window + 1, partitionRows, partitionRows + 1} {
		session, want := sessionOf(n)
		got, err := allNumbers.Many(t.Context(), session)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		_, err = allNumbers.One(t.Context(), session)
		assert.Equal(t, []error{rdd.ErrNoRows, nil, rdd.ErrTooManyRows}[min(n, 2)], err)
	}
}

// The bubble fails the test if a goroutine is left behind.
func TestIterLeavesNothingRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, _ := sessionOf(10 * partitionRows)
		for n, err := range allNumbers.Iter(t.Context(), session) {
			require.NoError(t, err)
			assert.Zero(t, n)
			break
		}
		assert.PanicsWithValue(t, "the user's own", func() {
			for _, err := range allNumbers.Iter(t.Context(), session) {
				require.NoError(t, err)
				panic("the user's own")
			}
		})
	})
}

func TestDecimalsConvertExactly(t *testing.T) {
	assert.EqualValues(t, 1200, Decimal("d", rdd.NewDecimal(12, 0), 4, 2))
	assert.EqualValues(t, -125, Decimal("d", rdd.NewDecimal(-12500, 4), 3, 2))
	for _, d := range []rdd.Decimal{rdd.NewDecimal(100, 0), rdd.NewDecimal(1, 3), rdd.NewDecimal(1, 200), {Unscaled: value.Int128{Hi: 1 << 62}}} {
		assert.PanicsWithError(t, "d: "+d.String()+" does not fit DECIMAL(4,2)", func() { Decimal("d", d, 4, 2) })
	}
}

func TestTimes(t *testing.T) {
	justAfterMidnight := time.Date(1970, 1, 2, 0, 30, 0, 1999, time.FixedZone("", 3600))
	assert.EqualValues(t, 1, Date("t", justAfterMidnight))
	assert.EqualValues(t, (23*time.Hour+30*time.Minute).Microseconds()+1, Timestamp("t", justAfterMidnight))
	far := time.Date(10_000_000, 1, 1, 0, 0, 0, 0, time.UTC)
	assert.Panics(t, func() { Date("t", far) })
	assert.Panics(t, func() { Timestamp("t", far) })
}
