package sketch

import (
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
