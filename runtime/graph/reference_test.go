package graph_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/rdd"
)

// A plain is a graph in memory, with each algorithm written straight from its definition.
type plain struct {
	ids   []int64
	edges []graph.Edge[float64]
}

// randomGraph has sparse IDs, hubs, loops, parallel edges, a long path and lone vertices.
func randomGraph(seed uint64, vertices, edges int) (p plain) {
	random := rand.New(rand.NewPCG(seed, 0))
	for range vertices {
		p.ids = append(p.ids, int64(random.Uint64()))
	}
	p.ids[vertices-1] = math.MaxInt64
	end := func() int64 { return p.ids[random.IntN(1+random.IntN(max(1, vertices*3/4)))] }
	for range edges {
		p.edges = append(p.edges, graph.Edge[float64]{Source: end(), Target: end(), Value: float64(random.IntN(20)) / 4})
	}
	for i := vertices * 7 / 10; i < vertices*8/10; i++ {
		p.edges = append(p.edges, graph.Edge[float64]{Source: p.ids[i], Target: p.ids[i+1], Value: 1})
	}
	return p
}

// load gives each vertex the value 1.
func (p plain) load(c *rdd.Ctx, options ...graph.Option) graph.Graph[int64, float64] {
	vertices := rdd.Map(rdd.Parallelize(c, p.ids), func(id int64) rdd.Pair[int64, int64] { return rdd.KV(id, int64(1)) })
	return graph.New(vertices, rdd.Parallelize(c, p.edges), -1, options...)
}

func each[V any](p plain, f func(id int64) V) map[int64]V {
	values := map[int64]V{}
	for _, id := range p.ids {
		values[id] = f(id)
	}
	return values
}

func (p plain) pageRank(rounds int) map[int64]float64 {
	n, degrees := float64(len(p.ids)), map[int64]float64{}
	for _, e := range p.edges {
		degrees[e.Source]++
	}
	ranks := each(p, func(int64) float64 { return 1 / n })
	for range rounds {
		sunk := 0.0
		for id, rank := range ranks {
			if degrees[id] == 0 {
				sunk += rank
			}
		}
		next := each(p, func(int64) float64 { return (0.15 + 0.85*sunk) / n })
		for _, e := range p.edges {
			next[e.Target] += 0.85 * ranks[e.Source] / degrees[e.Source]
		}
		ranks = next
	}
	return ranks
}

// settle calls relax on all edges until it changes nothing.
func settle[V comparable](p plain, start func(int64) V, relax func(map[int64]V, graph.Edge[float64])) map[int64]V {
	values := each(p, start)
	for before := map[int64]V(nil); !maps.Equal(before, values); {
		before = maps.Clone(values)
		for _, e := range p.edges {
			relax(values, e)
		}
	}
	return values
}

func (p plain) depths() map[int64]int64 {
	return settle(p, func(id int64) int64 { return map[bool]int64{false: graph.Unreachable}[id == p.ids[0]] }, func(d map[int64]int64, e graph.Edge[float64]) {
		if d[e.Source] < d[e.Target] {
			d[e.Target] = d[e.Source] + 1
		}
	})
}

func (p plain) distances() map[int64]float64 {
	return settle(p, func(id int64) float64 { return map[bool]float64{false: math.Inf(1)}[id == p.ids[0]] }, func(d map[int64]float64, e graph.Edge[float64]) {
		d[e.Target] = min(d[e.Target], d[e.Source]+e.Value)
	})
}

func (p plain) components() map[int64]int64 {
	return settle(p, func(id int64) int64 { return id }, func(l map[int64]int64, e graph.Edge[float64]) {
		l[e.Source], l[e.Target] = min(l[e.Source], l[e.Target]), min(l[e.Source], l[e.Target])
	})
}

func (p plain) communities(rounds int) map[int64]int64 {
	labels := each(p, func(id int64) int64 { return id })
	for range rounds {
		votes := each(p, func(int64) map[int64]int { return map[int64]int{} })
		for _, e := range p.edges {
			votes[e.Source][labels[e.Target]]++
			votes[e.Target][labels[e.Source]]++
		}
		labels = each(p, func(id int64) int64 {
			best, most := labels[id], 0
			for _, label := range slices.Sorted(maps.Keys(votes[id])) {
				if votes[id][label] > most {
					best, most = label, votes[id][label]
				}
			}
			return best
		})
	}
	return labels
}

func (p plain) triangles() (counts map[int64]int64, clustering map[int64]float64) {
	linked, neighbors := map[[2]int64]bool{}, each(p, func(int64) map[int64]bool { return map[int64]bool{} })
	for _, e := range p.edges {
		if e.Source != e.Target {
			linked[[2]int64{e.Source, e.Target}], neighbors[e.Source][e.Target], neighbors[e.Target][e.Source] = true, true, true
		}
	}
	counts = each(p, func(int64) int64 { return 0 })
	return counts, each(p, func(id int64) (share float64) {
		n := float64(len(neighbors[id]))
		for a := range neighbors[id] {
			for b := range neighbors[id] {
				if linked[[2]int64{a, b}] {
					share++
				}
				if a < b && neighbors[a][b] {
					counts[id]++
				}
			}
		}
		return share / max(1, n*(n-1))
	})
}
