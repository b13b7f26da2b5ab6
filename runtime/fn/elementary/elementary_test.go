package elementary

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }

// taylor sums the terms of exp(x) from the first on, taking every step-th and, if that is 2, alternating signs.
func taylor(x *big.Float, first, step int) *big.Float {
	total, term := precise(0), precise(1)
	for n := range 90 {
		if n >= first && (n-first)%step == 0 {
			if total.Add(total, term); step == 2 {
				term.Neg(term)
			}
		}
		term.Quo(term.Mul(term, x), precise(float64(n+1)))
	}
	return total
}

func preciseExp(x *big.Float) *big.Float {
	y := taylor(precise(0).Quo(x, precise(1024)), 0, 1)
	for range 10 {
		y.Mul(y, y)
	}
	return y
}

// preciseLog takes one of Newton's steps.
func preciseLog(x float64) *big.Float {
	y := precise(math.Log(x))
	step := precise(0).Quo(precise(x), preciseExp(y))
	return y.Add(y, step.Sub(step, precise(1)))
}

func TestErrorsAreWithinTheLastPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	around := func(size float64) float64 { return (2*random.Float64() - 1) * size }
	within := func(ulps float64, got float64, want *big.Float, call string, x float64) {
		off, _ := want.Sub(want, precise(got)).Float64()
		require.LessOrEqual(t, math.Abs(off), ulps*(math.Nextafter(math.Abs(got), math.Inf(1))-math.Abs(got)), "%s of %v", call, x)
	}
	for range 150 {
		for _, size := range []float64{1e-6, 0.01, 1, 8, 690} {
			x := around(size)
			within(0.52, Exp(x), preciseExp(precise(x)), "exp", x)
			positive := math.Exp(x) * (1 + around(1e-9))
			within(0.52, Ln(positive), preciseLog(positive), "ln", positive)
			y := around(min(30, 690/size))
			within(0.7, Pow(positive, y), preciseExp(precise(0).Mul(preciseLog(positive), precise(y))), "a power", positive)
			if size < 10 {
				within(0.9, Sin(x), taylor(precise(x), 1, 2), "sin", x)
				within(0.9, Cos(x), taylor(precise(x), 0, 2), "cos", x)
			}
			far := x * 3e5
			require.InDelta(t, math.Sin(far), Sin(far), 1e-15)
		}
	}
}

func TestExactResults(t *testing.T) {
	for n := -307; n <= 308; n++ {
		x, err := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
		require.NoError(t, err)
		require.Equal(t, float64(n), Log10(x))
	}
	for n := -1074; n < 1024; n++ {
		require.Equal(t, float64(n), Log2(math.Ldexp(1, n)))
		require.Equal(t, math.Ldexp(1, n), Pow(2, float64(n)))
	}
	for base := -40.0; base <= 40; base++ {
		for n, power := 0.0, 1.0; math.Abs(power) < 1<<53 && n < 60; n, power = n+1, power*base {
			require.Equal(t, power, Pow(base, n), "%v to the %v", base, n)
		}
		require.Equal(t, math.Abs(base), Pow(base*base, 0.5))
	}
	assert.Equal(t, 1.2246467991473532e-16, Sin(math.Pi))
	assert.Equal(t, 6.123233995736766e-17, Cos(math.Pi/2))
	assert.InEpsilon(t, 1.3549863193146328e308, Exp(709.5), 1e-15)
	assert.Equal(t, -744.4400719213812, Ln(math.SmallestNonzeroFloat64))
}

func TestSpecialCasesAreThoseOfMath(t *testing.T) {
	same := func(want, got float64) {
		t.Helper()
		assert.True(t, math.Float64bits(want) == math.Float64bits(got) || math.IsNaN(want) && math.IsNaN(got), "%v, not %v", got, want)
	}
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range special {
		same(math.Exp(x), Exp(x))
		same(math.Log(x), Ln(x))
		same(math.Log10(x), Log10(x))
		same(math.Sin(x), Sin(x))
		same(math.Cos(x), Cos(x))
		for _, y := range append(special, 1, -1, 2, -3, 0.5, 1e300) {
			same(math.Pow(x, y), Pow(x, y))
			same(math.Pow(y, x), Pow(y, x))
		}
	}
	same(math.NaN(), Ln(-1))
	same(math.NaN(), Pow(-8, 1.0/3))
}
