package graph

import (
	"errors"
	"math"

	"github.com/rddc/rddc/runtime/internal/keyed"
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
	in, builders := rdd.Narrow(links), new(pool[builder[E]])
	return define(links.Ctx(), "graph edges", []rdd.Dependency{in}, func(t *rdd.Task) (built *block[E]) {
		builders.with(func(b *builder[E]) {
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
	nearEnds, farEnds keyed.Table[int64]
	ids               []int64

	// By edge.
	near, far []uint32
	values    []E
}

func (b *builder[E]) reset() {
	if b.nearEnds == nil {
		hasher, _ := keyed.HasherFor[int64]() // a number is a key
		b.nearEnds, b.farEnds = hasher.NewTable(), hasher.NewTable()
	}
	b.nearEnds.Reset(false)
	b.farEnds.Reset(false)
	b.near, b.far, b.values = b.near[:0], b.far[:0], b.values[:0]
}

func (b *builder[E]) add(batch []link[E]) {
	known := len(b.values)
	if int64(known)+int64(len(batch)) > math.MaxInt32 {
		panic(errors.New("a partition of a graph holds at most 2,147,483,647 edges; give it more Partitions"))
	}
	b.ids, b.values = sized(b.ids, len(batch)), mem.Grow(b.values, len(batch))[:known+len(batch)]
	for i := range batch {
		b.ids[i], b.values[known+i] = batch[i].Value.ID, batch[i].Value.Value
	}
	b.near = append(mem.Grow(b.near, len(batch)), b.nearEnds.Insert(keyed.ColumnOf[int64](batch))...)
	b.far = append(mem.Grow(b.far, len(batch)), b.farEnds.Insert(keyed.ColumnOf[int64](b.ids))...)
}

func (b *builder[E]) finish(p rdd.Partitioner[int64]) *block[E] {
	nearIDs, farIDs := b.nearEnds.Keys(), b.farEnds.Keys()
	s := &shape{
		nearIDs: append(sized[int64](nil, len(nearIDs))[:0], nearIDs...), mirrors: mem.Make[uint32](len(b.far)),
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

	s.starts, next = grouping(len(nearIDs), b.near)
	values := mem.Make[E](len(b.values))
	for e, row := range b.near {
		at, mirror := next[row], mirrorOf[b.far[e]]
		s.mirrors[at], values[at], next[row] = mirror, b.values[e], at+1
		s.degrees[mirror]++
	}
	return &block[E]{s, values}
}
