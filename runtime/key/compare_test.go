package key

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTextsDifferInAnyByte(t *testing.T) {
	for n := range 70 {
		text := strings.Repeat("abcdefg", 10)[:n]
		require.True(t, SameText(text, strings.Clone(text)))
		require.Equal(t, Glance(text), Glance(strings.Clone(text)))
		require.False(t, SameText(text, text+"\x00") || Before(text, text))
		require.True(t, Before(text, text+"\x00"))
		for i := range n {
			later := text[:i] + "\xff" + text[i+1:]
			require.False(t, SameText(text, later) || Before(later, text), "%q", later)
			require.True(t, Before(text, later))
		}
	}
}
