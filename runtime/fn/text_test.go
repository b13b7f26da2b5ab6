package fn

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/internal/mem"
)

func TestSlicingCountsCodePoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringMatching(`[abcdé日😀]{0,30}`).Draw(t, "s")
		runes, n := []rune(s), rapid.IntRange(0, 32).Draw(t, "n")
		skip := rapid.IntRange(0, len(runes)).Draw(t, "skip")
		require.Equal(t, int64(len(runes)), Length(s))
		require.Equal(t, string(runes[skip:min(skip+n, len(runes))]), Substring(s, int64(skip+1), int64(n)))
		require.Equal(t, string(runes[max(len(runes)-n, 0):]), Right(s, int64(n)))
	})
}

func TestChangingCase(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringMatching(`[\x00-\x7f]{0,20}[éİⱥ]?[@AZ\[az{]{0,9}`).Draw(t, "s")
		require.Equal(t, strings.ToLower(s), Lower(new(Buffer), s))
		require.Equal(t, strings.ToUpper(s), Upper(new(Buffer), s))
	})
}

func TestBufferedTextsLastUntilReset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b Buffer
		for range 2 {
			var got, want []string
			for _, n := range rapid.SliceOf(rapid.IntRange(0, 700)).Draw(t, "sizes") {
				text := strings.Repeat(string(rune('a'+len(got)%26)), n)
				got, want = append(got, b.Finish(append(b.Start(n%300), text...))), append(want, text)
			}
			require.Equal(t, want, got)
			b.Reset()
		}
	})
}

func TestMemoPreparesEachTextOnce(t *testing.T) {
	calls := 0
	memo := NewMemo(func(s string) string { calls++; return s })
	borrowed := []byte("a")
	memo.Of(mem.Text(borrowed))
	borrowed[0] = 'b'
	require.Equal(t, []string{"a", "b", "a"}, []string{memo.Of("a"), memo.Of("b"), memo.Of("a")})
	require.Equal(t, 2, calls)
}

func TestTextOverTheLimitIsRefused(t *testing.T) {
	block, b := strings.Repeat("x", 1<<16), new(Buffer)
	for _, f := range []func() string{
		func() string { return Repeat(b, "ab", 1<<62) },
		func() string { return Repeat(b, "ab", MaxTextBytes/2+1) },
		func() string { return PadLeft(b, "a", MaxTextBytes+1, "b") },
		func() string { return Replace(b, block, "x", block) },
	} {
		_, err := try(f)
		require.ErrorContains(t, err, "more than 1 GiB")
	}
}

// checkLike compares LIKE with the regular expression that means the same.
func checkLike(t require.TestingT, s, pattern string) {
	expression := "(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(pattern)) + "$"
	want, compiled := regexp.MustCompile(expression).MatchString(s), CompileLike(pattern, "")
	require.Equal(t, want, Like(s, compiled))
	for _, text := range compiled.Required() {
		require.True(t, !want || strings.Contains(s, text), text)
	}
}

func TestLike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, pattern := rapid.StringMatching(`[abé]{0,8}`).Draw(t, "s"), rapid.StringMatching(`%?[abé%_]{0,6}%?`).Draw(t, "pattern")
		checkLike(t, s, pattern)
		require.Equal(t, Like(s, CompileLike(pattern, "")), ILike(new(Buffer), strings.ToUpper(s), CompileILike(pattern, "")))
	})
}

func TestLikeDoesNotBacktrack(t *testing.T) {
	require.False(t, Like(strings.Repeat("a", 10_000), CompileLike(strings.Repeat("%a_", 100)+"%b%", "")))
}

func TestMatchingDoesNotAllocate(t *testing.T) {
	p, b := CompileILike("%spec_al%requests%", ""), new(Buffer)
	require.Zero(t, testing.AllocsPerRun(10, func() { ILike(b, "Some Special Requests", p) }))
}

func FuzzLike(f *testing.F) {
	f.Add("a special request", "%spec_al%st")
	f.Add("\x80é\xff", "_%\x80_")
	f.Fuzz(func(t *testing.T, s, pattern string) {
		if _, err := try(func() bool { return ILike(new(Buffer), s, CompileILike(pattern, "!")) }); err != nil {
			require.True(t, strings.HasSuffix(pattern, "!"))
		}
		if utf8.ValidString(s) && utf8.ValidString(pattern) && len(pattern) < 200 {
			checkLike(t, s, pattern)
		}
	})
}

func BenchmarkLike(b *testing.B) {
	p := CompileLike("%special%requests%", "")
	for b.Loop() {
		Like("carefully final deposits detect slyly special packages", p)
	}
}

func BenchmarkSubstring(b *testing.B) {
	for b.Loop() {
		Substring("25-989-741-2988", 1, 2)
	}
}
