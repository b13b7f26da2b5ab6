package elementary

import "math"

const (
	expSteps = 128
	// Within this, neither a power of e nor its table's entry leaves the normal floats.
	expLimit = 700
)

// Entry j is about 2^(j/128). Its logarithm falls short of j·ln(2)/128 by the rest.
var powers = func() (table [expSteps]struct{ power, rest float64 }) {
	for j := range table {
		n := float64(j) / expSteps
		power := float64(float32(math.Exp2(n))) // so short that it is the same on every machine
		power *= 1 + expRest(power, n)
		table[j].power, table[j].rest = power, expRest(power, n)
	}
	return table
}()

func expRest(power, n float64) float64 {
	log := seriesLog(power)
	return (n*ln2Hi - log.hi) + (n*ln2Lo - log.lo)
}

func exp(x pair) float64 {
	shifted := x.hi*(expSteps/math.Ln2) + rounder // its low bits are the nearest whole number
	n, steps := shifted-rounder, math.Float64bits(shifted)
	entry := &powers[steps%expSteps]
	r := (x.hi - n*(ln2Hi/expSteps)) + (x.lo + entry.rest - n*(ln2Lo/expSteps))
	scale := math.Float64frombits(math.Float64bits(entry.power) + steps/expSteps<<52)
	r2 := r * r
	return scale + scale*(r+r2*((1.0/2+r*(1.0/6))+r2*(1.0/24+r*(1.0/120))))
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	if math.Abs(x) < expLimit {
		return exp(pair{x, 0})
	}
	half := math.Exp(x / 2) // on amd64, math.Exp overflows too soon
	return half * half
}

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	return pow(x, y)
}

func pow(x, y float64) float64 {
	switch {
	case isNormal(x) && y == 0.5:
		return math.Sqrt(x)
	case isNormal(x):
		if exponent := log(x).times(pair{y, 0}); math.Abs(exponent.hi) < expLimit {
			return exp(exponent)
		}
	case x < 0 && math.Abs(y) < 1<<53 && y == math.Trunc(y):
		return float64(1-2*(int64(y)&1)) * pow(-x, y)
	}
	return math.Pow(x, y)
}
