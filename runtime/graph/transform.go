package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// A Mapper is a function of a vertex, an edge or a triplet. It may change its argument.
type Mapper[T, U any] func(T) U

// Loop is for [rdd.Loop].
func (f Mapper[T, U]) Loop() func(in []T, out []U) []U {
	return func(in []T, out []U) []U {
		for _, item := range in {
			out = append(out, f(item))
		}
		return out
	}
}

// MapVertices returns the graph with f of each vertex as its value. It shares g's indexes.
func MapVertices[V, E, U any](g Graph[V, E], f Mapper[Vertex[V], U]) Graph[U, E] {
	return withTables(g, mapPieces(tablesOf(g.vertices), "graph.MapVertices", func(t *rdd.Task, table *table[V]) *table[U] {
		return indexed.WithValues(table, mapAll(t, f, table.Len(), func(emit func([]Vertex[V]) bool) { emitVertices(table, emit) }))
	}))
}

func emitVertices[V any](table *table[V], emit func([]Vertex[V]) bool) {
	ids, values := table.Keys(), table.Values()
	emitRuns([]uint32{0, uint32(len(ids))}, emit, func(batch []Vertex[V], _ int, from, to uint32) []Vertex[V] {
		for i := from; i < to; i++ {
			batch = append(batch, Vertex[V]{ids[i], values[i]})
		}
		return batch
	})
}

// mapAll returns f of each of n items.
func mapAll[T, U any](t *rdd.Task, f Mapper[T, U], n int, items func(emit func([]T) bool)) []U {
	results, loop := mem.Make[U](n)[:0], rdd.Loop(t, f)
	items(func(batch []T) bool {
		results = loop(batch, results)
		return true
	})
	return results
}

// MapEdges returns the graph with f of each edge as its value.
func MapEdges[V, E, F any](g Graph[V, E], f Mapper[Edge[E], F]) Graph[V, F] {
	return withIn(g.vertices, withBlocks(g.in, mapPieces(g.in.blocks, "graph.MapEdges", func(t *rdd.Task, b *block[E]) *block[F] {
		return &block[F]{b.shape, mapAll(t, f, len(b.values), b.edges)}
	})))
}

// MapTriplets is [MapEdges] for a function that also needs the values of the ends.
func MapTriplets[V, E, F any](g Graph[V, E], f Mapper[Triplet[V, E], F]) Graph[V, F] {
	tables, arrivals := use(tablesOf(g.vertices)), newCourier[V](g.in).ship(everyone(g.vertices))
	return withIn(g.vertices, withBlocks(g.in, define(g.ctx(), "graph.MapTriplets", arrivals.after(tables), func(t *rdd.Task) *block[F] {
		mapped := &block[F]{shape: arrivals.blocks.own(t).shape}
		arrivals.open(t, func(v *view[V, E]) {
			mapped.values = mapAll(t, f, len(v.values), func(emit func([]Triplet[V, E]) bool) { v.triplets(tables.own(t), emit) })
		})
		return mapped
	})))
}

// Reverse returns the graph with each edge turned round.
func (g Graph[V, E]) Reverse() Graph[V, E] { return Graph[V, E]{g.vertices, g.out, g.in} }

// JoinVertices returns the graph in which each of the rows has changed the vertex that it
// names, in order. It touches no other vertex, and passes over rows that name none.
func JoinVertices[V, E, U any](g Graph[V, E], rows rdd.Dataset[rdd.Pair[int64, U]], f func(Vertex[V], U) V) Graph[V, E] {
	g.vertices = indexed.Update(g.vertices, rows, rdd.Kernel(func(t *rdd.Task) indexed.Updater[int64, V, U] {
		f := rdd.Bind(t, f)
		return func(id int64, value rdd.Null[V], row U) rdd.Null[V] {
			if value.Valid {
				value.V = f(Vertex[V]{id, value.V}, row)
			}
			return value
		}
	}))
	return g
}

// LeftJoinVertices returns the graph with f of each vertex and of the last row that names
// it, which is NULL if none does.
func LeftJoinVertices[V, E, U, W any](g Graph[V, E], rows rdd.Dataset[rdd.Pair[int64, U]], f func(Vertex[V], rdd.Null[U]) W) Graph[W, E] {
	tables, arrived := use(tablesOf(g.vertices)), rdd.Shuffle(rows, g.vertices.Partitioner())
	return withTables(g, define(g.ctx(), "graph.LeftJoinVertices", []rdd.Dependency{tables, arrived}, func(t *rdd.Task) *table[W] {
		table, f := tables.own(t), rdd.Bind(t, f)
		matches := mem.Make[rdd.Null[U]](table.Len())
		var ids []int64
		var vertices []uint32
		for batch := range arrived.Batches(t, t.Partition()) {
			ids = mem.Sized(ids, len(batch))
			for i := range batch {
				ids[i] = batch[i].Key
			}
			vertices = table.Find(vertices[:0], ids)
			for i, vertex := range vertices {
				if vertex != indexed.Missing {
					matches[vertex] = rdd.Some(batch[i].Value)
				}
			}
		}
		results := mem.Make[W](table.Len())[:0]
		emitVertices(table, func(batch []Vertex[V]) bool {
			for _, v := range batch {
				results = append(results, f(v, matches[len(results)]))
			}
			return true
		})
		return indexed.WithValues(table, results)
	}))
}

// Subgraph returns the vertices that pass one test, and those edges between them that
// pass the other. A nil test passes all.
func Subgraph[V, E any](g Graph[V, E], keepVertex Mapper[Vertex[V], bool], keepEdge Mapper[Triplet[V, E], bool]) Graph[V, E] {
	marked := withTables(g, mapPieces(tablesOf(g.vertices), "graph.Subgraph", func(t *rdd.Task, table *table[V]) *table[rdd.Null[V]] {
		marks, test := mem.Make[rdd.Null[V]](table.Len())[:0], tester(t, keepVertex)
		emitVertices(table, func(batch []Vertex[V]) bool {
			for _, keep := range test(batch) {
				marks = append(marks, rdd.Null[V]{V: table.Value(uint32(len(marks))), Valid: keep})
			}
			return true
		})
		return indexed.WithValues(table, marks)
	}))
	kept := rdd.Filter(marked.Vertices(), func(v rdd.Pair[int64, rdd.Null[V]]) bool { return v.Value.Valid })
	links := rdd.MapBatches(Triplets(marked), "graph.Subgraph edges", false, func(t *rdd.Task) func([]Triplet[rdd.Null[V], E], []link[E]) []link[E] {
		test, copier := tester(t, keepEdge), deepcopy.For[Triplet[V, E]]()
		var between []Triplet[V, E]
		return func(in []Triplet[rdd.Null[V], E], out []link[E]) []link[E] {
			between = between[:0]
			for _, e := range in {
				if e.Source.Value.Valid && e.Target.Value.Valid {
					between = append(between, Triplet[V, E]{Vertex[V]{e.Source.ID, e.Source.Value.V}, Vertex[V]{e.Target.ID, e.Target.Value.V}, e.Value})
					out = append(out, rdd.KV(e.Target.ID, farEnd[E]{e.Value, e.Source.ID}))
				}
			}
			copier.DetachAll(between)
			n := 0
			for i, keep := range test(between) {
				if out[n] = out[i]; keep {
					n++
				}
			}
			return out[:n]
		}
	})
	return assemble(rdd.MapValues(kept, func(v rdd.Null[V]) V { return v.V }), links, *new(V), g.vertices.Partitioner())
}

// tester returns a task's loop for a test that may be nil.
func tester[T any](t *rdd.Task, test Mapper[T, bool]) func([]T) []bool {
	if test == nil {
		test = func(T) bool { return true }
	}
	loop, passed := rdd.Loop(t, test), []bool(nil)
	return func(batch []T) []bool {
		passed = loop(batch, passed[:0])
		return passed
	}
}
