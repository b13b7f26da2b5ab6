package value

import (
	"flag"
	"math"
	"math/big"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "5000") != nil {
		os.Exit(2)
	}
	m.Run()
}

func (a Int128) big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.Lo))
}

var anyInt128 = rapid.OneOf(
	rapid.Map(rapid.Int64(), Widen),
	rapid.Custom(func(t *rapid.T) Int128 { return Int128{rapid.Uint64().Draw(t, "lo"), rapid.Int64().Draw(t, "hi")} }),
	rapid.SampledFrom([]Int128{{0, math.MinInt64}, {math.MaxUint64, math.MaxInt64}, {0, 1}, {0, -1}, {1 << 63, 0}, {math.MaxUint64, 1}}),
)

func TestInt128AgreesWithBigInt(t *testing.T) {
	limit := new(big.Int).Lsh(big.NewInt(1), 127)
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyInt128.Draw(t, "a"), anyInt128.Draw(t, "b")
		check := func(want *big.Int) func(Int128, bool) {
			return func(got Int128, ok bool) {
				require.Equal(t, want.Cmp(limit) < 0 && want.CmpAbs(limit) <= 0, ok)
				if ok {
					require.Equal(t, want.String(), got.big().String())
				}
			}
		}
		check(new(big.Int).Add(a.big(), b.big()))(a.Add(b))
		check(new(big.Int).Sub(a.big(), b.big()))(a.Sub(b))
		check(new(big.Int).Mul(a.big(), b.big()))(a.Mul(b))
		if b != (Int128{}) && b != Widen(-1) {
			q, r := a.QuoRem(b)
			check(new(big.Int).Quo(a.big(), b.big()))(q, true)
			check(new(big.Int).Rem(a.big(), b.big()))(r, true)
		}
		require.Equal(t, a.big().Cmp(b.big()), a.Compare(b))
		require.Equal(t, a.big().String(), string(AppendWideDecimal(nil, a, 0)))
		f, _ := a.big().Float64()
		require.InDelta(t, f, a.Float64(), math.Abs(f)/(1<<51))
	})
}

func TestPowersOfTen(t *testing.T) {
	for n := range MaxDigits + 1 {
		power := WidePow10(n)
		require.Equal(t, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil).String(), power.big().String())
		below, _ := power.Sub(Widen(1))
		require.True(t, below.Fits(n) && below.Neg().Fits(n))
		require.False(t, power.Fits(n) || power.Neg().Fits(n))
	}
	require.False(t, Int128{Hi: math.MinInt64}.Fits(MaxDigits))
}
