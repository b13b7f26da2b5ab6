package column

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// drawSet returns a set with edges among the values, and the same as a test of one value.
func drawSet[T int64 | string](t *rapid.T, values *rapid.Generator[T], depth int) (Set[T], func(T) bool) {
	all, v := Set[T](opaque[T]{ranges[T]{startsIn: true}}), values.Draw(t, "edge")
	switch rapid.IntRange(0, 4+3*min(depth, 1)).Draw(t, "operator") {
	case 0:
		return all.AtLeast(v), func(x T) bool { return x >= v }
	case 1:
		return all.AtMost(v), func(x T) bool { return x <= v }
	case 2:
		return all.Above(v), func(x T) bool { return x > v }
	case 3:
		return all.Below(v), func(x T) bool { return x < v }
	case 4:
		list := rapid.SliceOfN(values, 0, 30).Draw(t, "list")
		return all.Equal(list...), func(x T) bool { return slices.Contains(list, x) }
	}
	a, inA := drawSet(t, values, depth-1)
	b, inB := drawSet(t, values, depth-1)
	if rapid.Bool().Draw(t, "union") {
		return all.Within(a, b, all.Equal(v)), func(x T) bool { return inA(x) || inB(x) || x == v }
	}
	return a.Except(b), func(x T) bool { return inA(x) && !inB(x) }
}

func checkSets[T int64 | string](values ...T) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		drawn, holds := drawSet(t, rapid.SampledFrom(values), 3)
		set := rangesOf(drawn)
		for i, v := range values {
			require.Equal(t, holds(v), set.holds(v), v)
			if verdict := set.judge(values[i/2], v); verdict != some {
				require.False(t, slices.ContainsFunc(values[i/2:i+1], func(x T) bool { return holds(x) != (verdict == every) }))
			}
		}
	})
}

func TestSetsAgreeWithComparisons(t *testing.T) {
	t.Run("integers", checkSets[int64](math.MinInt64, math.MinInt64+1, -1, 0, 1, 2, 5, math.MaxInt64-1, math.MaxInt64))
	t.Run("strings", checkSets("", "\x00", "a", "a\x00", "a\x00\x00", "ab", "b", "\xff"))
}

func TestPrefixes(t *testing.T) {
	texts := []string{"", "a", "a\xff", "a\xff\xff", "a\xffb", "ab", "b", "\xff", "\xff\xff"}
	for _, prefix := range texts {
		for _, s := range texts {
			assert.Equal(t, strings.HasPrefix(s, prefix), rangesOf(Prefixed(prefix)).holds(s), "%q %q", s, prefix)
		}
	}
	for _, pattern := range []string{"ab", "ab%c", "ab_c", "ab!%"} {
		assert.Equal(t, Prefixed("ab"), Like(pattern, "!"))
	}
}
