package graph

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// An Option says how a graph is laid out.
type Option func(*layout)

type layout struct{ partitioner rdd.Partitioner[int64] }

// Partitions sets the number of partitions. By default the number of edges decides.
func Partitions(n int) Option {
	return func(l *layout) { l.partitioner = rdd.HashPartitioner[int64](n) }
}

// New returns the graph of some vertices and edges. Of vertices with the same ID, the
// last counts. An end of an edge that is not among them gets the value missing.
//
// Unless it is given Partitions, it shuffles the edges at once, to count them.
func New[V, E any](vertices rdd.Dataset[rdd.Pair[int64, V]], edges rdd.Dataset[Edge[E]], missing V, options ...Option) Graph[V, E] {
	var l layout
	for _, option := range options {
		option(&l)
	}
	if l.partitioner != nil {
		return assemble(vertices, rdd.PartitionBy(keyedBy(edges, In, nil), l.partitioner), missing, l.partitioner)
	}
	count := rdd.NewCounter(edges.Ctx())
	fine := rdd.PartitionBy(keyedBy(edges, In, count), nil)
	most, err := fine.Partitions()
	if err != nil {
		return broken[V, E](edges.Ctx(), err)
	}
	// Partitions by hash nest, so joining neighbours gives those of a coarser partitioner.
	n := min(most, partitionsFor(count.Value()))
	return assemble(vertices, fine.Coalesce(n), missing, rdd.HashPartitioner[int64](n))
}

// FromEdges returns the graph whose vertices are the ends of the edges, all with one value.
func FromEdges[V, E any](edges rdd.Dataset[Edge[E]], value V, options ...Option) Graph[V, E] {
	return New(rdd.Parallelize[rdd.Pair[int64, V]](edges.Ctx(), nil).Coalesce(1), edges, value, options...)
}

// Undirected returns each edge and its reverse, which is how a graph holds an edge with
// no direction. A loop is its own reverse.
func Undirected[E any](edges rdd.Dataset[Edge[E]]) rdd.Dataset[Edge[E]] {
	return rdd.MapBatches(edges, "graph.Undirected", false, func(*rdd.Task) func(in, out []Edge[E]) []Edge[E] {
		return func(in, out []Edge[E]) []Edge[E] {
			for _, e := range in {
				if out = append(out, e); e.Source != e.Target {
					out = append(out, Edge[E]{e.Target, e.Source, rdd.Capture(e.Value)})
				}
			}
			return out
		}
	})
}

// Each further partition adds mirrors, so there are only as many as keep a machine busy,
// until each has over a million edges.
const (
	smallestBlock = 1 << 15
	usualBlock    = 1 << 20
	fewBlocks     = 16
)

func partitionsFor(edges int64) int {
	n := max(1, min(edges/smallestBlock, fewBlocks), edges/usualBlock)
	return 1 << (bits.Len64(uint64(n)) - 1)
}

// A link is an edge under the ID of its near end: the one in whose partition it lies.
type link[E any] = rdd.Pair[int64, farEnd[E]]

type farEnd[E any] struct {
	Value E // first, because Go pads a last field of no size
	ID    int64
}

// keyedBy returns the edges as the In or Out edges of vertices. It may count them.
func keyedBy[E any](edges rdd.Dataset[Edge[E]], direction Direction, count *rdd.Counter) rdd.Dataset[link[E]] {
	return rdd.MapBatches(edges, "edges", false, func(t *rdd.Task) func([]Edge[E], []link[E]) []link[E] {
		return func(in []Edge[E], out []link[E]) []link[E] {
			if count != nil {
				count.In(t).Add(int64(len(in)))
			}
			for i := range in {
				near, far := in[i].Target, in[i].Source
				if direction == Out {
					near, far = far, near
				}
				out = append(out, link[E]{Key: near, Value: farEnd[E]{in[i].Value, far}})
			}
			return out
		}
	})
}

// assemble makes a graph of edges that p has placed by their targets.
func assemble[V, E any](vertices rdd.Dataset[rdd.Pair[int64, V]], links rdd.Dataset[link[E]], missing V, p rdd.Partitioner[int64]) Graph[V, E] {
	if _, err := links.RDD(); err != nil {
		return broken[V, E](links.Ctx(), err)
	}
	missing = rdd.Capture(missing)
	built := blocksOf(links, p)
	blocks, wanted, given := use(built), requestMirrors(built, p.Partitions()), rdd.Shuffle(vertices, p)
	tables := define(links.Ctx(), "graph vertices", []rdd.Dependency{blocks, wanted, given}, func(t *rdd.Task) *table[V] {
		e, near := new(table[V]).Edit(), blocks.own(t).nearIDs
		e.Grow(len(near))
		rows := e.Insert(nil, near)
		for _, r := range wanted.letters(t) {
			rows = e.Insert(rows[:0], r.ids)
		}
		ends := e.Table()
		values := mem.Make[V](ends.Len())
		for i := range values {
			values[i] = missing
		}
		e = indexed.WithValues(ends, values).Edit()
		var ids []int64
		var own []V
		for batch := range given.Batches(t, t.Partition()) {
			ids, own = ids[:0], own[:0]
			for _, v := range batch {
				ids, own = append(ids, v.Key), append(own, v.Value)
			}
			rows = e.Insert(rows[:0], ids)
			e.Set(rows, own)
		}
		return e.Table()
	})
	all := indexed.FromParts[int64, V](tables.boxes, p)
	return withIn(all, newSide(all, built))
}

// withIn makes a graph of its in-edges.
func withIn[V, E any](vertices indexed.Dataset[int64, V], in side[E]) Graph[V, E] {
	p := vertices.Partitioner()
	if _, err := in.blocks.boxes.RDD(); err != nil {
		return broken[V, E](in.blocks.ctx(), err)
	}
	return Graph[V, E]{vertices, in, newSide(vertices, blocksOf(rdd.PartitionBy(keyedBy(in.edges(), Out, nil), p), p))}
}
