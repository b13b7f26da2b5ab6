package graph

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// Update gives a vertex's next value, from the merged messages that it has got, and says
// whether it is active: whether it sends, and runs in the next round even with no message.
// It may change its arguments.
type Update[V, M any] func(round int, v Vertex[V], message rdd.Null[M]) (value V, active bool)

// A VertexBatch is what [Update.Loop] works on.
type VertexBatch[V, M any] struct {
	round    int
	vertices []uint32
	ids      []int64
	values   []V
	messages []rdd.Null[M]
	active   []uint32
}

// Loop is for [rdd.Loop].
func (update Update[V, M]) Loop() func(*VertexBatch[V, M]) {
	return func(b *VertexBatch[V, M]) {
		n, round, vertices := 0, b.round, b.vertices
		ids, values, messages, active := b.ids[:len(vertices)], b.values[:len(vertices)], b.messages[:len(vertices)], b.active
		for i, vertex := range vertices {
			value, stays := update(round, Vertex[V]{ids[i], values[i]}, messages[i])
			if values[i], active[n] = value, vertex; stays {
				n++
			}
		}
		b.active = active[:n]
	}
}

// Pregel runs a program at every vertex, in rounds, until none is active.
//
// Round 0 updates all vertices, with no message. In each later round, the active ones
// send along their edges in the direction, and then those that were active or have got a
// message are updated. A round with few active vertices costs in proportion to their edges.
func Pregel[V, E, M any](g Graph[V, E], direction Direction, update Update[V, M], send Send[V, E, M], merge Merge[M]) Graph[V, E] {
	x, p := newExchange(g, direction, send, merge), &program[V, M]{update: update}
	state := mapPieces(tablesOf(g.vertices), "graph.Pregel", func(t *rdd.Task, table *table[V]) frontier[V] {
		return p.run(t, 0, table, upTo(table.Len()), mem.Make[rdd.Null[M]](table.Len()))
	}).cached()
	var before pieces[frontier[V]]
	for round := 1; ; round++ {
		active, err := summarise(state, func(f frontier[V]) int { return f.count })
		if before.boxes.Uncache(); err != nil {
			return broken[V, E](g.ctx(), err)
		} else if slices.Max(active) == 0 {
			return withTables(g, mapPieces(state, "graph.Pregel result", func(_ *rdd.Task, f frontier[V]) *table[V] { return f.table }))
		}
		frontiers := use(state)
		deliveries, dependencies := x.ship(state, frontiers)
		before, state = state, define(g.ctx(), "graph.Pregel", dependencies, func(t *rdd.Task) frontier[V] {
			f := frontiers.own(t)
			x.receive(t, deliveries, f.table, f.active, func(vertices []uint32, messages []rdd.Null[M]) {
				f = p.run(t, round, f.table, vertices, messages)
			})
			return f
		}).cached()
	}
}

type program[V, M any] struct {
	update  Update[V, M]
	batches mem.Pool[VertexBatch[V, M]]
}

// run updates some vertices of a table.
func (p *program[V, M]) run(t *rdd.Task, round int, table *table[V], vertices []uint32, messages []rdd.Null[M]) (next frontier[V]) {
	if len(vertices) == 0 {
		return frontier[V]{table: table}
	}
	p.batches.With(func(b *VertexBatch[V, M]) {
		b.round, b.vertices, b.messages, b.active = round, vertices, messages, mem.Sized(b.active, len(vertices))
		b.ids, b.values = table.Read(mem.Sized(b.ids, len(vertices)), mem.Sized(b.values, len(vertices)), vertices)
		deepcopy.For[V]().DetachAll(b.values)
		rdd.Loop(t, p.update)(b)
		e := table.Edit()
		e.Set(vertices, b.values)
		next = frontier[V]{e.Table(), slices.Clone(b.active), len(b.active)}
	})
	return next
}
