package ml

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/rdd"
)

// A KMeansModel is the centres of some clusters.
type KMeansModel struct {
	Features []string    `json:"features,omitempty"` // if they were columns
	Centers  [][]float64 `json:"centers"`

	// The points of each cluster and the sum of their squared distances, before the centres last moved.
	Sizes []int64 `json:"sizes"`
	Cost  float64 `json:"cost"`

	Rounds    int  `json:"rounds"`
	Converged bool `json:"converged"`
}

// Predict returns the number of the nearest centre. It panics at a wrong number of features,
// and at a point that has no finite distance from any centre.
func (m KMeansModel) Predict(features ...float64) (nearest int) {
	least := math.Inf(1)
	for k, center := range m.Centers {
		checkFeatures(len(features), len(center))
		if d := squaredDistance(features, center); d < least {
			nearest, least = k, d
		}
	}
	if math.IsInf(least, 1) {
		panic("ml: no centre is nearest to a point with a feature that is NaN, infinite or too large to square")
	}
	return nearest
}

func (m KMeansModel) columns() []string { return m.Features }

func squaredDistance(a, b []float64) (sum float64) {
	for j, x := range a {
		sum = math.FMA(x-b[j], x-b[j], sum)
	}
	return sum
}

// KMeansOptions say how [KMeans] fits.
type KMeansOptions struct {
	K         int         // the number of clusters
	Start     [][]float64 // the first centres, in place of K and a choice by the Seed
	Seed      uint64
	Rounds    int     // the most to run; 20 if it is zero
	Tolerance float64 // stop when no centre moves further
}

// KMeans clusters points by Lloyd's algorithm. If there are fewer distinct points than K,
// there are fewer centres. A centre that is nearest to no point stays where it is.
func KMeans(p Points, o KMeansOptions) (KMeansModel, error) {
	s, err := p.summary()
	if err == nil {
		err = o.check(p.dimensions)
	}
	m := KMeansModel{Features: p.names, Centers: rdd.Capture(o.Start)}
	if err == nil && len(o.Start) == 0 {
		m.Centers, err = chooseCenters(p, o.K, o.Seed)
	}
	for ; err == nil && !m.Converged && m.Rounds < cmp.Or(o.Rounds, 20); m.Rounds++ {
		var found clusters
		if found, err = assign(p, m.Centers, s.lopsided(p.dimensions)); err == nil {
			m.Sizes, m.Cost, m.Converged = found.Sizes, found.Cost, found.move(m.Centers) <= o.Tolerance
		}
	}
	if err != nil {
		return KMeansModel{}, err
	}
	return m, nil
}

func (o KMeansOptions) check(dimensions int) error {
	switch valid := o.Rounds >= 0 && o.Tolerance >= 0; {
	case !valid:
		return fmt.Errorf("k-means cannot have %d rounds and a tolerance of %v", o.Rounds, o.Tolerance)
	case len(o.Start) == 0 && o.K < 1:
		return fmt.Errorf("k-means needs a K from 1 up, or centres to Start from; K is %d", o.K)
	case len(o.Start) > 0 && o.K != 0 && o.K != len(o.Start):
		return fmt.Errorf("the option K is %d, but Start has %d centres", o.K, len(o.Start))
	}
	for k, center := range o.Start {
		if len(center) != dimensions || math.IsNaN(squaredDistance(center, center)) {
			return fmt.Errorf("the centre Start[%d] must be %d finite numbers", k, dimensions)
		}
	}
	return nil
}

// clusters are the points that are nearest to each centre.
type clusters struct {
	Sizes   []int64
	Sums    []float64 // of each cluster's features, end to end
	Origins []float64 // what those are measured from
	Cost    float64
}

// assign finds the clusters. With relative it is slower, and sums each from its first point.
func assign(p Points, centers [][]float64, relative bool) (clusters, error) {
	d := p.dimensions
	zero := clusters{Sizes: make([]int64, len(centers)), Sums: make([]float64, len(centers)*d), Origins: make([]float64, len(centers)*d)}
	return pass(p, "ml.KMeans", zero, func(*rdd.Task) func(*clusters, *block) {
		n := newNeighbours(centers)
		return func(c *clusters, b *block) {
			b.steps(func(tiles []kernel.Tile, rows int) {
				n.find(tiles, rows)
				for g := range groupsFor(rows) {
					if group, which := tiles[g*(d+1):][:d], n.which[g][:min(tileRows, rows-g*tileRows)]; relative {
						c.addRelative(group, which, &n.distances[g])
					} else {
						c.add(group, which, &n.distances[g])
					}
				}
			})
		}
	}, func(a, b clusters) clusters {
		for k, size := range b.Sizes {
			for i := k * d; i < (k+1)*d; i++ {
				if a.Sizes[k] == 0 {
					a.Origins[i] = b.Origins[i]
				}
				a.Sums[i] += b.Sums[i] + float64(float64(size)*(b.Origins[i]-a.Origins[i]))
			}
			a.Sizes[k] += size
		}
		a.Cost += b.Cost
		return a
	})
}

// add puts each row of a group into its cluster.
func (c *clusters) add(group []kernel.Tile, which []float64, distances *kernel.Tile) {
	var buffer [tileRows]int
	starts, sums, cost := buffer[:len(which)], c.Sums, 0.0
	for i, number := range which {
		k := int(number)
		starts[i], cost = k*len(group), cost+distances[i]
		c.Sizes[k]++
	}
	c.Cost += cost
	for ; len(group) >= 4; group, sums = group[4:], sums[4:] {
		x := (*[4]kernel.Tile)(group)
		for i, start := range starts {
			s := (*[4]float64)(sums[start : start+4])
			s[0], s[1], s[2], s[3] = s[0]+x[0][i], s[1]+x[1][i], s[2]+x[2][i], s[3]+x[3][i]
		}
	}
	for j := range group {
		x, sums := &group[j], sums[j:]
		for i, start := range starts {
			sums[start] += x[i]
		}
	}
}

func (c *clusters) addRelative(group []kernel.Tile, which []float64, distances *kernel.Tile) {
	for i, number := range which {
		k := int(number)
		origin, sums := c.Origins[k*len(group):][:len(group)], c.Sums[k*len(group):][:len(group)]
		if c.Sizes[k] == 0 {
			for j := range group {
				origin[j] = group[j][i]
			}
		}
		for j := range group {
			sums[j] += group[j][i] - origin[j]
		}
		c.Sizes[k], c.Cost = c.Sizes[k]+1, c.Cost+distances[i]
	}
}

// move puts each centre at the mean of its cluster, and returns the furthest that one has gone.
func (c *clusters) move(centers [][]float64) (furthest float64) {
	for k, old := range centers {
		if c.Sizes[k] > 0 {
			centers[k] = slices.Clone(c.Sums[k*len(old):][:len(old)])
			for j := range old {
				centers[k][j] = c.Origins[k*len(old)+j] + centers[k][j]/float64(c.Sizes[k])
			}
			furthest = max(furthest, squaredDistance(old, centers[k]))
		}
	}
	return math.Sqrt(furthest)
}

// neighbours finds the nearest centre for each row of a step.
type neighbours struct {
	centers          []float64
	dimensions       int
	which, distances [stepGroups]kernel.Tile
}

func newNeighbours(centers [][]float64) *neighbours {
	return &neighbours{centers: slices.Concat(centers...), dimensions: len(centers[0])}
}

func (n *neighbours) find(tiles []kernel.Tile, rows int) {
	kernel.Nearest(n.which[:groupsFor(rows)], n.distances[:], tiles, n.dimensions+1, n.centers, n.dimensions)
}
