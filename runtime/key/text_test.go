package key

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTextsAreEqualJustWhenTheirStringsAre(t *testing.T) {
	var all []string
	for n := range 2 * MaxInline {
		all = append(all, strings.Repeat("\x00", n))
		for i := range n {
			all = append(all, strings.Repeat("\x00", i)+"\xff"+strings.Repeat("\x00", n-i-1))
		}
	}
	hashes := map[int64]bool{}
	for _, a := range all {
		var x Text
		x.Set(a)
		require.Equal(t, a, x.String())
		hashes[x.Hash()] = true
		for _, b := range all {
			var y Text
			y.Set(strings.Clone(b))
			if x.Equal(&y) != (a == b) || a == b && x.Hash() != y.Hash() {
				t.Fatalf("%q and %q", a, b)
			}
		}
	}
	require.Len(t, hashes, len(all))
	require.Empty(t, new(Text).String())
}
