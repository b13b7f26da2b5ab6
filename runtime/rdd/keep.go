package rdd

import (
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Cache keeps each partition once it has been computed, in memory or else on disk, for the
// actions on d and the datasets made from d after this call. It returns d. That is freed by
// Uncache, or when nothing refers to d any longer.
func (d Dataset[T]) Cache() Dataset[T] { return Dataset[T]{d.node.cache()} }

func (n *node) cache() *node {
	if n != nil && n.err == nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if in := (input{kind: n.kind, rdd: n.rdd}); n.kept == nil {
			n.kept = whole(over("Cache "+in.rdd.Name, in.rdd), func(t *Task) any { return in.typed(rowsIn(in.keepAll(t))) })
		}
		n.kept.Persist()
		n.cached = true
	}
	return n
}

// Uncache frees what Cache has kept. The dataset is computed again if it is needed.
func (d Dataset[T]) Uncache() { d.node.uncache() }

func (n *node) uncache() {
	if n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.cached {
			n.kept.Unpersist()
			n.cached = false
		}
	}
}

// Checkpoint computes d now, and returns a dataset with the same partitions and
// partitioner that is kept like a cache and does not refer to d's lineage.
func (d Dataset[T]) Checkpoint() Dataset[T] { return Dataset[T]{d.node.checkpoint()} }

func (n *node) checkpoint() *node {
	in, err := n.input()
	var held *dag.RDD
	if err == nil {
		held, err = n.c.run.Scheduler.Checkpoint(n.c.ctx, in.held("Checkpoint"))
	}
	if err != nil {
		return failed(n.ctx(), err)
	}
	k := in.kind
	return newNode(n.c, k, dag.Map(held.Name, held, func(_ *dag.Task, blocks any) (any, error) {
		return k.typed(rowsIn(blocks.([]*spill.Block))), nil
	}), n.placement).sharing()
}

// held returns the RDD whose partitions are what keepAll gives.
func (in input) held(name string) *dag.RDD {
	return whole(over(name+" "+in.rdd.Name, in.rdd), func(t *Task) any { return in.keepAll(t) })
}

// keepAll holds the task's partition within the memory limit.
func (in input) keepAll(t *Task) (blocks []*spill.Block) {
	space := spill.In(t.ctx)
	inChunks(in.asIs().read(t, t.partition), func(chunk buffer) (taken bool) {
		if room := space.RoomFor(chunk.Rows); room != nil {
			blocks = append(blocks, room.Keep(nil, nil))
			return false
		}
		blocks = append(blocks, space.Keep(chunk.Rows, chunk.room, nil))
		return true
	})
	return blocks
}

// A blockReader returns kept rows, which are valid until its next call.
type blockReader struct{ spare wire.Rows }

func (r *blockReader) read(b *spill.Block, start, end int) wire.Rows {
	if start == end {
		return wire.Rows{}
	}
	rows := b.Rows(start, end, r.spare)
	if b.Filed() && rows.Len > r.spare.Len {
		r.spare = rows
	}
	return rows
}

func rowsIn(blocks []*spill.Block) batches {
	return func(yield emitter) {
		var in blockReader
		for _, b := range blocks {
			if !yield(in.read(b, 0, b.Len())) {
				return
			}
		}
	}
}

// Rows are gathered in chunks, so that none has to move as a partition grows.
const chunkRows = 32 * batchRows

// inChunks copies batches into chunks, and hands over each when it is full. It fills one again
// that has not been taken. Where the chunks end must not depend on that, since the order of a
// shuffle's rows shows it.
func inChunks(in batches, offer func(chunk buffer) (taken bool)) {
	var chunk buffer
	total, limit, bytes := 0, 0, 0
	for batch := range in {
		if total += batch.Len; batch.Len > limit-chunk.Len || bytes > blockBytes {
			if limit = min(total, chunkRows); chunk.Len > 0 && offer(chunk) || limit > chunk.room {
				chunk = newBuffer(batch, limit)
			}
			chunk.Len, bytes = 0, 0
		}
		chunk.add(batch)
		bytes += wire.Size(batch)
	}
	if chunk.Len > 0 {
		offer(chunk)
	}
}
