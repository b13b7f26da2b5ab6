package fn

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// The distances are checked against a search through all edits.
func TestEditDistances(t *testing.T) {
	for _, swaps := range []bool{false, true} {
		for _, start := range []string{"", "ca", "abca", "bacb"} {
			distances := map[string]int64{start: 0}
			for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
				s := queue[0]
				for _, next := range edits(s, swaps) {
					if _, seen := distances[next]; !seen && len(next) <= 6 {
						distances[next], queue = distances[s]+1, append(queue, next)
					}
				}
			}
			measure := map[bool]func(a, b string) int64{false: Levenshtein, true: DamerauLevenshtein}[swaps]
			for s, want := range distances {
				require.Equal(t, want, measure(start, s), "%q %q", start, s)
			}
		}
	}
}

func edits(s string, swaps bool) (all []string) {
	for i := range len(s) + 1 {
		for _, c := range []string{"", "a", "b", "c"} {
			all = append(all, s[:i]+c+s[i:], s[:i]+c+s[min(i+1, len(s)):])
		}
		if swaps && i+1 < len(s) {
			all = append(all, s[:i]+s[i+1:i+2]+s[i:i+1]+s[i+2:])
		}
	}
	return all
}
