package ranksort

// Count is the first half of a stable counting sort. It takes the group of each member, and
// starts that are zeros, two more than there are groups. The caller puts each member at
// next[group], and counts that up. Group g then lies from starts[g] to starts[g+1].
func Count[G uint16 | uint32, N uint32 | int](starts []N, members ...[]G) (next []N) {
	counts := starts[2:]
	for _, groups := range members {
		for _, g := range groups {
			counts[g]++
		}
	}
	sum := N(0)
	for g, count := range counts {
		sum += count
		counts[g] = sum
	}
	return starts[1:]
}
