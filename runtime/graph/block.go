package graph

import (
	"errors"
	"math"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// A block is the edges of one partition, in compressed rows. It has a row for each near
// end, and a mirror for each far end.
type block[E any] struct {
	*shape
	values []E // by edge
}

type shape struct {
	nearIDs []int64  // by row
	starts  []uint32 // the first edge of each row, and then the end
	mirrors []uint32 // by edge

	// Mirrors are in the order of the partitions that own their vertices.
	farIDs  []int64
	degrees []uint32 // the edges of each mirror
	owned   []uint32 // the first mirror of each partition, and then the end
}

// blocksOf indexes links that p has placed.
func blocksOf[E any](links rdd.Dataset[link[E]], p rdd.Partitioner[int64]) pieces[*block[E]] {
	in, builders := rdd.Narrow(links), new(mem.Pool[builder[E]])
	return define(links.Ctx(), "graph edges", []rdd.Dependency{in}, func(t *rdd.Task) (built *block[E]) {
		builders.With(func(b *builder[E]) {
			b.reset()
			for batch := range in.Batches(t, t.Partition()) {
				b.add(batch)
			}
			built = b.finish(p)
		})
		return built
	}).cached()
}

// A builder numbers the ends of edges as they come, and then sorts the edges into rows.
type builder[E any] struct {
	near, far ends
	values    []E // by edge
}

// ends are the vertices at one end of the edges.
type ends struct {
	numbering hash.Numbering
	ids       []int64  // by number
	numbers   []uint32 // by edge

	// For one batch.
	batch        []int64
	fresh, known []hash.Move
}

func (e *ends) reset() {
	e.numbering.Reset(0, 0, len(e.ids)) // the last block's size is the best guess
	e.ids, e.numbers = e.ids[:0], e.numbers[:0]
}

// number takes in the batch.
func (e *ends) number() {
	n := len(e.batch)
	e.fresh, e.known = e.numbering.Number(e.batch, mem.Sized(e.fresh, n), mem.Sized(e.known, n))
	e.numbers = mem.Grow(e.numbers, n)[:len(e.numbers)+n]
	numbers := e.numbers[len(e.numbers)-n:]
	for _, move := range e.fresh {
		e.ids, numbers[move.From] = append(e.ids, e.batch[move.From]), move.To
	}
	for _, move := range e.known {
		numbers[move.From] = move.To
	}
}

func (b *builder[E]) reset() {
	b.near.reset()
	b.far.reset()
	b.values = b.values[:0]
}

func (b *builder[E]) add(batch []link[E]) {
	known := len(b.values)
	if int64(known)+int64(len(batch)) > math.MaxInt32 {
		panic(errors.New("a partition of a graph holds at most 2,147,483,647 edges; give it more Partitions"))
	}
	near, far := mem.Sized(b.near.batch, len(batch)), mem.Sized(b.far.batch, len(batch))
	b.near.batch, b.far.batch, b.values = near, far, mem.Grow(b.values, len(batch))[:known+len(batch)]
	for i := range batch {
		near[i], far[i], b.values[known+i] = batch[i].Key, batch[i].Value.ID, batch[i].Value.Value
	}
	b.near.number()
	b.far.number()
}

func (b *builder[E]) finish(p rdd.Partitioner[int64]) *block[E] {
	nearIDs, farIDs := b.near.ids, b.far.ids
	s := &shape{
		nearIDs: append(mem.Make[int64](len(nearIDs))[:0], nearIDs...), mirrors: mem.Make[uint32](len(b.values)),
		farIDs: mem.Make[int64](len(farIDs)), degrees: mem.Make[uint32](len(farIDs)),
	}
	mirrorOf := mem.Make[uint32](len(farIDs))
	for i, id := range farIDs {
		mirrorOf[i] = uint32(p.Partition(id))
	}
	var next []uint32
	s.owned, next = grouping(p.Partitions(), mirrorOf)
	for i, owner := range mirrorOf {
		mirrorOf[i], s.farIDs[next[owner]] = next[owner], farIDs[i]
		next[owner]++
	}

	s.starts, next = grouping(len(nearIDs), b.near.numbers)
	values := mem.Make[E](len(b.values))
	for e, row := range b.near.numbers {
		at, mirror := next[row], mirrorOf[b.far.numbers[e]]
		s.mirrors[at], values[at], next[row] = mirror, b.values[e], at+1
		s.degrees[mirror]++
	}
	return &block[E]{s, values}
}
