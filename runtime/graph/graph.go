// Package graph is property graphs on datasets, with message passing, Pregel, and the
// usual algorithms.
//
// Vertices are an indexed dataset. Each partition of it has a block with the edges that
// end at its vertices, and a mirror for each vertex at which those edges start. A round
// ships values to mirrors, and every vertex then reads its messages where it lies.
package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/rdd"
)

// A Graph is directed, with a V at each vertex and an E on each edge. It may have loops
// and parallel edges. Like a dataset it never changes, and carries a failure along to
// the action that meets it.
type Graph[V, E any] struct {
	vertices indexed.Dataset[int64, V]

	// All edges are in each side: at their targets, and at their sources. A side is built
	// when first read, and shared by all graphs that differ only in their vertices' values.
	in, out side[E]
}

// A Vertex is an ID, which may be any int64, and its value.
type Vertex[V any] struct {
	ID    int64
	Value V
}

// An Edge leads from one vertex to another.
type Edge[E any] struct {
	Source, Target int64
	Value          E
}

// A Triplet is an edge with the values of its ends.
type Triplet[V, E any] struct {
	Source, Target Vertex[V]
	Value          E
}

// A Direction chooses among the edges of a vertex.
type Direction uint8

// The directions.
const (
	Out Direction = iota
	In
	Both
)

// Vertices returns each ID with its value, partitioned by ID.
func (g Graph[V, E]) Vertices() rdd.Dataset[rdd.Pair[int64, V]] { return g.vertices.Rows() }

// Indexed returns the vertices, for lookups and sparse joins.
func (g Graph[V, E]) Indexed() indexed.Dataset[int64, V] { return g.vertices }

// Edges returns the edges.
func (g Graph[V, E]) Edges() rdd.Dataset[Edge[E]] { return g.in.edges() }

// Triplets returns each edge with its ends.
func Triplets[V, E any](g Graph[V, E]) rdd.Dataset[Triplet[V, E]] {
	tables, arrivals := use(tablesOf(g.vertices)), newCourier[V](g.in).ship(everyone(g.vertices))
	return rdd.Define(g.ctx(), rdd.Definition[Triplet[V, E]]{
		Name:         "graph.Triplets",
		Dependencies: arrivals.after(tables),
		Compute: func(t *rdd.Task, emit func([]Triplet[V, E]) bool) error {
			arrivals.open(t, func(v *view[V, E]) { v.triplets(tables.own(t), emit) })
			return nil
		},
	})
}

// triplets emits the edges of a view in order, as copies that a function may change.
func (v *view[V, E]) triplets(table *table[V], emit func([]Triplet[V, E]) bool) {
	emitRuns(v.starts, emit, func(batch []Triplet[V, E], row int, from, to uint32) []Triplet[V, E] {
		target := Vertex[V]{table.Key(v.receivers[row]), table.Value(v.receivers[row])}
		for e := from; e < to; e++ {
			batch = append(batch, Triplet[V, E]{v.sender(v.senders[e]), target, v.values[e]})
		}
		return batch
	})
}

const batchRows = 1024

// emitRuns has fill append the members of each row to batches, a run at a time, and emits deep copies.
func emitRuns[T any](starts []uint32, emit func([]T) bool, fill func(batch []T, row int, from, to uint32) []T) {
	batch, copier := make([]T, 0, batchRows), deepcopy.For[T]()
	for row := range len(starts) - 1 {
		for from := starts[row]; from < starts[row+1]; {
			to := from + min(starts[row+1]-from, uint32(batchRows-len(batch)))
			if batch, from = fill(batch, row, from, to), to; len(batch) == batchRows {
				if copier.DetachAll(batch); !emit(batch) {
					return
				}
				batch = batch[:0]
			}
		}
	}
	copier.DetachAll(batch)
	emit(batch)
}

func (g Graph[V, E]) ctx() *rdd.Ctx { return g.vertices.Parts().Ctx() }

// sidesFor returns the sides at which the messages that are sent in a direction arrive.
func (g Graph[V, E]) sidesFor(direction Direction) []side[E] {
	switch direction {
	case Out:
		return []side[E]{g.in}
	case In:
		return []side[E]{g.out}
	}
	return []side[E]{g.in, g.out}
}

// withTables returns the graph whose vertices are g's, row for row, with other values.
func withTables[V, E, U any](g Graph[V, E], tables pieces[*table[U]]) Graph[U, E] {
	return Graph[U, E]{indexed.FromParts[int64, U](tables.boxes, g.vertices.Partitioner()), g.in, g.out}
}

// broken returns a graph on which every action returns err.
func broken[V, E any](c *rdd.Ctx, err error) Graph[V, E] {
	vertices := indexed.FromParts[int64, V](rdd.Failed[box](c, err), rdd.HashPartitioner[int64](1))
	s := newSide(vertices, pieces[*block[E]]{vertices.Parts()})
	return Graph[V, E]{vertices, s, s}
}
