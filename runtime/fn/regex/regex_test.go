package regex

import (
	"flag"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/fn"
)

func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "2000") != nil {
		os.Exit(2)
	}
	m.Run()
}

// checkAgainstRegexp compares all matches and their groups with those of package regexp.
func checkAgainstRegexp(t require.TestingT, pattern string, texts ...string) *Regexp {
	want, re, whole := regexp.MustCompile(pattern), Compile(pattern, "g"), CompileWhole(pattern, "")
	longest := regexp.MustCompile(pattern)
	longest.Longest()
	for _, s := range texts {
		matches := want.FindAllStringSubmatchIndex(s, -1)
		re.each(s, func(m match) {
			require.NotEmpty(t, matches, "%q in %q", pattern, s)
			require.Equal(t, matches[0][:len(m)], []int(m), "%q in %q", pattern, s)
			matches = matches[1:]
		})
		require.Empty(t, matches, "%q in %q", pattern, s)
		require.Equal(t, want.MatchString(s), Match(s, re))
		require.Equal(t, want.FindString(s), Extract(s, 0, re))
		require.Equal(t, want.ReplaceAllString(s, "<${0}>"), Replace(new(fn.Buffer), s, `<\0>`, re))
		require.Equal(t, slices.Equal(longest.FindStringIndex(s), []int{0, len(s)}), Match(s, whole))
	}
	return re
}

func drawPattern(t *rapid.T, depth int) string {
	atoms := []string{"a", "b", "ab", "é", "k", ".", `\d`, `\w`, `\s`, "[^a]", `\pL`, "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)", ""}
	forms := []string{"##", "##", "###", "(#)", "(#|#)", "#|#", "(#)*", "(#)+", "(?:#)?", "(#)*?", "(?:#)+?", "(#){0,2}", "(#){0}", "(?i:#)", "(?s:#)"}
	if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 4 {
		return rapid.SampledFrom(atoms).Draw(t, "atom")
	}
	pattern := rapid.SampledFrom(forms).Draw(t, "form")
	for strings.Contains(pattern, "#") {
		pattern = strings.Replace(pattern, "#", drawPattern(t, depth-1), 1)
	}
	return pattern
}

func TestMatchesAreThoseOfRegexp(t *testing.T) {
	text := rapid.StringOfN(rapid.SampledFrom([]rune("aaabbAéÉ\u212a1 \n日")), 0, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		re := checkAgainstRegexp(t, drawPattern(t, 3), rapid.SliceOfN(text, 4, 4).Draw(t, "texts")...)
		require.NotNil(t, re.fast)
		s := text.Draw(t, "text")
		fast := ExtractAll(new(fn.Buffer), s, 0, re)
		re.fallBack()
		require.Equal(t, fast, ExtractAll(new(fn.Buffer), s, 0, re))
	})
}

func TestTooManyStatesFallBack(t *testing.T) {
	r, text := rand.New(rand.NewPCG(1, 1)), make([]byte, 60_000)
	for i := range text {
		if text[i] = "ab"[r.IntN(2)]; i%100 == 99 {
			text[i] = 'c'
		}
	}
	require.Nil(t, checkAgainstRegexp(t, `(a)[ab]{20}c`, string(text), "ac").fast)
	require.Nil(t, checkAgainstRegexp(t, `\pL{500}`, strings.Repeat("é", 501)).fast)
}

func TestSearchingDoesNotAllocate(t *testing.T) {
	re, b := Compile(`(\w+)@(\w+)\.com`, "g"), new(fn.Buffer)
	require.Zero(t, testing.AllocsPerRun(10, func() {
		b.Reset()
		Match("to ann@example.com", re)
		Replace(b, Extract("to ann@example.com", 0, re), `\2`, re)
	}))
}

func FuzzRegexp(f *testing.F) {
	f.Add(`^(\S+) .*?"(GET|POST)\b`, `10.0.0.1 - "GET /"`)
	f.Add(`(|é)*\x{fffd}$`, "é\xff")
	f.Fuzz(func(t *testing.T, pattern, s string) {
		if _, err := regexp.Compile(pattern); err == nil && len(pattern) < 100 {
			checkAgainstRegexp(t, pattern, s)
		}
	})
}
