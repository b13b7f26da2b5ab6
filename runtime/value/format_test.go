package value

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestDigitsAreThoseOfFmt(t *testing.T) {
	for n := range uint64(10_000) {
		require.Equal(t, fmt.Sprint(n*10_001), string(appendPadded(nil, n*10_001, 1)))
	}
	rapid.Check(t, func(t *rapid.T) {
		n, width := rapid.Uint64().Draw(t, "n"), rapid.IntRange(0, 40).Draw(t, "width")
		require.Equal(t, fmt.Sprintf("x%0*d", width, n), string(appendPadded([]byte("x"), n, width)))
		require.Equal(t, fmt.Sprint(int64(n)), string(AppendInt(nil, int64(n), Type{Kind: BigInt})))
	})
}
