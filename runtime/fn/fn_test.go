package fn

// What single calls give is tested through the function table, in package ir.
// These tests hold properties over many inputs.

import (
	"flag"
	"math"
	"math/big"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "3000") != nil {
		os.Exit(2)
	}
	m.Run()
}

// try returns the result of f, or the Error with which it panics.
func try[T any](f func() T) (result T, err Error) {
	defer func() {
		if r := recover(); r != nil {
			err = r.(Error)
		}
	}()
	return f(), nil
}

func TestCheckedArithmeticFailsJustWhenTheResultDoesNotFit(t *testing.T) {
	exact := []func(z, a, b *big.Int) *big.Int{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul}
	check := func(t require.TestingT, want *big.Int, least, most int64, f func() int64) {
		got, err := try(f)
		if want.IsInt64() && least <= want.Int64() && want.Int64() <= most {
			require.Nil(t, err)
			require.Equal(t, want.Int64(), got)
		} else {
			require.ErrorContains(t, err, "overflow")
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b")
		for i, f := range []func(a, b int64) int64{AddInt64, SubInt64, MulInt64} {
			check(t, exact[i](new(big.Int), big.NewInt(a), big.NewInt(b)), math.MinInt64, math.MaxInt64, func() int64 { return f(a, b) })
		}
		x, y := int8(a), int8(b)
		for i, f := range []func(a, b int8) int8{AddInt8, SubInt8, MulInt8} {
			check(t, exact[i](new(big.Int), big.NewInt(int64(x)), big.NewInt(int64(y))), -128, 127, func() int64 { return int64(f(x, y)) })
		}
		check(t, new(big.Int).Mul(big.NewInt(a), big.NewInt(b)), -maxNarrow, maxNarrow, func() int64 { return MulDecimalChecked(a, b, 0, 0) })
	})
}

func TestHotFunctionsInline(t *testing.T) {
	report, err := exec.Command("go", "build", "-gcflags=-m", ".").CombinedOutput()
	require.NoError(t, err, "%s", report)
	for _, name := range []string{
		"AddInt32", "SubInt32", "MulInt32", "AddInt64", "SubInt64", "MulInt64", "DivInt64", "ModInt64",
		"MulDecimalChecked", "AddWide", "SubWide", "MulWide", "ScaleUp", "Int64ToInt32", "DateToTimestamp", "Year",
		"(*Sum).Add", "(*Sum19).Add", "(*WideSum).Add", "(*FloatSum).Add", "(*Spread).Add",
	} {
		assert.Contains(t, string(report), "can inline "+name+"\n")
	}
}
