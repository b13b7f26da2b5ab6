package ranksort

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

func TestSortIsAStableSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		shift := rapid.SampledFrom([]int{0, 30, 55, 62, 64}).Draw(t, "shift")
		entries := make([]Entry, rapid.IntRange(0, 3000).Draw(t, "n"))
		for i := range entries {
			entries[i] = Entry{Rank: int64(random.Uint64()) >> shift, Row: i}
		}
		compare := func(i, j int) int { return j%3 - i%3 }
		want := slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int {
			return cmp.Or(cmp.Compare(a.Rank, b.Rank), compare(a.Row, b.Row))
		})
		Sort(entries, compare)
		require.True(t, slices.Equal(want, entries))
	})
}
