package fn

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/value"
)

// inTwoParts aggregates the values before and after a cut apart, then merges them.
func inTwoParts[S, In any](add func(*S, In), merge func(*S, *S), values []In, cut int) *S {
	var parts [2]S
	for i, v := range values {
		add(&parts[BoolToInt64(i >= cut)], v)
	}
	merge(&parts[0], &parts[1])
	return &parts[0]
}

func TestSumAndMeanAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Int64(), 1, 9).Draw(t, "values")
		cut, scale := rapid.IntRange(0, len(values)).Draw(t, "cut"), rapid.IntRange(0, 18).Draw(t, "scale")
		want, wides := new(big.Int), []value.Int128(nil)
		for _, v := range values {
			want, wides = want.Add(want, big.NewInt(v)), append(wides, value.Widen(v))
		}
		sum := inTwoParts((*Sum).Add, (*Sum).Merge, values, cut).Result()
		require.Equal(t, want.String(), showDecimal(sum, 0))
		require.Equal(t, sum, inTwoParts((*Sum19).Add, (*Sum19).Merge, wides, cut).Result())
		require.Equal(t, sum, inTwoParts((*WideSum).Add, (*WideSum).Merge, wides, cut).Result())

		count := int64(len(values))
		mean, _ := new(big.Rat).SetFrac(want, big.NewInt(count*value.Pow10(scale))).Float64()
		require.Equal(t, mean, Mean(sum, count, scale))
	})
}

func TestWideSumOverflowsByItsTotalAlone(t *testing.T) {
	most := SubWide(value.WidePow10(38), value.Widen(1))
	least := most.Neg()
	for cut := range 8 {
		require.Equal(t, most, inTwoParts((*WideSum).Add, (*WideSum).Merge, []value.Int128{most, most, most, most, least, least, least}, cut).Result())
		// Three of them wrap two words round to a value of 38 digits.
		for _, values := range [][]value.Int128{{most, value.Widen(1)}, {most, most, most}, {least, least, least}} {
			_, err := try(func() value.Int128 { return inTwoParts((*WideSum).Add, (*WideSum).Merge, values, cut).Result() })
			require.ErrorContains(t, err, "overflow")
		}
	}
}

func TestSpreadKeepsSmallDifferencesOfLargeValues(t *testing.T) {
	for cut := range 5 {
		require.InDelta(t, 90, inTwoParts((*Spread).Add, (*Spread).Merge, []float64{1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16}, cut).Result(), 1e-5)
		require.Zero(t, inTwoParts((*Spread).Add, (*Spread).Merge, []float64{math.Inf(1)}, cut).Result())
	}
}

func BenchmarkSumOfProducts(b *testing.B) {
	prices := make([]int64, 1024)
	for b.Loop() {
		var sum Sum
		for i, price := range prices {
			sum.Add(MulDecimalChecked(price, 100-int64(i&7), 2, 2))
		}
		prices[0] = int64(sum.Result().Lo & 1)
	}
}
