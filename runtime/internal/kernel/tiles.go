package kernel

import "math"

// The kernels here work on a matrix in tiles. Each group of 16 rows is one Tile for each
// column, so a pass reads memory in order. A stride is the number of columns.
//
// The portable versions round just as the vector ones do, so a result is the same on any machine.

// TileRows is the number of rows in a Tile.
const TileRows = 16

// A Tile is one column of some rows.
type Tile [TileRows]float64

// Lanes are partial sums. Row i adds to lane i%4.
type Lanes [4]float64

// Sum returns the total of the lanes.
func (l *Lanes) Sum() float64 { return l[0] + l[1] + l[2] + l[3] }

// Combine sets out to the bias plus the weighted sum of the first columns, a Tile for each group.
func Combine(out, tiles []Tile, stride int, weights []float64, bias float64) {
	if !combineVector(out, tiles, stride, weights, bias) {
		combinePortable(out, tiles, stride, weights, bias)
	}
}

func combinePortable(out, tiles []Tile, stride int, weights []float64, bias float64) {
	for g := range out {
		group := tiles[g*stride:][:len(weights)]
		for i := 0; i < TileRows; i += 4 {
			a, b, c, d := bias, bias, bias, bias
			for j, w := range weights {
				x := (*Lanes)(group[j][i:])
				a, b, c, d = math.FMA(x[0], w, a), math.FMA(x[1], w, b), math.FMA(x[2], w, c), math.FMA(x[3], w, d)
			}
			out[g][i], out[g][i+1], out[g][i+2], out[g][i+3] = a, b, c, d
		}
	}
}

// AddProducts adds to each of sums the products of a column with the factors, of which
// there is a Tile for each group.
func AddProducts(sums []Lanes, tiles []Tile, stride int, factors []Tile) {
	if !addProductsVector(sums, tiles, stride, factors) {
		addProductsPortable(sums, tiles, stride, factors)
	}
}

func addProductsPortable(sums []Lanes, tiles []Tile, stride int, factors []Tile) {
	for g := range factors {
		f, group := &factors[g], tiles[g*stride:][:len(sums)]
		for j := range sums {
			x, sum := &group[j], &sums[j]
			for i := range sum {
				sum[i] = math.FMA(x[i+12], f[i+12], math.FMA(x[i+8], f[i+8], math.FMA(x[i+4], f[i+4], math.FMA(x[i], f[i], sum[i]))))
			}
		}
	}
}

// Nearest finds for each row the nearest of the centres, which are laid end to end, and
// its squared distance. A tie goes to the first.
func Nearest(which, distances, tiles []Tile, stride int, centres []float64, dimensions int) {
	if !nearestVector(which, distances, tiles, stride, centres, dimensions) {
		nearestPortable(which, distances, tiles, stride, centres, dimensions)
	}
}

func nearestPortable(which, distances, tiles []Tile, stride int, centres []float64, dimensions int) {
	for g := range which {
		group := tiles[g*stride:][:dimensions]
		for k := range len(centres) / dimensions {
			var sums Tile
			for j, c := range centres[k*dimensions:][:dimensions] {
				for i, x := range &group[j] {
					sums[i] = math.FMA(x-c, x-c, sums[i])
				}
			}
			for i, sum := range &sums {
				if k == 0 || sum < distances[g][i] {
					which[g][i], distances[g][i] = float64(k), sum
				}
			}
		}
	}
}
