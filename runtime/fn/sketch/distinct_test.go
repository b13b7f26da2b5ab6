package sketch

import (
	"math"
	"math/bits"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAccuracy(t *testing.T) {
	var s Distinct
	for n := int64(0); n <= 1<<21; n++ {
		if n <= maxListed {
			require.Equal(t, n, s.Result())
		} else if n&(n-1) == 0 || n == maxListed+1 {
			require.InEpsilon(t, n, s.Result(), 0.05)
		}
		s.Add(n * 1000)
		s.Add(n / 2 * 1000)
	}
}

func TestMergingACopyChangesNeitherPart(t *testing.T) {
	sizes := []int64{0, 1, 2, 200, 5000}
	for _, m := range sizes {
		for _, n := range sizes {
			var a, b, whole Distinct
			for i := range m {
				a.Add(i)
				whole.Add(i)
			}
			for i := range n {
				b.Add(-i)
				whole.Add(-i)
			}
			before, merged := [2]int64{a.Result(), b.Result()}, a
			merged.Merge(&b)
			require.Equal(t, whole.Result(), merged.Result())
			require.Equal(t, before, [2]int64{a.Result(), b.Result()})
		}
	}
}

func TestABatchAddsAsEachStateWould(t *testing.T) {
	var batch Batch
	var got, want [12]Distinct
	for n := range int64(50_001) {
		i := min(bits.TrailingZeros64(uint64(n)), len(got)-1)
		batch.Add(&got[i], n/3)
		want[i].Add(n / 3)
	}
	batch.Flush()
	for i := range got {
		require.Equal(t, want[i].Result(), got[i].Result())
	}
}

func TestRanks(t *testing.T) {
	for rank := 1; rank < maxRank; rank++ {
		least := uint64(1) << (64 - indexBits - rank)
		require.EqualValues(t, rank, rankOf(least|1<<63))
		require.EqualValues(t, rank, rankOf(2*least-1))
	}
}

// Evenly spaced numbers are what a weak hash gets wrong.
func TestStridesHaveTheStandardError(t *testing.T) {
	const n = 30_000
	squares := 0.0
	for shift := range 48 {
		var s Distinct
		for i := range int64(n) {
			s.Add(i << shift)
		}
		off := float64(s.Result())/n - 1
		require.Less(t, math.Abs(off), 0.06, "stride 2^%d", shift)
		squares += off * off
	}
	require.InDelta(t, 0.016, math.Sqrt(squares/48), 0.006)
}
