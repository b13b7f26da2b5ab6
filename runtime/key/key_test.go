package key

import (
	"cmp"
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/value"
)

func init() { _ = flag.Set("rapid.seed", "1") } // the command line can give another

func TestFloatOrdersAsSQL(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Float64().Draw(t, "a"), rapid.Float64().Draw(t, "b")
		require.Equal(t, cmp.Compare(a, b), cmp.Compare(Float(a), Float(b)))
	})
	assert.Equal(t, Float(0), Float(math.Copysign(0, -1)))
	assert.Equal(t, Float(math.NaN()), Float(math.Copysign(math.NaN(), -1)))
	assert.IsIncreasing(t, []int64{Float(math.Inf(-1)), Float(-math.MaxFloat64), Float(math.Inf(1)), Float(math.NaN())})
}

func TestRanksNeverFall(t *testing.T) {
	wides := rapid.Custom(func(t *rapid.T) value.Int128 {
		return value.Int128{Hi: rapid.Int64Range(-2, 2).Draw(t, "hi"), Lo: uint64(rapid.Int64().Draw(t, "lo"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		s, u := rapid.String().Draw(t, "s"), rapid.String().Draw(t, "u")
		require.LessOrEqual(t, StringRank(min(s, u)), StringRank(max(s, u)))

		a, b := wides.Draw(t, "a"), wides.Draw(t, "b")
		if cmp.Or(cmp.Compare(a.Hi, b.Hi), cmp.Compare(a.Lo, b.Lo)) > 0 {
			a, b = b, a
		}
		require.LessOrEqual(t, WideRank(a), WideRank(b))
	})
}

// Workers in different processes must send a key to the same partition.
func TestHashesAreFixed(t *testing.T) {
	assert.EqualValues(t, 0x2d06800538d394c2, HashString(""))
	assert.Equal(t, uint64(0x9E3779B97F4A7C15), Mix(0, Bool(true)))
	assert.NotEqual(t, Mix(Mix(0, 1), 2), Mix(Mix(0, 2), 1))
	assert.NotEqual(t, HashWide(value.Int128{Lo: 1}), HashWide(value.Int128{Hi: 1}))
}
