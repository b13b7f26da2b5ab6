package rdd

import (
	"iter"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Cache keeps each partition once it has been computed, in memory or else on disk, for the
// actions on d and the datasets made from d after this call. It returns d. That is freed by
// Uncache, or when nothing refers to d any longer.
func (d Dataset[T]) Cache() Dataset[T] {
	if n := d.node; n != nil && n.err == nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.kept == nil {
			n.kept = inMemory[T]("Cache", n.rdd)
		}
		n.kept.Persist()
		n.cached = true
	}
	return d
}

// Uncache frees what Cache has kept. The dataset is computed again if it is needed.
func (d Dataset[T]) Uncache() {
	if n := d.node; n != nil {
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
func (d Dataset[T]) Checkpoint() Dataset[T] {
	c := d.Ctx()
	r, err := d.RDD()
	if err == nil {
		r, err = c.run.Scheduler.Checkpoint(c.ctx, inMemory[T]("Checkpoint", r))
	}
	if err != nil {
		return Failed[T](c, err)
	}
	return newDataset[T](c, r, d.placement())
}

// inMemory returns an RDD whose partitions can be read again and again, by any task.
func inMemory[T any](name string, parent *dag.RDD) *dag.RDD {
	return whole(over(name+" "+parent.Name, parent), func(t *Task) iter.Seq[[]T] {
		return lend(rowsIn[T](keepAll(t, read[T](t, parent, t.partition))))
	})
}

// keep takes over rows that are to outlive the task, within the memory limit.
func keep[T any](t *Task, rows []T, starts []uint32) *spill.Block {
	return spill.In(t.ctx).Keep(wire.RowsOf(rows), cap(rows), starts)
}

func keepAll[T any](t *Task, batches iter.Seq[[]T]) (blocks []*spill.Block) {
	inChunks(batches, func(chunk []T) { blocks = append(blocks, keep(t, chunk, nil)) })
	return blocks
}

// A blockReader returns kept rows, which are valid until its next call.
type blockReader[T any] struct{ spare []T }

func (r *blockReader[T]) read(b *spill.Block, start, end int) []T {
	rows := spill.Read(b, start, end, r.spare)
	if b.Filed() && len(rows) > len(r.spare) {
		r.spare = rows
	}
	return rows
}

func rowsIn[T any](blocks []*spill.Block) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var in blockReader[T]
		for _, b := range blocks {
			if !yield(in.read(b, 0, b.Len())) {
				return
			}
		}
	}
}

// gathered returns an RDD whose partitions are chunks of rows, [][]T.
func gathered[T any](name string, parent *dag.RDD) *dag.RDD {
	return whole(over(name+" "+parent.Name, parent), func(t *Task) (chunks [][]T) {
		inChunks(read[T](t, parent, t.partition), func(chunk []T) { chunks = append(chunks, chunk) })
		return chunks
	})
}

func countRows[T any](chunks [][]T) (n int) {
	for _, chunk := range chunks {
		n += len(chunk)
	}
	return n
}

// Rows are gathered in chunks, so that none has to move as a partition grows.
const chunkRows = 32 * batchRows

// inChunks copies batches into chunks, and hands over each when it is full.
func inChunks[T any](batches iter.Seq[[]T], take func(chunk []T)) {
	var chunk []T
	total, bytes := 0, 0
	for batch := range batches {
		if total += len(batch); len(batch) > cap(chunk)-len(chunk) || bytes > blockBytes {
			if chunk != nil {
				take(chunk)
			}
			chunk, bytes = mem.Make[T](min(total, chunkRows))[:0], 0
		}
		chunk, bytes = append(chunk, batch...), bytes+wire.Size(wire.RowsOf(batch))
	}
	take(chunk)
}

// lend returns kept rows in batches that are safe to give to users' functions: rows
// that refer to slices, maps or pointers are deep copies. All that is read from a
// cache, a shuffle or a slice passes through here.
func lend[T any](chunks iter.Seq[[]T]) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		copier := deepcopy.For[T]()
		var copies []T
		for chunk := range chunks {
			for len(chunk) > 0 { // a nested iterator would allocate for each chunk
				n := min(len(chunk), batchRows)
				batch := chunk[:n:n]
				if chunk = chunk[n:]; copier != nil {
					copies = append(copies[:0], batch...)
					copier.DetachAll(copies)
					batch = copies
				}
				if !yield(batch) {
					return
				}
			}
		}
	}
}
