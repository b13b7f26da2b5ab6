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
	zero, one, infinity := *quadOf(&constants.zero), *quadOf(&constants.one), *quadOf(&constants.infinity)
	for g := range which {
		group, best, least := tiles[g*stride:][:dimensions], quadsOf(&which[g]), quadsOf(&distances[g])
		for i := range best {
			best[i], least[i] = zero, infinity
		}
		for k, rest := zero, centres; len(rest) >= dimensions; k, rest = k.Add(one), rest[dimensions:] {
			a, b, c, d := zero, zero, zero, zero
			for j := range group {
				x, centre := quadsOf(&group[j]), archsimd.BroadcastFloat64x4(rest[j])
				p, q, r, s := x[0].Sub(centre), x[1].Sub(centre), x[2].Sub(centre), x[3].Sub(centre)
				a, b, c, d = p.MulAdd(p, a), q.MulAdd(q, b), r.MulAdd(r, c), s.MulAdd(s, d)
			}
			// The numbers of the centres only rise.
			best[0], least[0] = best[0].Max(k.Masked(a.Less(least[0]))), least[0].Min(a)
			best[1], least[1] = best[1].Max(k.Masked(b.Less(least[1]))), least[1].Min(b)
			best[2], least[2] = best[2].Max(k.Masked(c.Less(least[2]))), least[2].Min(c)
			best[3], least[3] = best[3].Max(k.Masked(d.Less(least[3]))), least[3].Min(d)
		}
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func logisticVector(margins, labels []Tile, stride int, sums, products *Lanes) bool {
	if !hasFMA {
		return false
	}
	c := &constants
	zero, one, sum, product := *quadOf(&c.zero), *quadOf(&c.one), *quadOf(sums), *quadOf(products)
	for g := range margins {
		group, label := quadsOf(&margins[g]), quadsOf(&labels[g*stride])
		for i := range group {
			m := group[i]
			x := m.Min(zero.Sub(m)).Max(*quadOf(&c.least))
			shifted := x.MulAdd(*quadOf(&c.log2e), *quadOf(&c.rounder))
			k := shifted.Sub(*quadOf(&c.rounder))
			r, t := k.MulAdd(*quadOf(&c.ln2Low), k.MulAdd(*quadOf(&c.ln2High), x)), (*[len(taylor)]quad)(unsafe.Pointer(&c.taylor))
			e := t[0].MulAdd(r, t[1]).MulAdd(r, t[2]).MulAdd(r, t[3]).MulAdd(r, t[4]).MulAdd(r, t[5]).MulAdd(r, t[6]).
				MulAdd(r, t[7]).MulAdd(r, t[8]).MulAdd(r, t[9]).MulAdd(r, t[10]).MulAdd(r, t[11]).MulAdd(r, t[12])
			e = e.AsUint64x4().Add(shifted.AsUint64x4().ShiftLeft(*(*archsimd.Uint64x4)(unsafe.Pointer(&c.shift)))).AsFloat64x4()
			sum, product = sum.Add(m.Max(zero).Sub(label[i].Mul(m))), product.Mul(one.Add(e))
			group[i] = e.Max(one.Masked(m.Greater(zero))).Div(one.Add(e)).Sub(label[i])
		}
	}
	*quadOf(sums), *quadOf(products) = sum, product
	archsimd.ClearAVXUpperBits()
	return true
}
