package fused

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func checkFields(t require.TestingT, s string) {
	require.Equal(t, append([]string{"kept"}, strings.Fields(s)...), AppendFields([]string{"kept"}, s), "%q", s)
}

func TestAppendFields(t *testing.T) {
	ascii := []string{" ", " ", "\t", "\n", "\v", "\f", "\r", "\x00", "\x1c", "\x08", "\x0e", "!", "a", "word", strings.Repeat("x", 63), strings.Repeat(" ", 61)}
	for _, pieces := range [][]string{ascii, append(ascii, "é", "\u0085", "\u00a0", "\u2003", "\u3000", "\x85", "\xa0", "\xff")} {
		rapid.Check(t, func(t *rapid.T) {
			s := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "pieces"), "")
			for end := range len(s) + 1 {
				checkFields(t, s[:end])
			}
		})
	}
}

func TestAppendFieldsAcrossPages(t *testing.T) {
	text := strings.Repeat("one three\tseventeen  ", 500)
	for start := range len(text) - 70 {
		checkFields(t, text[start:start+start%70])
	}
}

func FuzzAppendFields(f *testing.F) {
	f.Add("a b\u00a0c")
	f.Fuzz(func(t *testing.T, s string) { checkFields(t, s) })
}

func BenchmarkAppendFields(b *testing.B) {
	const line = "It is a truth universally acknowledged, that a single man in possession of a good fortune"
	b.SetBytes(int64(len(line)))
	var words []string
	for b.Loop() {
		words = AppendFields(words[:0], line)
	}
}
