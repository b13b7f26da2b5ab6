package hash

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestKeySetJudgesRanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOf(rapid.Int64Range(-200, 200)).Draw(t, "keys")
		for k := range rapid.Int64Range(0, 150).Draw(t, "run") {
			keys = append(keys, k)
		}
		if rapid.Bool().Draw(t, "sparse") {
			keys = append(keys, 1<<50)
		}
		set, lo := NewKeySet(keys), rapid.Int64Range(-210, 210).Draw(t, "lo")
		anyKey, allKeys := false, true
		for hi := lo; hi < lo+200; hi++ {
			has := slices.Contains(keys, hi)
			anyKey, allKeys = anyKey || has, allKeys && has
			got := []bool{set.MayHold(hi), set.MayHoldAny(lo, hi), set.HoldsAll(lo, hi)}
			if set.Bitmap() != nil {
				require.Equal(t, []bool{has, anyKey, allKeys}, got, hi)
			}
			require.Equal(t, anyKey, got[1], "a few keys are all known")
			require.True(t, (got[0] || !has) && (allKeys || !got[2]), hi)
		}
	})
}
