package diag

import (
	"fmt"
	"strings"
)

// longestName bounds the quadratic comparison; nobody types a longer name by hand.
const longestName = 128

// DidYouMean returns a hint that names the candidate closest to a misspelt name,
// or "" if none is close. Case does not count, and the first of equals wins.
func DidYouMean(name string, candidates []string) string {
	typed := []rune(strings.ToLower(name))
	if len(typed) > longestName {
		return ""
	}
	hint, least := "", (len(typed)+1)/3+1
	for _, candidate := range candidates {
		meant := []rune(strings.ToLower(candidate))
		if max(len(meant)-len(typed), len(typed)-len(meant)) >= least {
			continue
		}
		if d := distance(typed, meant); d < least {
			hint, least = fmt.Sprintf("did you mean %q?", candidate), d
		}
	}
	return hint
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			cost := old[j]
			if a[i] != b[j] {
				cost = min(old[j], old[j+1], row[j]) + 1
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = cost
		}
	}
	return row[len(b)]
}
