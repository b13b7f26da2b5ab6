package graph

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

// LabelPropagation finds communities. Each vertex starts with its own ID, and in each
// round takes the commonest label at the other ends of its edges, the smallest on a tie.
func LabelPropagation[V, E any](g Graph[V, E], rounds int) Graph[int64, E] {
	if rounds < 0 {
		return broken[int64, E](g.ctx(), fmt.Errorf("LabelPropagation cannot run %d rounds", rounds))
	}
	vote := rdd.Kernel(func(*rdd.Task) func(v Vertex[int64], sources, targets []Vertex[int64]) int64 {
		var votes []int64
		return func(v Vertex[int64], sources, targets []Vertex[int64]) int64 {
			votes = votes[:0]
			for _, neighbors := range [][]Vertex[int64]{sources, targets} {
				for _, neighbor := range neighbors {
					votes = append(votes, neighbor.Value)
				}
			}
			return commonest(votes, v.Value)
		}
	})
	labels := MapVertices(g, func(v Vertex[V]) int64 { return v.ID })
	for range rounds {
		next := MapNeighbors(labels, vote)
		if _, err := next.vertices.Count(); err != nil {
			return broken[int64, E](g.ctx(), err)
		}
		labels.vertices.Uncache()
		labels = next
	}
	return labels
}

func commonest(votes []int64, fallback int64) int64 {
	slices.Sort(votes)
	best, most := fallback, 0
	for i, run := 0, 0; i < len(votes); i++ {
		if run++; i+1 == len(votes) || votes[i+1] != votes[i] {
			if run > most {
				best, most = votes[i], run
			}
			run = 0
		}
	}
	return best
}
