package kernel

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMarkContaining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, random := drawSelection(t)
		needle := rapid.StringOfN(rapid.RuneFrom([]rune("ab")), 1, 9, -1).Draw(t, "needle")
		longest := rapid.SampledFrom([]int{2, 12, 150}).Draw(t, "longest")
		var text []byte
		var starts, ends []uint32
		write := func(n int) uint32 {
			for range n {
				text = append(text, "ab"[random.IntN(2)])
			}
			return uint32(len(text))
		}
		for range s.flags {
			starts, ends = append(starts, write(random.IntN(3))), append(ends, write(random.IntN(longest)))
		}
		clear(s.mask)
		MarkContaining(s.mask, text, starts, ends, needle)
		require.Equal(t, selectRows(len(starts), func(i int) bool { return bytes.Contains(text[starts[i]:ends[i]], []byte(needle)) }).mask, s.mask)
	})
}
