package graph

import (
	"slices"
	"sort"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A view is those edges of a block that a round runs over, in compressed rows and in the
// block's order. However they were found, one loop runs over them, and so messages merge
// in the same order.
type view[V, E any] struct {
	receivers []uint32 // the vertex of each row
	starts    []uint32

	// By edge.
	senders []uint32
	values  []E

	// By sender.
	senderIDs    []int64
	senderValues []V
}

func (v *view[V, E]) sender(i uint32) Vertex[V] { return Vertex[V]{v.senderIDs[i], v.senderValues[i]} }

// A scratch is the memory in which a task makes its view.
type scratch[V, E any] struct {
	view[V, E]
	mirrors  []uint32 // by sender
	senderOf []uint32 // by mirror, plus one
	found    []uint64 // an edge, and below it its sender
}

// whole returns the view of a block whose every mirror was shipped.
func (s *scratch[V, E]) whole(b *block[E], receivers []uint32, shipments []shipment[V]) *view[V, E] {
	s.senderValues = mem.Sized(s.senderValues, len(b.farIDs))
	for _, shipment := range shipments {
		own := s.senderValues[b.owned[shipment.owner]:]
		if shipment.positions == nil {
			shipment.unload(own)
		}
		for i, position := range shipment.positions {
			own[position] = shipment.values[i]
		}
	}
	return &view[V, E]{receivers, b.starts, b.mirrors, b.values, b.farIDs, s.senderValues}
}

// unpack makes senders of the mirrors that were shipped, and counts their edges.
func (s *scratch[V, E]) unpack(b *block[E], shipments []shipment[V]) (edges int) {
	s.mirrors, s.senderValues = s.mirrors[:0], s.senderValues[:0]
	for _, shipment := range shipments {
		s.senderValues = slices.Grow(s.senderValues, shipment.count())[:len(s.mirrors)+shipment.count()]
		shipment.unload(s.senderValues[len(s.mirrors):])
		for i := range shipment.count() {
			position := uint32(i)
			if shipment.positions != nil {
				position = shipment.positions[i]
			}
			mirror := b.owned[shipment.owner] + position
			s.mirrors, edges = append(s.mirrors, mirror), edges+int(b.degrees[mirror])
		}
	}
	s.senderIDs = pick(s.senderIDs, b.farIDs, s.mirrors)
	s.receivers, s.starts = s.receivers[:0], s.starts[:0]
	s.senders, s.values = mem.Sized(s.senders, edges+1), mem.Sized(s.values, edges+1) // sift writes one too many
	return edges
}

// lookUp finds the senders' edges through an index, in a time that depends only on them.
func (s *scratch[V, E]) lookUp(b *block[E], receivers []uint32, edges *lists[uint32]) *view[V, E] {
	s.found = s.found[:0]
	for sender, mirror := range s.mirrors {
		for _, e := range edges.of(mirror) {
			s.found = append(s.found, uint64(e)<<32|uint64(sender))
		}
	}
	slices.Sort(s.found)
	next := 0 // the row after the last edge's
	for i, found := range s.found {
		e := uint32(found >> 32)
		if e >= b.starts[next] {
			later := b.starts[next:]
			next += sort.Search(len(later), func(i int) bool { return later[i] > e })
			s.receivers, s.starts = append(s.receivers, receivers[next-1]), append(s.starts, uint32(i))
		}
		s.senders[i], s.values[i] = uint32(found), b.values[e]
	}
	s.starts = append(s.starts, uint32(len(s.found)))
	return &s.view
}

// sift finds the senders' edges in a pass over all, with no branch for each.
func (s *scratch[V, E]) sift(b *block[E], receivers []uint32) *view[V, E] {
	s.senderOf = mem.Sized(s.senderOf, len(b.farIDs))
	clear(s.senderOf)
	for sender, mirror := range s.mirrors {
		s.senderOf[mirror] = uint32(sender) + 1
	}
	kept, senderOf, senders, values := uint32(0), s.senderOf, s.senders, s.values
	for row, receiver := range receivers {
		start := kept
		for e := b.starts[row]; e < b.starts[row+1]; e++ {
			sender := senderOf[b.mirrors[e]]
			senders[kept], values[kept] = sender-1, b.values[e]
			kept += -sender >> 31 // one unless it is zero
		}
		if kept > start {
			s.receivers, s.starts = append(s.receivers, receiver), append(s.starts, start)
		}
	}
	s.starts = append(s.starts, kept)
	return &s.view
}
