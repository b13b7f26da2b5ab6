package graph

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rddc/rddc/runtime/rdd"
)

// Unreachable is the depth of a vertex to which no path leads.
const Unreachable int64 = math.MaxInt64

// BFS returns the fewest edges on a path from the source to each vertex.
func BFS[V, E any](g Graph[V, E], source int64) Graph[int64, E] {
	return distances(g, source, Unreachable, func(from, to Vertex[int64], _ E) (int64, bool) {
		return from.Value + 1, to.Value == Unreachable
	})
}

// ShortestPaths returns the least sum of the edges' values on a path from the source to
// each vertex, or +Inf. No edge may be negative.
func ShortestPaths[V any](g Graph[V, float64], source int64) Graph[float64, float64] {
	bad, err := rdd.Filter(g.Edges(), func(e Edge[float64]) bool { return cmp.Less(e.Value, 0) }).Take(1) // NaN is less
	if len(bad) > 0 {
		err = fmt.Errorf("shortest paths need lengths from 0 up, but the edge from %d to %d has %v", bad[0].Source, bad[0].Target, bad[0].Value)
	}
	if err != nil {
		return broken[float64, float64](g.ctx(), err)
	}
	return distances(g, source, math.Inf(1), func(from, to Vertex[float64], length float64) (float64, bool) {
		return from.Value + length, from.Value+length < to.Value
	})
}

// distances spreads from the source. Improve offers only what is nearer than a vertex has.
func distances[V, E any, D int64 | float64](g Graph[V, E], source int64, far D, improve Send[D, E, D]) Graph[D, E] {
	value, err := g.vertices.Get(source)
	if err == nil && !value.Valid {
		err = fmt.Errorf("the source %d is not a vertex of the graph", source)
	}
	if err != nil {
		return broken[D, E](g.ctx(), err)
	}
	return Pregel(MapVertices(g, func(Vertex[V]) D { return far }), Out, func(round int, v Vertex[D], offer rdd.Null[D]) (D, bool) {
		if round == 0 && v.ID == source {
			return 0, true
		}
		return offer.Or(v.Value), offer.Valid
	}, improve, func(a, b D) D { return min(a, b) })
}
