package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// A frontier is the vertices of a partition, and which of them send in a round.
type frontier[V any] struct {
	table  *table[V]
	active []uint32 // need not be set if all are
	count  int
}

func allOf[V any](table *table[V]) frontier[V] { return frontier[V]{table: table, count: table.Len()} }

func everyone[V any](vertices indexed.Dataset[int64, V]) pieces[frontier[V]] {
	return mapPieces(tablesOf(vertices), "graph senders", func(_ *rdd.Task, table *table[V]) frontier[V] { return allOf(table) })
}

// A shipment is the values of one partition's vertices for the mirrors in one block.
type shipment[V any] struct {
	owner     int
	values    []V
	positions []uint32 // in the route; nil if there is a value for each

	// If this is set, the values are those of all the partition's vertices, and it picks from them.
	route []uint32
}

// A block that mirrors one in so many of a partition's vertices is given them all. Such
// blocks then share one array, and nothing is packed for them.
const wholesaleShare = 5

// count returns the number of mirrors that get a value.
func (s shipment[V]) count() int {
	if s.route != nil {
		return len(s.route)
	}
	return len(s.values)
}

// unload puts their values at the start of to.
func (s shipment[V]) unload(to []V) {
	if s.route != nil {
		pick(to, s.values, s.route)
	} else {
		copy(to, s.values)
	}
}

// A courier ships values to the mirrors of a side, round after round.
type courier[V, E any] struct {
	side[E]
	scratches *mem.Pool[scratch[V, E]]
}

func newCourier[V, E any](s side[E]) courier[V, E] {
	return courier[V, E]{s, new(mem.Pool[scratch[V, E]])}
}

// ship sends the values of the active vertices, and of no others.
func (c courier[V, E]) ship(senders pieces[frontier[V]]) *delivery[V, E] {
	frontiers, routings, mirrors := use(senders), use(c.routings), use(c.mirrorsByVertex)
	shipments := post(senders.ctx(), "graph values", c.partitions, []rdd.Dependency{frontiers, routings, mirrors}, func(t *rdd.Task, send func(int, shipment[V])) {
		switch f := frontiers.own(t); f.count {
		case 0:
		case f.table.Len():
			values := f.table.Values()
			for to, route := range routings.own(t).routes {
				if len(route)*wholesaleShare >= len(values) {
					send(to, shipment[V]{owner: t.Partition(), values: values, route: route})
				} else if len(route) > 0 {
					send(to, shipment[V]{owner: t.Partition(), values: pick(nil, values, route)})
				}
			}
		default:
			for to, s := range f.pack(mirrors.own(t), c.partitions) {
				if s.owner = t.Partition(); len(s.values) > 0 {
					send(to, s)
				}
			}
		}
	})
	return &delivery[V, E]{shipments, use(c.blocks), routings, use(c.edgesByMirror), c.scratches}
}

// pack returns the shipment for each block.
func (f frontier[V]) pack(mirrors *lists[place], partitions int) []shipment[V] {
	all := make([]shipment[V], partitions)
	for _, vertex := range f.active {
		value := f.table.Value(vertex)
		for _, at := range mirrors.of(vertex) {
			s := &all[at.partition]
			s.values, s.positions = append(s.values, value), append(s.positions, at.position)
		}
	}
	return all
}

// A delivery is what a task depends on to see the values that were shipped to its block.
type delivery[V, E any] struct {
	shipments     mailbox[shipment[V]]
	blocks        input[*block[E]]
	routings      input[*routing]
	edgesByMirror input[*lists[uint32]]
	scratches     *mem.Pool[scratch[V, E]]
}

// after returns the dependencies of a dataset that opens d and also reads others.
func (d *delivery[V, E]) after(others ...rdd.Dependency) []rdd.Dependency {
	return append(others, d.shipments, d.blocks, d.routings, d.edgesByMirror)
}

// open calls f with the edges whose far ends were shipped. The view is valid until f returns.
func (d *delivery[V, E]) open(t *rdd.Task, f func(*view[V, E])) {
	shipments, count := d.shipments.letters(t), 0
	for _, s := range shipments {
		count += s.count()
	}
	if count == 0 {
		f(&view[V, E]{starts: []uint32{0}})
		return
	}
	b, receivers := d.blocks.own(t), d.routings.own(t).receivers
	d.scratches.With(func(s *scratch[V, E]) {
		if count == len(b.farIDs) {
			f(s.whole(b, receivers, shipments))
		} else if edges := s.unpack(b, shipments); edges*sparseShare < len(b.mirrors) {
			f(s.lookUp(b, receivers, d.edgesByMirror.own(t)))
		} else {
			f(s.sift(b, receivers))
		}
	})
}

// It costs about as much to look up one edge as to sift this many.
const sparseShare = 32
