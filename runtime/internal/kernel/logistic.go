package kernel

import "math"

// MaxLogisticTiles is the most margins that Logistic takes at once.
const MaxLogisticTiles = 32

// Logistic replaces each margin by its sigmoid less its label, and returns the sum of the
// losses, log(1+exp(margin)) - label*margin. The label of group g is labels[g*stride].
//
// It takes one logarithm in all, of a product whose factors are from 1 to 2.
func Logistic(margins, labels []Tile, stride int) float64 {
	margins = margins[:len(margins):min(cap(margins), MaxLogisticTiles)]
	state := [2]Lanes{{}, {1, 1, 1, 1}}
	if !logisticVector(margins, labels, stride, &state[0], &state[1]) {
		logisticPortable(margins, labels, stride, &state[0], &state[1])
	}
	return state[0].Sum() + math.Log(state[1][0]*state[1][1]*state[1][2]*state[1][3])
}

// exp(x) is 2^k * exp(r), where k is x/ln 2 rounded, and r is what is left.
const (
	leastExponent = -700    // so that 2^k is a normal number
	rounder       = 3 << 51 // adding this leaves k in the low bits
	ln2High       = 6.93147180369123816490e-01
	ln2Low        = 1.90821492927058770002e-10
	mantissaBits  = 52
)

// taylor is exp's series, from its highest power. It is right to 2e-16 for any such r.
var taylor = [...]float64{1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}

func logisticPortable(margins, labels []Tile, stride int, sums, products *Lanes) {
	for g := range margins {
		for i, m := range &margins[g] {
			x := max(-math.Abs(m), leastExponent)
			shifted := math.FMA(x, math.Log2E, rounder)
			k := shifted - rounder
			r, e := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, x)), taylor[0]
			for _, c := range taylor[1:] {
				e = math.FMA(e, r, c)
			}
			e = math.Float64frombits(math.Float64bits(e) + math.Float64bits(shifted)<<mantissaBits)
			label, above, numerator := labels[g*stride][i], 0.0, e
			if m > 0 {
				above, numerator = m, 1
			}
			sums[i%4] += above - float64(label*m)
			products[i%4] *= 1 + e
			margins[g][i] = numerator/(1+e) - label
		}
	}
}
