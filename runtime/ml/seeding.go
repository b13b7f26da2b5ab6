package ml

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/rdd"
)

// This is k-means|| (Bahmani et al.): a few passes draw more candidates than are needed,
// each with a chance in proportion to its squared distance from those so far. The driver
// then chooses among them by greedy k-means++.
const (
	seedingPasses = 3
	oversampling  = 2
)

func chooseCenters(p Points, k int, seed uint64) ([][]float64, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	candidates, err := draw(p, nil, 1, random.Uint64())
	for i, more := 0, candidates; err == nil && len(more) > 0 && (i < seedingPasses || len(candidates) < k); i++ {
		more, err = draw(p, candidates, oversampling*min(k, math.MaxInt32/oversampling), random.Uint64())
		candidates = append(candidates, more...)
	}
	if err != nil {
		return nil, err
	}
	found, err := assign(p, candidates, false)
	if err != nil {
		return nil, err
	}
	return chooseAmong(candidates, found.Sizes, k, random), nil
}

// A ticket is a point in a draw. The lowest numbers win, if each is an exponential variate
// divided by the point's weight (Efraimidis and Spirakis).
type ticket struct {
	Number float64
	Point  []float64
}

// best keeps the n lowest tickets of distinct points.
func best(tickets []ticket, n int) []ticket {
	slices.SortFunc(tickets, func(a, b ticket) int {
		return cmp.Or(slices.Compare(a.Point, b.Point), cmp.Compare(a.Number, b.Number))
	})
	tickets = slices.CompactFunc(tickets, func(a, b ticket) bool { return slices.Equal(a.Point, b.Point) })
	slices.SortStableFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.Number, b.Number) })
	return tickets[:min(n, len(tickets))]
}

// draw returns up to n distinct points that are not among the centres.
func draw(p Points, centers [][]float64, n int, seed uint64) (points [][]float64, err error) {
	tickets, err := pass(p, "ml seeding", nil, func(t *rdd.Task) func(*[]ticket, *block) {
		random, bar := rand.New(rand.NewPCG(seed, uint64(t.Partition()))), math.Inf(1)
		weigh := weigher(centers)
		return func(tickets *[]ticket, b *block) {
			b.steps(func(tiles []kernel.Tile, rows int) {
				weights := weigh(tiles, rows)
				for row := range rows {
					if number := random.ExpFloat64() / weights[row/tileRows][row%tileRows]; number < bar {
						*tickets = append(*tickets, ticket{number, point(tiles, p.dimensions, row)})
					}
				}
				if len(*tickets)/2 >= n {
					if *tickets = best(*tickets, n); len(*tickets) == n {
						bar = (*tickets)[n-1].Number
					}
				}
			})
		}
	}, func(a, b []ticket) []ticket { return best(append(a, b...), n) })
	for _, t := range best(tickets, n) {
		points = append(points, t.Point)
	}
	return points, err
}

// weigher gives the squared distance of each row from the centres, or 1 if there are none.
func weigher(centers [][]float64) func(tiles []kernel.Tile, rows int) []kernel.Tile {
	if len(centers) == 0 {
		return func([]kernel.Tile, int) []kernel.Tile { return ones }
	}
	n := newNeighbours(centers)
	return func(tiles []kernel.Tile, rows int) []kernel.Tile {
		n.find(tiles, rows)
		return n.distances[:]
	}
}

// chooseAmong takes up to k candidates, each of which stands for some points. Of several
// that it draws each time, it keeps the one that lowers the cost most.
func chooseAmong(candidates [][]float64, sizes []int64, k int, random *rand.Rand) (centers [][]float64) {
	costs := slices.Repeat([]float64{math.Inf(1)}, len(candidates))
	chances := make([]float64, len(candidates))
	for i, size := range sizes {
		chances[i] = float64(size)
	}
	for ; len(centers) < k && slices.Max(chances) > 0; chances = costs {
		var chosen, lowest []float64
		least := 0.0
		for range 2 + int(2*math.Log(float64(k))) {
			next, lowered, total := candidates[pickBy(chances, random)], make([]float64, len(costs)), 0.0
			for i, candidate := range candidates {
				lowered[i] = min(costs[i], float64(sizes[i])*squaredDistance(candidate, next))
				total += lowered[i]
			}
			if chosen == nil || total < least {
				chosen, lowest, least = next, lowered, total
			}
		}
		centers, costs = append(centers, chosen), lowest
	}
	return centers
}

func pickBy(chances []float64, random *rand.Rand) (winner int) {
	lowest := math.Inf(1)
	for i, chance := range chances {
		if number := random.ExpFloat64() / chance; number < lowest {
			winner, lowest = i, number
		}
	}
	return winner
}
