package graph

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// Send gives the message, if any, that one end of an edge sends to the other. It must
// not change the memory that its arguments refer to.
type Send[V, E, M any] func(from, to Vertex[V], edge E) (message M, ok bool)

// Merge combines two messages to the same vertex. It must be associative and
// commutative, and may change its arguments.
type Merge[M any] func(a, b M) M

// An EdgeBatch is what [Send.Loop] works on.
type EdgeBatch[V, E, M any] struct {
	view[V, E]

	// By row.
	receiverIDs    []int64
	receiverValues []V
	inbox          []rdd.Null[M]
}

// Loop is for [rdd.LoopWith].
func (send Send[V, E, M]) Loop(merge Merge[M]) func(*EdgeBatch[V, E, M]) {
	return func(b *EdgeBatch[V, E, M]) {
		values := b.senderValues
		ids := b.senderIDs[:len(values)]
		for row := range b.inbox {
			to := Vertex[V]{b.receiverIDs[row], b.receiverValues[row]}
			senders := b.senders[b.starts[row]:b.starts[row+1]]
			edges := b.values[b.starts[row]:][:len(senders)]
			var total M
			some := false
			for e, sender := range senders {
				if message, ok := send(Vertex[V]{ids[sender], values[sender]}, to, edges[e]); ok {
					if some {
						message = merge(total, message)
					}
					total, some = message, true
				}
			}
			b.inbox[row] = rdd.Null[M]{V: total, Valid: some}
		}
	}
}

// AggregateMessages has every vertex send along its edges in a direction, and returns
// the merged messages of each vertex that got any. They are partitioned like the vertices.
func AggregateMessages[V, E, M any](g Graph[V, E], direction Direction, send Send[V, E, M], merge Merge[M]) rdd.Dataset[rdd.Pair[int64, M]] {
	x, tables := newExchange(g, direction, send, merge), use(tablesOf(g.vertices))
	deliveries, dependencies := x.ship(everyone(g.vertices), tables)
	return rdd.AssumePartitioned(rdd.Define(g.ctx(), rdd.Definition[rdd.Pair[int64, M]]{
		Name:         "graph.AggregateMessages",
		Dependencies: dependencies,
		Compute: func(t *rdd.Task, emit func([]rdd.Pair[int64, M]) bool) error {
			table := tables.own(t)
			x.receive(t, deliveries, table, nil, func(vertices []uint32, messages []rdd.Null[M]) {
				out := mem.Make[rdd.Pair[int64, M]](len(vertices))
				for i, vertex := range vertices {
					out[i] = rdd.KV(table.Key(vertex), messages[i].V)
				}
				emit(out)
			})
			return nil
		},
	}), g.vertices.Partitioner())
}

// An exchange passes messages over a graph's edges, round after round.
type exchange[V, E, M any] struct {
	couriers []courier[V, E]
	send     Send[V, E, M]
	merge    Merge[M]
	sorters  mem.Pool[sorter[V, E, M]]
}

func newExchange[V, E, M any](g Graph[V, E], direction Direction, send Send[V, E, M], merge Merge[M]) *exchange[V, E, M] {
	x := &exchange[V, E, M]{send: send, merge: merge}
	for _, s := range g.sidesFor(direction) {
		x.couriers = append(x.couriers, newCourier[V](s))
	}
	return x
}

// ship starts a round. It returns the dependencies of a dataset that receives it, and reads another.
func (x *exchange[V, E, M]) ship(senders pieces[frontier[V]], other rdd.Dependency) (deliveries []*delivery[V, E], dependencies []rdd.Dependency) {
	dependencies = []rdd.Dependency{other}
	for _, c := range x.couriers {
		d := c.ship(senders)
		deliveries, dependencies = append(deliveries, d), d.after(dependencies...)
	}
	return deliveries, dependencies
}

// loop returns the task's loop over edges.
func (x *exchange[V, E, M]) loop(t *rdd.Task) func(*EdgeBatch[V, E, M]) {
	copier := deepcopy.For[M]()
	if copier == nil {
		return rdd.LoopWith(t, x.send, x.merge)
	}
	// Merge may change a message, which may refer to its sender's value.
	send := rdd.Bind(t, x.send)
	return Send[V, E, M](func(from, to Vertex[V], edge E) (M, bool) {
		message, ok := send(from, to, edge)
		copier.Detach(&message)
		return message, ok
	}).Loop(rdd.Bind(t, x.merge))
}

// A sorter is the memory in which a task gathers the messages of each vertex.
type sorter[V, E, M any] struct {
	batch    EdgeBatch[V, E, M]
	vertices []uint32
	messages []rdd.Null[M]
	listed   []uint32 // for each vertex, its place in those two plus one; all zero between tasks
}

// receive calls f with the vertices that are awake or have a message, each once.
func (x *exchange[V, E, M]) receive(t *rdd.Task, deliveries []*delivery[V, E], table *table[V], awake []uint32, f func([]uint32, []rdd.Null[M])) {
	loop, merge := x.loop(t), rdd.Bind(t, x.merge)
	x.sorters.With(func(s *sorter[V, E, M]) {
		s.listed = mem.Sized(s.listed, table.Len())
		s.vertices, s.messages = append(s.vertices[:0], awake...), mem.Sized(s.messages, len(awake))
		clear(s.messages)
		for i, vertex := range awake {
			s.listed[vertex] = uint32(i) + 1
		}
		for _, d := range deliveries {
			d.open(t, func(v *view[V, E]) {
				b := &s.batch
				b.view, b.inbox = *v, mem.Sized(b.inbox, len(v.receivers))
				b.receiverIDs, b.receiverValues = table.Read(mem.Sized(b.receiverIDs, len(b.inbox)), mem.Sized(b.receiverValues, len(b.inbox)), v.receivers)
				loop(b)
				s.file(merge)
			})
		}
		for _, vertex := range s.vertices {
			s.listed[vertex] = 0
		}
		f(s.vertices, s.messages)
	})
}

// file adds the batch's messages to those of their vertices.
func (s *sorter[V, E, M]) file(merge Merge[M]) {
	for row, message := range s.batch.inbox {
		switch vertex := s.batch.receivers[row]; {
		case !message.Valid:
		case s.listed[vertex] == 0:
			s.vertices, s.messages = append(s.vertices, vertex), append(s.messages, message)
			s.listed[vertex] = uint32(len(s.vertices))
		default:
			earlier := &s.messages[s.listed[vertex]-1]
			if earlier.Valid {
				message.V = merge(earlier.V, message.V)
			}
			*earlier = message
		}
	}
}
