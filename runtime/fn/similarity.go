package fn

import "math/bits"

// As in DuckDB, these compare bytes and not characters.

// maxComparisons bounds the product of two lengths, for the functions whose time grows with it.
const maxComparisons = 1 << 32

func checkComparisons(function, a, b string) {
	if int64(len(a))*int64(len(b)) > maxComparisons {
		panic(errorf("%s cannot compare texts of %d and %d bytes; the product of their lengths may be at most 2^32", function, len(a), len(b)))
	}
}

// row returns n zeros, on the caller's stack if they are few.
func row(stack *[64]int32, n int) []int32 {
	if n <= len(stack) {
		return stack[:n]
	}
	return make([]int32, n)
}

// Levenshtein returns how many insertions, deletions and changes turn a into b.
func Levenshtein(a, b string) int64 {
	checkComparisons("levenshtein", a, b)
	if len(a) < len(b) {
		a, b = b, a
	}
	costs := row(new([64]int32), len(b)) // of the part of a so far against each start of b
	for j := range costs {
		costs[j] = int32(j + 1)
	}
	left := int32(len(b))
	for i := range len(a) {
		diagonal := int32(i)
		left = diagonal + 1
		for j, above := range costs {
			left = min(diagonal+int32(BoolToInt64(a[i] != b[j])), min(above, left)+1)
			costs[j], diagonal = left, above
		}
	}
	return int64(left)
}

// DamerauLevenshtein is [Levenshtein] with swaps of neighbours too. It needs three rows of
// the table, and one of what a swap would start from (Zhao and Sahni).
func DamerauLevenshtein(a, b string) int64 {
	checkComparisons("damerau_levenshtein", a, b)
	if len(a) < len(b) {
		a, b = b, a
	}
	const far = 1 << 30
	n := len(b) + 2 // column j is at j+1
	this, last, beforeSwap := row(new([64]int32), n), row(new([64]int32), n), row(new([64]int32), n)
	for j := range n {
		this[j], last[j], beforeSwap[j] = int32(j-1), far, far
	}
	this[0] = far
	var lastRowOf [256]int32
	for i := int32(1); int(i) <= len(a); i++ {
		this, last = last, this
		lastColumn, twoAbove, beforeMatch := int32(0), this[1], int32(far)
		this[1] = i
		for j := int32(1); int(j) <= len(b); j++ {
			cost := min(last[j]+int32(BoolToInt64(a[i-1] != b[j-1])), this[j]+1, last[j+1]+1)
			switch k := lastRowOf[b[j-1]]; {
			case a[i-1] == b[j-1]:
				lastColumn, beforeSwap[j+1], beforeMatch = j, last[j-1], twoAbove
			case k == 0 || lastColumn == 0:
			case j-lastColumn == 1:
				cost = min(cost, beforeSwap[j+1]+i-k)
			case i-k == 1:
				cost = min(cost, beforeMatch+j-lastColumn)
			}
			twoAbove, this[j+1] = this[j+1], cost
		}
		lastRowOf[a[i-1]] = i
	}
	return int64(this[n-1])
}

// Hamming returns in how many places two texts of one length differ.
func Hamming(a, b string) (n int64) {
	if len(a) != len(b) || a == "" {
		panic(errorf("hamming needs texts of one length that are not empty, unlike %s and %s", show(a), show(b)))
	}
	for i := range len(a) {
		n += BoolToInt64(a[i] != b[i])
	}
	return n
}

// Jaccard returns the share of the bytes in either text that occur in both.
func Jaccard(a, b string) float64 {
	if a == "" || b == "" {
		Fail("jaccard needs texts that are not empty")
	}
	var sets [2][4]uint64
	for n, s := range [...]string{a, b} {
		for i := range len(s) {
			sets[n][s[i]/64] |= 1 << (s[i] % 64)
		}
	}
	both, either := 0, 0
	for i, word := range sets[0] {
		both, either = both+bits.OnesCount64(word&sets[1][i]), either+bits.OnesCount64(word|sets[1][i])
	}
	return float64(both) / float64(either)
}

// Jaro returns that similarity, from 0 to 1.
func Jaro(a, b string) float64 {
	checkComparisons("jaro_similarity", a, b)
	reach, taken := max(max(len(a), len(b))/2-1, 0), row(new([64]int32), len(a))
	matches := make([]byte, 0, 64) // in the order of b
	for j := range len(b) {
		for i := max(j-reach, 0); i < min(j+reach+1, len(a)); i++ {
			if a[i] == b[j] && taken[i] == 0 {
				taken[i], matches = 1, append(matches, b[j])
				break
			}
		}
	}
	if len(matches) == 0 {
		return 0
	}
	common, misplaced := float64(len(matches)), 0
	for i := range taken {
		if taken[i] != 0 {
			misplaced, matches = misplaced+int(BoolToInt64(a[i] != matches[0])), matches[1:]
		}
	}
	return (common/float64(len(a)) + common/float64(len(b)) + (common-float64(misplaced/2))/common) / 3
}

// JaroWinkler is [Jaro] with a bonus for a common start, if that is above 0.7.
func JaroWinkler(a, b string) float64 {
	similarity, start := Jaro(a, b), 0
	for similarity > 0.7 && start < min(len(a), len(b), 4) && a[start] == b[start] {
		start++
	}
	return similarity + float64(float64(start)*0.1*(1-similarity))
}
