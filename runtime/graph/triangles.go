package graph

import (
	"cmp"
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

// Triangles returns the number of triangles through each vertex. It ignores directions,
// loops and parallel edges.
func Triangles[V, E any](g Graph[V, E]) Graph[int64, E] {
	return closeTriangles(g, func(_ circle, c closed) int64 { return c.Triangles })
}

// Clustering returns each vertex's local clustering coefficient: the share of the ordered
// pairs of its neighbours that have an edge from the one to the other. Neighbours are the
// other vertices with an edge either way, and with fewer than two it is 0.
func Clustering[V, E any](g Graph[V, E]) Graph[float64, E] {
	return closeTriangles(g, func(own circle, c closed) float64 {
		if own.Size < 2 {
			return 0
		}
		return float64(c.Edges) / (float64(own.Size) * float64(own.Size-1))
	})
}

// A circle is a vertex's neighbours. It lists only those of a higher degree, so that each
// triangle is found once, at its lowest vertex, and no list is longer than the root of
// twice the number of edges.
type circle struct {
	Size   int
	Higher []int64 // in order
	Ways   []uint8 // for each of those, 2 if there are edges both ways, and otherwise 1
}

// closed is the triangles through a vertex, and the directed edges that lie opposite it.
type closed struct{ Triangles, Edges int64 }

func (c *closed) add(ways uint8) { c.Triangles, c.Edges = c.Triangles+1, c.Edges+int64(ways) }

type credits = []rdd.Pair[int64, closed]

func closeTriangles[V, E, U any](g Graph[V, E], result func(circle, closed) U) Graph[U, E] {
	circles := MapNeighbors(Degrees(g, Both), circleOf)
	found := rdd.FlatMap(MapNeighbors(circles, findTriangles).Vertices(), func(v rdd.Pair[int64, credits]) iter.Seq[rdd.Pair[int64, closed]] {
		return slices.Values(v.Value)
	})
	totals := rdd.ReduceByKey(found, func(a, b closed) closed { return closed{a.Triangles + b.Triangles, a.Edges + b.Edges} })
	return LeftJoinVertices(circles, totals, func(v Vertex[circle], c rdd.Null[closed]) U { return result(v.Value, c.V) })
}

// distinct sorts vertices by ID, and drops repeats.
func distinct[V any](vertices []Vertex[V]) []Vertex[V] {
	slices.SortFunc(vertices, func(a, b Vertex[V]) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(vertices, func(a, b Vertex[V]) bool { return a.ID == b.ID })
}

func circleOf(v Vertex[int64], sources, targets []Vertex[int64]) (c circle) {
	sources, targets = distinct(sources), distinct(targets)
	for len(sources)+len(targets) > 0 {
		if len(sources) == 0 || len(targets) > 0 && targets[0].ID < sources[0].ID {
			sources, targets = targets, sources
		}
		next, ways := sources[0], uint8(1)
		if sources = sources[1:]; len(targets) > 0 && targets[0].ID == next.ID {
			targets, ways = targets[1:], 2
		}
		if next.ID != v.ID {
			c.Size++
		}
		if cmp.Or(cmp.Compare(next.Value, v.Value), cmp.Compare(next.ID, v.ID)) > 0 {
			c.Higher, c.Ways = append(c.Higher, next.ID), append(c.Ways, ways)
		}
	}
	return c
}

// findTriangles returns what the triangles whose lowest vertex is v add to each of their corners.
func findTriangles(v Vertex[circle], sources, targets []Vertex[circle]) credits {
	own := v.Value
	if len(own.Higher) < 2 {
		return nil
	}
	all := make(credits, len(own.Higher)+1)
	lowest, seen := &all[len(own.Higher)], make([]bool, len(own.Higher))
	for _, neighbors := range [][]Vertex[circle]{sources, targets} {
		for _, neighbor := range neighbors {
			middle, isHigher := slices.BinarySearch(own.Higher, neighbor.ID)
			if !isHigher || seen[middle] {
				continue
			}
			seen[middle], all[middle].Key = true, neighbor.ID
			eachCommon(own.Higher, neighbor.Value.Higher, func(top, theirs int) {
				lowest.Value.add(neighbor.Value.Ways[theirs])
				all[middle].Value.add(own.Ways[top])
				all[top].Value.add(own.Ways[middle])
			})
		}
	}
	lowest.Key = v.ID
	return slices.DeleteFunc(all, func(c rdd.Pair[int64, closed]) bool { return c.Value.Triangles == 0 })
}

// eachCommon visits the places at which two sorted lists agree.
func eachCommon(a, b []int64, visit func(i, j int)) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i], b[j]
		if x == y {
			visit(i, j)
		}
		i, j = i+oneIf(x <= y), j+oneIf(y <= x) // a branch here would be a toss-up
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
