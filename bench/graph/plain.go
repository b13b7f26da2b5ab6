package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

const (
	edgesEach = 16 // for each possible vertex
	rounds    = 10
)

// rmat returns Graph500's graph on up to 2^scale vertices, with their IDs shuffled.
func rmat(scale int) [][2]uint32 {
	random := rand.New(rand.NewPCG(1, 2))
	ids, edges := random.Perm(1<<scale), make([][2]uint32, edgesEach<<scale)
	for i := range edges {
		source, target := 0, 0
		for range scale {
			quadrant := quadrants[random.Uint64N(100)]
			source, target = source<<1|quadrant>>1, target<<1|quadrant&1
		}
		edges[i] = [2]uint32{uint32(ids[source]), uint32(ids[target])}
	}
	return edges
}

var quadrants = slices.Concat(make([]int, 57), slices.Repeat([]int{1, 2}, 19), slices.Repeat([]int{3}, 5))

func asText(edges [][2]uint32) (text []byte) {
	for _, e := range edges {
		text = append(strconv.AppendUint(text, uint64(e[0]), 10), ' ')
		text = append(strconv.AppendUint(text, uint64(e[1]), 10), '\n')
	}
	return text
}

// A csr is the graph as a specialist would hold it: the sources of each vertex's edges, by dense numbers.
type csr struct{ ids, degrees, starts, sources []uint32 }

func newCSR(edges [][2]uint32, scale int) (g csr) {
	numbers := make([]uint32, 1<<scale)
	for _, e := range edges {
		numbers[e[0]], numbers[e[1]] = 1, 1
	}
	for id, used := range numbers {
		if numbers[id] = uint32(len(g.ids)); used == 1 {
			g.ids = append(g.ids, uint32(id))
		}
	}
	g.degrees, g.starts, g.sources = make([]uint32, len(g.ids)), make([]uint32, len(g.ids)+2), make([]uint32, len(edges))
	for _, e := range edges {
		g.degrees[numbers[e[0]]]++
		g.starts[numbers[e[1]]+2]++
	}
	for i := range g.starts[1:] {
		g.starts[i+1] += g.starts[i]
	}
	for _, e := range edges {
		next := &g.starts[numbers[e[1]]+1]
		g.sources[*next] = numbers[e[0]]
		*next++
	}
	return g
}

// pageRank runs on all cores. Unless it shares the rank of sinks, it is GraphX's.
func (g csr) pageRank(sharesSinks bool) race.Result {
	start, n := time.Now(), len(g.ids)
	ranks, shares := slices.Repeat([]float64{1}, n), make([]float64, n)
	for range rounds {
		sunk := 0.0
		for v, rank := range ranks {
			if shares[v] = rank / float64(g.degrees[v]); g.degrees[v] == 0 && sharesSinks {
				sunk += rank
			}
		}
		var taken atomic.Int64
		var wg sync.WaitGroup
		for range runtime.GOMAXPROCS(0) {
			wg.Go(func() {
				const chunk = 4096
				for from := int(taken.Add(chunk)) - chunk; from < n; from = int(taken.Add(chunk)) - chunk {
					pull(ranks[from:min(from+chunk, n)], g.starts[from:], g.sources, shares, 0.15+0.85*sunk/float64(n))
				}
			})
		}
		wg.Wait()
	}
	return race.Result{Took: time.Since(start), Answer: g.checksum(ranks)}
}

func pull(ranks []float64, starts, sources []uint32, shares []float64, base float64) {
	for v := range ranks {
		sum := 0.0
		for _, source := range sources[starts[v]:starts[v+1]] {
			sum += shares[source]
		}
		ranks[v] = base + 0.85*sum
	}
}

func (g csr) components() string {
	labels := make([]float64, len(g.ids))
	for v, id := range g.ids {
		labels[v] = float64(id)
	}
	for changed := true; changed; {
		changed = false
		for v := range labels {
			for _, source := range g.sources[g.starts[v]:g.starts[v+1]] {
				if labels[v] != labels[source] {
					least := min(labels[v], labels[source])
					labels[v], labels[source], changed = least, least, true
				}
			}
		}
	}
	return g.checksum(labels)
}

// checksum is the mean of the IDs' last three digits, weighted by the values.
func (g csr) checksum(values []float64) string {
	weighted, sum := 0.0, 0.0
	for v, value := range values {
		weighted, sum = weighted+value*float64(g.ids[v]%1000), sum+value
	}
	return fmt.Sprintf("%.5f", weighted/max(sum, 1e-9))
}
