package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// Degrees returns the graph with each vertex's number of edges in a direction.
func Degrees[V, E any](g Graph[V, E], direction Direction) Graph[int64, E] {
	tables, blocks, routings := use(tablesOf(g.vertices)), use(g.in.blocks), use(g.in.routings)
	return withTables(g, define(g.ctx(), "graph.Degrees", []rdd.Dependency{tables, blocks, routings}, func(t *rdd.Task) *table[int64] {
		r, starts := routings.own(t), blocks.own(t).starts
		degrees := mem.Make[int64](len(r.farDegrees))
		if direction != In {
			copy(degrees, r.farDegrees)
		}
		for row := 0; direction != Out && row < len(r.receivers); row++ {
			degrees[r.receivers[row]] += int64(starts[row+1] - starts[row])
		}
		return indexed.WithValues(tables.own(t), degrees)
	}))
}

// MapNeighbors returns the graph with f of each vertex, of the source of each edge that
// leads to it, and of the target of each that leaves it. The function may change the two
// slices, but not the memory that any vertex's value refers to.
func MapNeighbors[V, E, U any](g Graph[V, E], f func(v Vertex[V], sources, targets []Vertex[V]) U) Graph[U, E] {
	tables, senders := use(tablesOf(g.vertices)), everyone(g.vertices)
	fromSources, fromTargets := newCourier[V](g.in).ship(senders), newCourier[V](g.out).ship(senders)
	return withTables(g, define(g.ctx(), "graph.MapNeighbors", fromTargets.after(fromSources.after(tables)...), func(t *rdd.Task) *table[U] {
		table, f, copier := tables.own(t), rdd.Bind(t, f), deepcopy.For[U]()
		ids, values, results := table.Keys(), table.Values(), mem.Make[U](table.Len())
		fromSources.open(t, func(in *view[V, E]) {
			fromTargets.open(t, func(out *view[V, E]) {
				sources, targets := in.neighbors(len(ids)), out.neighbors(len(ids))
				for i := 0; i < len(ids) && (i%64 > 0 || t.Context().Err() == nil); i++ { // a cancelled task's result is dropped
					results[i] = f(Vertex[V]{ids[i], values[i]}, sources(i), targets(i))
					copier.Detach(&results[i]) // it may refer to the slices
				}
			})
		})
		return indexed.WithValues(table, results)
	}))
}

// neighbors returns a function that lists the senders of a vertex, until its next call.
func (v *view[V, E]) neighbors(vertices int) func(vertex int) []Vertex[V] {
	rowPlusOne := mem.Make[uint32](vertices)
	for row, vertex := range v.receivers {
		rowPlusOne[vertex] = uint32(row) + 1
	}
	var list []Vertex[V]
	return func(vertex int) []Vertex[V] {
		list = list[:0]
		if next := rowPlusOne[vertex]; next > 0 {
			for _, sender := range v.senders[v.starts[next-1]:v.starts[next]] {
				list = append(list, v.sender(sender))
			}
		}
		return list
	}
}
