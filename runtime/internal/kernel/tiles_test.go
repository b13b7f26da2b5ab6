package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const testGroups, testColumns = 5, 4

func randomTiles(n int, scale float64) []Tile {
	random, tiles := rand.New(rand.NewPCG(1, uint64(n))), make([]Tile, n)
	for i := range n * TileRows {
		tiles[i/TileRows][i%TileRows] = random.NormFloat64() * scale
	}
	return tiles
}

func TestLinearKernels(t *testing.T) {
	tiles, weights := randomTiles(testGroups*testColumns, 1), []float64{0.3, -2, 7}
	got, portable := make([]Tile, testGroups), make([]Tile, testGroups)
	Combine(got, tiles, testColumns, weights, 0.1)
	combinePortable(portable, tiles, testColumns, weights, 0.1)
	require.Equal(t, portable, got)
	sums, portableSums := make([]Lanes, len(weights)), make([]Lanes, len(weights))
	AddProducts(sums, tiles, testColumns, got)
	addProductsPortable(portableSums, tiles, testColumns, got)
	require.Equal(t, portableSums, sums)

	last := 0.0
	for row := range testGroups * TileRows {
		x, i := tiles[row/TileRows*testColumns:], row%TileRows
		want := 0.1 + 0.3*x[0][i] - 2*x[1][i] + 7*x[2][i]
		assert.InDelta(t, want, got[row/TileRows][i], 1e-13)
		last += want * x[2][i]
	}
	assert.InEpsilon(t, last, sums[2].Sum(), 1e-13)
}

func TestNearest(t *testing.T) {
	tiles, centres := randomTiles(testGroups*testColumns, 1), []float64{1, 0, -1, 0, 1, 0, 0, 2, 0, -1}
	tiles[0][0] = math.MaxFloat64
	got, portable := make([]Tile, 2*testGroups), make([]Tile, 2*testGroups)
	Nearest(got[:testGroups], got[testGroups:], tiles, testColumns, centres, 2)
	nearestPortable(portable[:testGroups], portable[testGroups:], tiles, testColumns, centres, 2)
	require.Equal(t, portable, got)
	for row := 1; row < testGroups*TileRows; row++ {
		g, i := row/TileRows, row%TileRows
		var distances []float64
		for centre := range slices.Chunk(centres, 2) {
			distances = append(distances, math.Hypot(tiles[g*testColumns][i]-centre[0], tiles[g*testColumns+1][i]-centre[1]))
		}
		assert.EqualValues(t, slices.Index(distances, slices.Min(distances)), got[g][i])
		assert.InEpsilon(t, slices.Min(distances), math.Sqrt(got[testGroups+g][i]), 1e-14)
	}
}

func TestLogistic(t *testing.T) {
	for _, scale := range []float64{0, 1, 30, 1e6} {
		margins, labels := randomTiles(MaxLogisticTiles, scale), make([]Tile, 2*MaxLogisticTiles)
		for g := range margins {
			labels[2*g][g%TileRows] = 1
		}
		got, portable, want := slices.Clone(margins), slices.Clone(margins), 0.0
		loss := Logistic(got, labels, 2)
		logisticPortable(portable, labels, 2, new(Lanes), new(Lanes))
		require.Equal(t, portable, got)
		for g := range margins {
			for i, m := range margins[g] {
				want += max(m, 0) + math.Log1p(math.Exp(-math.Abs(m))) - labels[2*g][i]*m
				require.InDelta(t, 1/(1+math.Exp(-m))-labels[2*g][i], got[g][i], 1e-15)
			}
		}
		assert.InEpsilon(t, want, loss, 1e-12)
	}
}
