package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// A side is all edges, each in the partition of the same one of its ends, and the indexes
// over them. Each is cached once a task has asked for it.
type side[E any] struct {
	partitions int
	blocks     pieces[*block[E]]
	routings   pieces[*routing]

	// Only a round in which some vertices are silent needs these.
	mirrorsByVertex pieces[*lists[place]]
	edgesByMirror   pieces[*lists[uint32]]
}

// A routing ties the table of a partition's vertices to the blocks.
type routing struct {
	receivers  []uint32   // the vertex of each row of the partition's own block
	routes     [][]uint32 // for each block, the vertex of each mirror that it has from here
	farDegrees []int64    // for each vertex, the edges whose far end it is
}

// A place is a mirror, by its position in a route.
type place struct{ partition, position uint32 }

type lists[T any] struct {
	starts  []uint32
	members []T
}

func (l *lists[T]) of(i uint32) []T { return l.members[l.starts[i]:l.starts[i+1]] }

// A request names the vertices of one partition that a block has mirrors of.
type request struct {
	block   int
	ids     []int64
	degrees []uint32
}

func requestMirrors[E any](built pieces[*block[E]], partitions int) mailbox[request] {
	blocks := use(built)
	return post(built.ctx(), "graph mirrors", partitions, []rdd.Dependency{blocks}, func(t *rdd.Task, send func(int, request)) {
		b := blocks.own(t)
		for owner := range partitions {
			if from, to := b.owned[owner], b.owned[owner+1]; from < to {
				send(owner, request{t.Partition(), b.farIDs[from:to], b.degrees[from:to]})
			}
		}
	})
}

func newSide[V, E any](vertices indexed.Dataset[int64, V], built pieces[*block[E]]) side[E] {
	s := side[E]{partitions: vertices.Partitioner().Partitions(), blocks: built}
	tables, blocks, wanted := use(tablesOf(vertices)), use(built), requestMirrors(built, s.partitions)
	s.routings = define(built.ctx(), "graph routes", []rdd.Dependency{tables, blocks, wanted}, func(t *rdd.Task) *routing {
		table := tables.own(t)
		find := func(ids []int64) []uint32 { return table.Find(mem.Make[uint32](len(ids))[:0], ids) }
		r := &routing{find(blocks.own(t).nearIDs), make([][]uint32, s.partitions), mem.Make[int64](table.Len())}
		for _, request := range wanted.letters(t) {
			r.routes[request.block] = find(request.ids)
			for i, vertex := range r.routes[request.block] {
				r.farDegrees[vertex] += int64(request.degrees[i])
			}
		}
		return r
	}).cached()
	s.mirrorsByVertex = mapPieces(s.routings, "graph mirrors by vertex", func(_ *rdd.Task, r *routing) *lists[place] {
		starts, next := grouping(len(r.farDegrees), r.routes...)
		places := mem.Make[place](int(next[len(next)-1]))
		for partition, route := range r.routes {
			for position, vertex := range route {
				places[next[vertex]] = place{uint32(partition), uint32(position)}
				next[vertex]++
			}
		}
		return &lists[place]{starts, places}
	}).cached()
	s.edgesByMirror = mapPieces(built, "graph edges by mirror", func(_ *rdd.Task, b *block[E]) *lists[uint32] {
		starts, next := grouping(len(b.farIDs), b.mirrors)
		edges := mem.Make[uint32](len(b.mirrors))
		for e, mirror := range b.mirrors {
			edges[next[mirror]] = uint32(e)
			next[mirror]++
		}
		return &lists[uint32]{starts, edges}
	}).cached()
	return s
}

// withBlocks returns a side with the same shape, and other values on its edges.
func withBlocks[E, F any](s side[E], blocks pieces[*block[F]]) side[F] {
	return side[F]{s.partitions, blocks.cached(), s.routings, s.mirrorsByVertex, s.edgesByMirror}
}

// edges returns the edges, as leading from their far ends to their near ones.
func (s side[E]) edges() rdd.Dataset[Edge[E]] {
	blocks := use(s.blocks)
	return rdd.Define(s.blocks.ctx(), rdd.Definition[Edge[E]]{
		Name:         "graph.Edges",
		Dependencies: []rdd.Dependency{blocks},
		Compute: func(t *rdd.Task, emit func([]Edge[E]) bool) error {
			blocks.own(t).edges(emit)
			return nil
		},
	})
}

func (b *block[E]) edges(emit func([]Edge[E]) bool) {
	emitRuns(b.starts, emit, func(batch []Edge[E], row int, from, to uint32) []Edge[E] {
		for e := from; e < to; e++ {
			batch = append(batch, Edge[E]{b.farIDs[b.mirrors[e]], b.nearIDs[row], b.values[e]})
		}
		return batch
	})
}
