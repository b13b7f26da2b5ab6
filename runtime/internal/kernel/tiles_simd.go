//go:build goexperiment.simd && amd64

package kernel

import (
	"math"
	"simd/archsimd"
	"unsafe"
)

// These wait for memory, so AVX-512 would gain little.
var hasFMA = hasAVX2 && archsimd.X86.FMA()

type quad = archsimd.Float64x4

func quadsOf(t *Tile) *[4]quad { return (*[4]quad)(unsafe.Pointer(t)) }
func quadOf(l *Lanes) *quad    { return (*quad)(unsafe.Pointer(l)) }

func combineVector(out, tiles []Tile, stride int, weights []float64, bias float64) bool {
	if !hasFMA {
		return false
	}
	start := archsimd.BroadcastFloat64x4(bias)
	for g := range out {
		a, b, c, d := start, start, start, start
		group := tiles[g*stride:][:len(weights)]
		for j := range weights {
			x, w := quadsOf(&group[j]), archsimd.BroadcastFloat64x4(weights[j])
			a, b, c, d = x[0].MulAdd(w, a), x[1].MulAdd(w, b), x[2].MulAdd(w, c), x[3].MulAdd(w, d)
		}
		to := quadsOf(&out[g])
		to[0], to[1], to[2], to[3] = a, b, c, d
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func addProductsVector(sums []Lanes, tiles []Tile, stride int, factors []Tile) bool {
	if !hasFMA {
		return false
	}
	for g := range factors {
		f, group := quadsOf(&factors[g]), tiles[g*stride:][:len(sums)]
		a, b, c, d := f[0], f[1], f[2], f[3]
		for j := range sums {
			x, sum := quadsOf(&group[j]), quadOf(&sums[j])
			*sum = x[3].MulAdd(d, x[2].MulAdd(c, x[1].MulAdd(b, x[0].MulAdd(a, *sum))))
		}
	}
	archsimd.ClearAVXUpperBits()
	return true
}

// constants are in memory, because Go would make some of them with SSE instructions, which
// are very slow among vector ones.
var constants = struct {
	zero, one, infinity, least, log2e, rounder, ln2High, ln2Low Lanes
	shift                                                       [4]uint64
	taylor                                                      [len(taylor)]Lanes
}{
	one: four(1), infinity: four(math.Inf(1)), least: four(leastExponent), log2e: four(math.Log2E), rounder: four(rounder),
	ln2High: four(-ln2High), ln2Low: four(-ln2Low), shift: [4]uint64{mantissaBits, mantissaBits, mantissaBits, mantissaBits},
	taylor: func() (all [len(taylor)]Lanes) {
		for i, c := range taylor {
			all[i] = four(c)
		}
		return all
	}(),
}

func four(x float64) Lanes { return Lanes{x, x, x, x} }

func nearestVector(which, distances, tiles []Tile, stride int, centres []float64, dimensions int) bool {
	if !hasFMA {
		return false
	}
	for g := range which {
		group, best, least := tiles[g*stride:][:dimensions], quadsOf(&which[g]), quadsOf(&distances[g])
		for i := range best {
			best[i], least[i] = *quadOf(&constants.zero), *quadOf(&constants.infinity)
		}
		for k, rest := *quadOf(&constants.zero), centres; len(rest) >= len(group); k, rest = k.Add(*quadOf(&constants.one)), rest[len(group):] {
			a := *quadOf(&constants.zero)
			b, c, d, columns, centre := a, a, a, group, rest
			// Two columns a turn, and no index, because Go spends more on the turn and the addresses than on the sums.
			for ; len(columns) > 2 && len(centre) > 2; columns, centre = columns[2:], centre[2:] {
				x := vectorAt[[8]quad](columns, 0)
				p, q := archsimd.BroadcastFloat64x4(centre[0]), archsimd.BroadcastFloat64x4(centre[1])
				a, b = addSquare(addSquare(a, x[0].Sub(p)), x[4].Sub(q)), addSquare(addSquare(b, x[1].Sub(p)), x[5].Sub(q))
				c, d = addSquare(addSquare(c, x[2].Sub(p)), x[6].Sub(q)), addSquare(addSquare(d, x[3].Sub(p)), x[7].Sub(q))
			}
			for j := range columns {
				x, p := quadsOf(&columns[j]), archsimd.BroadcastFloat64x4(centre[j])
				a, b, c, d = addSquare(a, x[0].Sub(p)), addSquare(b, x[1].Sub(p)), addSquare(c, x[2].Sub(p)), addSquare(d, x[3].Sub(p))
			}
			keepNearer(&best[0], &least[0], k, a)
			keepNearer(&best[1], &least[1], k, b)
			keepNearer(&best[2], &least[2], k, c)
			keepNearer(&best[3], &least[3], k, d)
		}
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func addSquare(sum, x quad) quad { return x.MulAdd(x, sum) }

// keepNearer relies on the numbers of the centres only rising.
func keepNearer(best, least *quad, k, distance quad) {
	*best, *least = best.Max(k.Masked(distance.Less(*least))), least.Min(distance)
}

// logisticVector takes a group through three short loops. In one, the steps for a row would
// be too long a chain for the processor to overlap with the next.
func logisticVector(margins, labels []Tile, stride int, sums, products *Lanes) bool {
	if !hasFMA {
		return false
	}
	var scratch [2]Tile
	c, series, scales := &constants, quadsOf(&scratch[0]), (*[4]archsimd.Uint64x4)(unsafe.Pointer(&scratch[1]))
	zero, one, sum, product := *quadOf(&c.zero), *quadOf(&c.one), *quadOf(sums), *quadOf(products)
	for g := range margins {
		group, label := quadsOf(&margins[g]), quadsOf(&labels[g*stride])
		for i := range group {
			x := group[i].Min(zero.Sub(group[i])).Max(*quadOf(&c.least))
			shifted := x.MulAdd(*quadOf(&c.log2e), *quadOf(&c.rounder))
			k := shifted.Sub(*quadOf(&c.rounder))
			series[i] = k.MulAdd(*quadOf(&c.ln2Low), k.MulAdd(*quadOf(&c.ln2High), x))
			scales[i] = shifted.AsUint64x4().ShiftLeft(*(*archsimd.Uint64x4)(unsafe.Pointer(&c.shift)))
		}
		r0, r1, r2, r3, e0 := series[0], series[1], series[2], series[3], *quadOf(&c.taylor[0])
		e1, e2, e3 := e0, e0, e0
		for j := 1; j < len(taylor)-1; j += 2 {
			s, t := *quadOf(&c.taylor[j]), *quadOf(&c.taylor[j+1])
			e0, e1, e2, e3 = e0.MulAdd(r0, s), e1.MulAdd(r1, s), e2.MulAdd(r2, s), e3.MulAdd(r3, s)
			e0, e1, e2, e3 = e0.MulAdd(r0, t), e1.MulAdd(r1, t), e2.MulAdd(r2, t), e3.MulAdd(r3, t)
		}
		series[0], series[1], series[2], series[3] = e0, e1, e2, e3
		for i := range group {
			m, e := group[i], series[i].AsUint64x4().Add(scales[i]).AsFloat64x4()
			sum, product = sum.Add(m.Max(zero).Sub(label[i].Mul(m))), product.Mul(one.Add(e))
			group[i] = e.Max(one.Masked(m.Greater(zero))).Div(one.Add(e)).Sub(label[i])
		}
	}
	*quadOf(sums), *quadOf(products) = sum, product
	archsimd.ClearAVXUpperBits()
	return true
}
