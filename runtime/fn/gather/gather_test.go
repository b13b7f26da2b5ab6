package gather

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// States are copied over each other, added to and merged at random, and none may lose its values.
func TestCopiesOfABagAreIndependent(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var bags [4]Words
	var want [4][]int64
	for range 5000 {
		switch i, j := r.IntN(4), r.IntN(4); {
		case len(want[i]) > 2000:
			bags[i], want[i] = Words{}, nil
		case i == j:
			for range 1 + r.IntN(2)*r.IntN(300) {
				v := r.Int64()
				bags[i].Add(v)
				want[i] = append(want[i], v)
			}
		case r.IntN(2) == 0:
			bags[i], want[i] = bags[j], slices.Clone(want[j])
		default:
			bags[i].Merge(&bags[j])
			want[i] = append(want[i], want[j]...)
		}
		for i := range bags {
			require.True(t, slices.Equal(want[i], unpack[int64](bags[i].Result())))
		}
	}
}

func TestNthAgreesWithSorting(t *testing.T) {
	r, b := rand.New(rand.NewPCG(1, 1)), new(fn.Buffer)
	for _, n := range []int{1, 2, 9, 10, 33, 500, minSampled, 30_000} {
		for _, draw := range []func(i int) int64{
			func(int) int64 { return int64(r.Uint64()) }, func(int) int64 { return r.Int64N(3) }, func(int) int64 { return 7 },
			func(int) int64 { return math.MaxInt64 - r.Int64N(2) }, func(i int) int64 { return int64(-i) }, func(i int) int64 { return int64(min(i, n-i)) },
		} {
			values := make([]int64, n)
			for i := range values {
				values[i] = draw(i)
			}
			before, sorted := slices.Clone(values), slices.Sorted(slices.Values(values))
			for step := range 41 {
				k := step * (n - 1) / 40
				at, next := nth(b, values, k)
				require.Equal(t, sorted[k], at)
				require.True(t, k == n-1 || sorted[k+1] == next)
			}
			require.True(t, slices.Equal(before, values))
		}
	}
}

func TestDiscreteQuantilesOfDecimalFractions(t *testing.T) {
	for percent := 1; percent <= 100; percent++ {
		require.Equal(t, percent-1, discrete(100, float64(percent)/100))
	}
}

func checkKeys[T any](t *testing.T, keyOf func(*fn.Buffer, T, bool) string, ascending ...T) {
	b := new(fn.Buffer)
	for i, x := range ascending {
		for j, y := range ascending {
			// What follows a key must not matter unless the keys are equal.
			require.Equal(t, cmp.Or(cmp.Compare(i, j), 1), strings.Compare(keyOf(b, x, false)+NullLast, keyOf(b, y, false)+NullFirst))
			require.Equal(t, cmp.Or(cmp.Compare(j, i), 1), strings.Compare(keyOf(b, x, true)+NullLast, keyOf(b, y, true)+NullFirst))
		}
	}
}

func TestSortKeys(t *testing.T) {
	checkKeys(t, WordKey, math.MinInt64, -1, 0, 255, 256, math.MaxInt64)
	checkKeys(t, WideKey, value.Int128{Hi: -2}, value.Widen(-1), value.Widen(0), value.Int128{Lo: 1 << 63}, value.Int128{Hi: 1})
	checkKeys(t, TextKey, "", "\x00", "\x00\x00", "\x00\x01", "\x01", "a", "a\x00", "ab", "\xff")
}
