package fn

import (
	"cmp"
	"slices"
)

// Among reports whether x is in a sorted list.
func Among[T cmp.Ordered](list []T, x T) bool {
	_, found := slices.BinarySearch(list, x)
	return found
}
